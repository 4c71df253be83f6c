import { badge } from './badges.js';
import type { Named } from './data.js';
import { type Child, h } from './dom.js';

export interface Column<T> {
  /** Its name in the address. */
  readonly name: string;
  readonly title: string;
  readonly kind: 'name' | 'number' | 'text' | 'marks';
  /** What the column sorts by. Rows without a value come last in both directions. */
  key(row: T): number | readonly string[] | undefined;
  cell(row: T): Child[];
}

export function numberColumn<T>(
  title: string,
  key: (row: T) => number | undefined,
  format: (value: number, row: T) => Child | Child[],
  name = title.toLowerCase().replaceAll(' ', '-'),
): Column<T> {
  const cell = (row: T): Child[] => [key(row)].flatMap((value) => (value === undefined ? [] : format(value, row)));
  return { name, title, kind: 'number', key, cell };
}

export function textColumn<T>(...args: Parameters<typeof numberColumn<T>>): Column<T> {
  return { ...numberColumn(...args), kind: 'text' };
}

/** A compiler points at a column of the source, which takes a fixed pitch. */
export const reasonOf = ({ reason }: Named): Child => Boolean(reason) && h('pre.reason', reason);

export const nameColumn: Column<Named> = {
  name: 'name',
  title: 'Specialization',
  kind: 'name',
  key: (row) => [row.algo, ...row.axes.flat()],
  cell: (row) => [h('span.algo', `${row.algo}/`), row.name, reasonOf(row)],
};

export const marksColumn: Column<Named> = {
  name: 'status',
  title: 'Status',
  kind: 'marks',
  key: ({ marks }) => (marks.length > 0 ? marks : undefined),
  cell: ({ marks }) => marks.map((mark) => badge(mark)),
};
