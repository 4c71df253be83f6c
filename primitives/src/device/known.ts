import type { Sequence } from '../iterators/sequence.js';
import { countsUpTo } from './capacity.js';

/**
 * What the host can tell of `count` items without reading the device: the first and the last of a constant or counting
 * iterator, and the two between which a counting one outgrows its type, by their index.
 */
export function knownItems(sequence: Sequence, count: number): [index: number, item: number | bigint][] {
  if (sequence.kind !== 'constant' && sequence.kind !== 'counting') return [];
  const at = (index: number): unknown =>
    sequence.kind === 'constant' ? sequence.value : sequence.type.convert(sequence.index + index);
  const top = sequence.kind === 'counting' ? countsUpTo(sequence.type) - Number(at(0)) : Infinity;
  const indices = top >= 0 && top < count - 1 ? new Set([0, top, top + 1, count - 1]) : [0, count - 1];
  return [...indices].map((index) => [index, at(index) as number | bigint]);
}
