// Items that kernels reach by an index: the values of a permutation iterator, and what an operator reads.
import { type Access, readAccesses } from './accesses.js';
import { type Indexed, startOf } from './operator-keys.js';
import type { Operator } from './operators.js';
import type { Sequence, Table } from './sequence.js';

/** Kernels hold an index in a u32, and need one that stands for no item. */
const MOST_INDEXED = 0xffff_ffff;

/** The items up to where the first of its vectors ends. */
function itemsLeft(sequence: Sequence): number {
  if ('vector' in sequence) return Math.max(0, sequence.vector.length - sequence.index);
  return Math.min(...sequence.inputs.map(itemsLeft));
}

export function tableOf(values: Sequence, length = itemsLeft(values)): Table {
  if (length === Infinity) return { values, length: MOST_INDEXED };
  if (length <= MOST_INDEXED) return { values, length };
  throw new RangeError(`An index reaches at most ${MOST_INDEXED} items, not ${length}. Split the range.`);
}

export const tableRead = (given: Indexed): Table => tableOf(startOf(given)?.sequence as Sequence);

export function tableAccesses(
  { values, length }: Table,
  ofValues: (values: Sequence) => Access[],
  accesses: Access[],
): Access[] {
  for (const { leaf, writes, reach = length } of ofValues(values)) accesses.push({ leaf, writes, reach });
  return accesses;
}

export function operatorAccesses({ reads }: Operator, accesses: Access[]): Access[] {
  if (reads) for (const given of Object.values(reads)) tableAccesses(tableRead(given), readAccesses, accesses);
  return accesses;
}
