import type { OrderOptions } from '../../block/order.js';
import { isSameType } from '../../elements/element-type.js';
import { type Access, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { chunksCovered, type Extent, over, overlap } from '../../iterators/ranges.js';
import { advance, type DeviceLeaf, type Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginOnDevice, isBindable } from '../begin.js';
import { copyOf } from '../blocks.js';
import { bindingsFor } from '../tables.js';
import { assignOnDevice } from '../transform/on-device.js';
import { mergeBlocks } from './blocks.js';
import { mergeConfig } from './config.js';
import { mergePass } from './pass.js';

interface Column {
  readonly inputs: readonly [Sequence, Sequence];
  readonly output: Sequence;
}

type Counts = readonly [number, number];

/** Kernels add two indices. */
const MOST_ITEMS = 0x7fff_ffff;

/** Whether one kernel can read the inputs where they are. */
function areReadable(call: Call, read: readonly Extent[], written: readonly Extent[]): boolean {
  const inStep = read.filter(({ reach }) => reach === undefined) as (Extent & { leaf: DeviceLeaf })[];
  const others = [...written, ...read.filter(({ reach }) => reach !== undefined)] as Access[];
  // One more is for the splits.
  let bindings = 1 + bindingsFor(call.limit ? readAccesses(call.limit, others) : others);
  for (const { leaf, count } of inStep) bindings += chunksCovered(leaf, count);
  return (
    bindings <= call.traits.mostBindings &&
    inStep.every((input) => isBindable(input.leaf, input.count) && !written.some((output) => overlap(input, output)))
  );
}

/** The same column, with both inputs copied to one vector. That has a spare item, so that an empty input has a place. */
function together(call: Call, purpose: string, { inputs: [a, b], output }: Column, [ofA, ofB]: Counts): Column {
  const both = copyOf(call, purpose, a, ofA, call.limit, ofA + (ofB || 1));
  const inputs = [both, advance(both, ofA)] as const;
  assignOnDevice(call, [b, inputs[1]], ofB);
  return { inputs, output };
}

export function runMerge(
  recorder: Recorder | undefined,
  given: readonly Column[],
  counts: Counts,
  options: AlgorithmOptions & OrderOptions<never>,
): void {
  const total = counts[0] + counts[1];
  if (total > MOST_ITEMS) throw new RangeError(`A merge takes at most ${MOST_ITEMS} items, not ${total}.`);
  for (const [at, { inputs }] of given.entries()) {
    const [a, b] = inputs;
    if (isSameType(a.type, b.type)) continue;
    throw new TypeError(
      `A merge takes ${at ? 'valuesA and valuesB' : 'two ranges'} of one type, not ${a.type.name} and ${b.type.name}. Convert one with a transformIterator.`,
    );
  }
  const read = given.flatMap(({ inputs }) =>
    inputs.flatMap((input, at) => over(readAccesses(input), counts[at] as number, 'anyhow')),
  );
  const written = given.flatMap(({ output }) => over(writeAccesses(output), total));
  const call = beginOnDevice('merge', [...read, ...written], options);
  const types = given.map(({ inputs }) => inputs[0].type);
  const config = mergeConfig(call, 'merge', types, total);
  if (total > 0) {
    // A stand-in works on a copy, whose kernel serves all lengths and starts of both ranges.
    const isDirect = !call.standsIn && !counts.includes(0) && areReadable(call, read, written);
    const columns = isDirect
      ? given
      : given.map((column, at) => together(call, at ? 'values' : 'keys', column, counts));
    const isReached = isDirect || columns.every(({ inputs }) => (inputs[0] as DeviceLeaf).vector.chunks.length < 3);
    if (isReached) mergePass(call, { columns, counts, config });
    else mergeBlocks(call, columns, counts, config);
  }
  call.finish(recorder);
}
