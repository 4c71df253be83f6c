import { advance, type Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { blockOf, copyOf, insertBlocks } from '../blocks.js';
import { assignOnDevice } from '../transform/on-device.js';
import type { MergeConfig } from './config.js';
import { type MergedColumn, mergePass } from './pass.js';

/**
 * Merges any number of items. Each first input is a scratch vector with `ofA` items, of which each block is sorted, and
 * then a sorted run of `ofB`. The call's `deviceCount` limits the former.
 */
export function mergeBlocks(
  call: Call,
  held: readonly MergedColumn[],
  [ofA, ofB]: readonly [number, number],
  config: MergeConfig,
): void {
  const vectors = held.map(({ inputs }) => inputs[0]);
  insertBlocks(ofA, ofA + ofB, blockOf(call, vectors), (traveller, start, next) => {
    const { count } = traveller;
    const columns = vectors.map((vector, at) => {
      const output = advance(vector, start);
      const inputs = [copyOf(call, `a ${at}`, output, count), copyOf(call, `b ${at}`, advance(output, count), next)];
      return { inputs: inputs as [Sequence, Sequence], output };
    });
    // The items after the traveller have closed up: they are all of B, and as many as count of A's later blocks.
    const sure = Math.max(0, ofB - (start - traveller.start));
    const cut = { sure, start: start + count + sure - ofB };
    mergePass(call, { columns, counts: [count, next], config, start: traveller.start, cut });
  });
  for (const { inputs, output } of held) {
    assignOnDevice(call, [inputs[0], output], ofB);
    assignOnDevice(call, [advance(inputs[0], ofB), advance(output, ofB)], ofA, undefined, call.limit);
  }
}
