// Items that kernels reach by an index: the values of a permutation iterator, and what an operator reads.
import type { Sequence } from './sequence.js';

/** The indices from `first` up to `length` stand for the items of `values`, and all others for none. */
export interface Table {
  readonly values: Sequence;
  readonly length: number;
  /** Default: 0. */
  readonly first?: number;
  /** Of the u32 that are written to an item, and the one that it had, the greatest stays. */
  readonly keepsGreatest?: boolean;
}

/** A vector, or an iterator from which the indices count. */
export type Indexed = { begin(): { readonly index: number } } | { readonly index: number };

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

/** What `given` stands for, if it is a vector or an iterator. */
export function sequenceOf(given: unknown): Sequence | undefined {
  const vector = given as { begin?: () => unknown } | undefined;
  const iterator = typeof vector?.begin === 'function' ? vector.begin() : given;
  return (iterator as { sequence?: Sequence } | undefined)?.sequence;
}

export const tableRead = (given: Indexed): Table => tableOf(sequenceOf(given) as Sequence);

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
