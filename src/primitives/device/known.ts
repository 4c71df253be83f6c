import type { Sequence } from '../iterators/sequence.js';

/**
 * What the host can tell of `count` items without reading the device: the first and the last of a constant or counting
 * iterator, by their index.
 */
export function knownItems(sequence: Sequence, count: number): [index: number, item: number | bigint][] {
  if (sequence.kind !== 'constant' && sequence.kind !== 'counting') return [];
  const at = (index: number): unknown =>
    sequence.kind === 'constant' ? sequence.value : sequence.type.convert(sequence.index + index);
  return [0, count - 1].map((index) => [index, at(index) as number | bigint]);
}
