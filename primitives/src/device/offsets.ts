import type { Sequence } from '../iterators/sequence.js';
import { knownItems } from './known.js';

/** Checks what the host can know of the `length` offsets that cut `count` items into segments. */
export function checkOffsets(offsets: Sequence, length: number, count: number): void {
  if (offsets.type.layout.kind !== 'integer') throw new TypeError(`Offsets are integers, not ${offsets.type.name}.`);
  if (length === 0) throw new RangeError('There are no offsets. One more is needed than there are segments.');
  let before: number | bigint = 0;
  for (const [index, offset] of knownItems(offsets, length)) {
    if (offset < before || offset > count) {
      throw new RangeError(
        `Offsets never fall, and stay from 0 to the ${count} items, but offset ${index} is ${offset}.`,
      );
    }
    before = offset;
  }
}
