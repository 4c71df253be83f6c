// Items that kernels reach by an index: the values of a permutation iterator, and what an operator reads.
import { type Indexed, startOf } from './operator-keys.js';
import type { Sequence, Table } from './sequence.js';

/** Kernels hold an index in a u32, and need one that stands for no item. */
const MOST_INDEXED = 2 ** 32 - 1;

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

/** Reads and writes the table's item for each of `indices`. */
export function permuted(table: Table, indices: Sequence): Sequence {
  if (indices.type.layout.kind !== 'integer') {
    throw new TypeError(
      `Indices are integers, not ${indices.type.name}. Convert them, as in ` +
        "transformIterator(indices, { wgsl: 'u32(x)', result: u32 }).",
    );
  }
  return { kind: 'permutation', type: table.values.type, index: indices.index, inputs: [indices], table };
}
