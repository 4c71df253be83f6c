import type { Column } from '../../block/movers.js';
import type { Sequence } from '../../iterators/sequence.js';

/** What one pass, or a whole sort, reads and writes. */
export interface Columns {
  readonly keys: Column<Sequence>;
  readonly values: Column<Sequence> | undefined;
}

export interface SortJob extends Columns {
  readonly count: number;
  readonly descending: boolean;
  readonly bits: readonly [first: number, end: number];
}

export const RADIX = 256;

/** Without any bits, one pass copies the items. */
export const passesOf = ([first, end]: SortJob['bits']): number => Math.max(1, Math.ceil((end - first) / 8));

export const listed = ({ keys, values }: Columns): Column<Sequence>[] => (values ? [keys, values] : [keys]);
