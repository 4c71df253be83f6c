// For merges and merge sorts of more items than one kernel can reach. They work on a copy, two blocks at a time.
import { type ElementType, withoutAssignment } from '../elements/element-type.js';
import { deviceLeaves, readAccesses } from '../iterators/accesses.js';
import { type Range, splitAtChunks } from '../iterators/ranges.js';
import type { DeviceLeaf, Sequence } from '../iterators/sequence.js';
import type { Call } from '../launch/call.js';
import { chunkLengthFor } from '../vectors/chunks.js';
import { assignOnDevice } from './transform/on-device.js';

/** A block has as many items as one binding holds of the widest of these. */
export const blockOf = (call: Call, typed: readonly { readonly type: ElementType }[]): number =>
  Math.min(...typed.map(({ type }) => chunkLengthFor(call.device, type)));

/** Whether two bindings hold that many items of each sequence, and of each vector that it is computed from. */
export const fitTwoBindings = (call: Call, sequences: readonly Sequence[], count: number): boolean =>
  count <= 2 * blockOf(call, [...sequences, ...sequences.flatMap((each) => deviceLeaves(readAccesses(each)))]);

/** A scratch vector of `length`, which starts with `count` items of `input`. */
export function copyOf(
  call: Call,
  purpose: string,
  input: Sequence,
  count: number,
  limit?: Sequence,
  length = count,
): DeviceLeaf {
  const copy = call.scratch.vector(purpose, withoutAssignment(input.type), length);
  assignOnDevice(call, [input, copy], count, undefined, limit);
  return copy;
}

/**
 * An insertion sort of blocks. From the last to the first, each block of the first `moved` items travels to the end. At
 * each step it lies at `start`, with `next` items after it, and `order` must put both in order, stably.
 */
export function insertBlocks(
  moved: number,
  total: number,
  block: number,
  order: (traveller: Range, start: number, next: number) => void,
): void {
  for (const traveller of splitAtChunks([], moved, block).reverse()) {
    for (const { start, count } of splitAtChunks([], total - traveller.start - traveller.count, block)) {
      order(traveller, traveller.start + start, count);
    }
  }
}
