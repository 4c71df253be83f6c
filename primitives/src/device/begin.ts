// What every algorithm does first.
import { readAccesses } from '../iterators/accesses.js';
import { ElementIterator } from '../iterators/iterators.js';
import { checkExtents, type Extent, nextEdge, over, overlap } from '../iterators/ranges.js';
import type { DeviceLeaf, Sequence } from '../iterators/sequence.js';
import { Call } from '../launch/call.js';
import type { AlgorithmOptions } from '../launch/options.js';
import { type Invocation, planning } from '../launch/planning.js';
import { chunkLengthFor } from '../vectors/chunks.js';
import { copyPlainly } from './tables.js';

export function limitOf({ deviceCount }: AlgorithmOptions): Sequence | undefined {
  if (deviceCount === undefined) return undefined;
  if (deviceCount instanceof ElementIterator && deviceCount.type.layout.kind === 'integer') return deviceCount.sequence;
  throw new TypeError('deviceCount is an iterator of an integer type, such as count.begin().');
}

/** The counts that algorithms write are u32. */
const MOST_COUNTED = 2 ** 32 - 1;

export function checkCount(algorithm: string, count: number): void {
  if (count > MOST_COUNTED) {
    throw new RangeError(`A ${algorithm} takes at most ${MOST_COUNTED} items, not ${count}. Split the range.`);
  }
}

/** The same items, but the vectors that `needsCopy` are first copied to the call's scratch memory. */
function copied(
  call: Call,
  purpose: string,
  sequence: Sequence,
  count: number,
  needsCopy: (leaf: DeviceLeaf) => boolean,
): Sequence {
  if (sequence.kind !== 'device') {
    const inputs = sequence.inputs.map((input, index) => copied(call, `${purpose}.${index}`, input, count, needsCopy));
    return inputs.every((input, i) => input === sequence.inputs[i]) ? sequence : ({ ...sequence, inputs } as Sequence);
  }
  if (!needsCopy(sequence)) return sequence;
  const copy = call.scratch.vector(purpose, sequence.type, count);
  copyPlainly(call, sequence, copy, count);
  return copy;
}

/** The same items, safe from what the call writes. */
export function preserved(call: Call, purpose: string, sequence: Sequence, count: number): Sequence {
  const isWritten = (leaf: DeviceLeaf): boolean =>
    call.extents.some((extent) => extent.writes && overlap(extent, { leaf, count }));
  return copied(call, purpose, sequence, count, isWritten);
}

/** Whether one kernel can reach all of these items: they lie in one or two chunks. */
export const isBindable = (leaf: DeviceLeaf, count: number): boolean => nextEdge(leaf, nextEdge(leaf, 0)) >= count;

/** The same items, which one kernel can reach. */
export function bindable(call: Call, purpose: string, sequence: Sequence, count: number): Sequence {
  return copied(call, purpose, sequence, count, (leaf) => {
    if (isBindable(leaf, count)) return false;
    if (count <= 2 * chunkLengthFor(call.device, leaf.type)) return true;
    throw new RangeError(`${count} ${purpose} do not fit two bindings. Request a higher maxStorageBufferBindingSize.`);
  });
}

/** For a message: the argument of the present call that holds `leaf`. */
function argumentWith(leaf: Sequence): string {
  const { signature, args } = planning.invocation as Invocation;
  const holds = (sequence?: Sequence): unknown => sequence === leaf || sequence?.inputs.some(holds);
  const role = signature.iterators.findLast((_, at) => holds((args[at] as ElementIterator<unknown>).sequence));
  return ` for ${role ? `'${role}' of ` : ''}${signature.name}`;
}

/** Checks the ranges that a call touches. Gives nothing if they are on the host. */
export function beginCall(label: string, ranges: readonly Extent[], options: AlgorithmOptions): Call | undefined {
  const limit = limitOf(options);
  const extents = limit ? [...ranges, ...over(readAccesses(limit), 1, 'anyhow')] : ranges;
  const device = checkExtents(extents, argumentWith);
  if (!device) return undefined;
  const call = new Call(label, device, extents, options);
  call.limit = limit && preserved(call, 'device count', limit, 1);
  return call;
}

/** The same, for an algorithm that has no version for the host. */
export function beginOnDevice(label: string, ranges: readonly Extent[], options: AlgorithmOptions): Call {
  const call = beginCall(label, ranges, options);
  if (call) return call;
  throw new TypeError(`A ${label} runs on the device. Give it device vectors, for every output too.`);
}
