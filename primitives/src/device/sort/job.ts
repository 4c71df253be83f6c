import type { Column } from '../../block/movers.js';
import type { Sequence } from '../../iterators/sequence.js';

/** What one pass, or a whole sort, reads and writes. */
export interface Columns {
  readonly keys: Column<Sequence>;
  readonly values: Column<Sequence> | undefined;
}

export interface Items extends Columns {
  readonly count: number;
}

export interface SortJob extends Items {
  readonly descending: boolean;
  readonly bits: readonly [first: number, end: number];
}

/** The bits that count, and how many of them each pass takes. */
export interface Digits {
  readonly bits: SortJob['bits'];
  readonly width: number;
}

/** A pass needs a thread for each value of its digit. */
export const digitWidth = (threads: number): number => Math.min(8, Math.floor(Math.log2(threads)));

/** Without any bits, one pass copies the items. */
export const passesOf = ({ bits: [first, end], width }: Digits): number =>
  Math.max(1, Math.ceil((end - first) / width));

export const listed = ({ keys, values }: Columns): Column<Sequence>[] => (values ? [keys, values] : [keys]);
