import {
  formatByteRate,
  formatChange,
  formatCounter,
  formatFlopRate,
  formatItemRate,
  formatPercent,
  formatTime,
} from '../numbers.js';
import { compareLists } from '../order.js';
import type { Figures, PageData, PageRow } from './data.js';
import { h, seriesColour, swatch } from './dom.js';

const ROWS_AT_ONCE = 2000;

interface Column {
  readonly title: string;
  readonly isNumeric?: boolean;
  /** What the column sorts by. Rows without a value come last in both directions. */
  key(row: PageRow): number | readonly string[] | undefined;
  cell(row: PageRow): (Node | string)[];
}

function numberColumn(
  title: string,
  key: (row: PageRow) => number | undefined,
  format: (value: number) => Node | string,
): Column {
  const cell = (row: PageRow): (Node | string)[] => [key(row)].filter((value) => value !== undefined).map(format);
  return { title, isNumeric: true, key, cell };
}

function counterColumn(title: string): Column {
  const counters = (row: PageRow): NonNullable<PageRow['counters']> =>
    row.counters?.filter(({ name }) => name === title) ?? [];
  return {
    title,
    isNumeric: true,
    key: (row) => counters(row)[0]?.value,
    cell: (row) => counters(row).map(formatCounter),
  };
}

function meter(percent: number): HTMLElement {
  const element = h('span.meter', formatPercent(percent));
  element.style.setProperty('--share', `${Math.min(percent, 100)}%`);
  return element;
}

export const badge = (mark: string): HTMLElement => h(`span.badge.${mark.replace(' ', '-')}`, mark);

const figure =
  (name: keyof Figures) =>
  (row: PageRow): number | undefined =>
    row.figures?.[name];
const readingKey = (row: PageRow): string[] => [row.algo, ...row.axes.flat()];

function columnsOf({ runs, rows }: PageData): Column[] {
  const baseline = new Map(rows.filter((row) => row.run === 0).map((row) => [row.id, row.figures]));
  const change = ({ run, id, figures }: PageRow): number | undefined => {
    const base = baseline.get(id);
    return run > 0 && base && figures ? 100 * (base.items / figures.items - 1) : undefined;
  };
  const file: Column = {
    title: 'File',
    key: (row) => row.run,
    cell: ({ run }) => [swatch(seriesColour(run)), runs[run]?.label ?? ''],
  };
  const name: Column = {
    title: 'Specialization',
    key: readingKey,
    cell: ({ algo, name: text, reason, passes }) => {
      const under = reason ?? passes?.map(([label, ns]) => `${formatTime(ns).padStart(8)}  ${label}`).join('\n');
      return [h('span.algo', `${algo}/`), text, ...(under ? [h('div.reason', under)] : [])];
    },
  };
  const optional = [
    numberColumn('Compute', figure('flops'), formatFlopRate),
    numberColumn('Of roofline', figure('ofRoofline'), meter),
    ...[...new Set(rows.flatMap(({ counters = [] }) => counters.map((counter) => counter.name)))].map(counterColumn),
    numberColumn('CPU', figure('host'), formatTime),
  ];
  return [
    name,
    ...(runs.length > 1 ? [file, numberColumn('Time vs first', change, formatChange)] : []),
    numberColumn('Time', figure('time'), formatTime),
    numberColumn('Throughput', figure('bytes'), formatByteRate),
    numberColumn('Of copy', (row) => row.figures?.ofCopy || undefined, meter),
    numberColumn('Items', figure('items'), formatItemRate),
    ...optional.filter(({ key }) => rows.some((row) => key(row) !== undefined)),
    numberColumn('Noise', figure('noise'), formatPercent),
    {
      title: 'Status',
      key: (row) => (row.marks.length > 0 ? row.marks : undefined),
      cell: (row) => row.marks.map(badge),
    },
  ];
}

function sorted(rows: readonly PageRow[], column: Column, direction: number): PageRow[] {
  const keyed = rows.map((row) => ({ row, key: column.key(row) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return direction * (typeof a === 'number' ? a - (b as number) : compareLists(a, b as string[]));
  });
  return keyed.map(({ row }) => row);
}

/** The table of all rows. It keeps its order when `show` gives it others. */
export function rowTable(data: PageData): { element: HTMLElement; show(rows: readonly PageRow[]): void } {
  const columns = columnsOf(data);
  // At first a row stands beside its partners from the other files.
  const firstSeen = new Map(data.rows.map((row, at): [string, number] => [row.id, at]).reverse());
  let order = { column: numberColumn('', (row) => firstSeen.get(row.id), String), direction: 1 };
  let rows: readonly PageRow[] = [];
  const body = h('tbody');
  const more = h('button.more');

  const draw = (limit = ROWS_AT_ONCE): void => {
    const line = (row: PageRow): HTMLElement =>
      h('tr', ...columns.map((column) => h(column.isNumeric ? 'td.number' : 'td', ...column.cell(row))));
    body.replaceChildren(...sorted(rows, order.column, order.direction).slice(0, limit).map(line));
    more.hidden = rows.length <= limit;
    more.textContent = `Show more (${rows.length - limit} left)`;
    more.onclick = () => draw(limit + ROWS_AT_ONCE);
  };
  const headers = columns.map((column) => {
    const header = h(column.isNumeric ? 'th.number' : 'th', h('button', column.title));
    header.onclick = () => {
      order = { column, direction: order.column === column ? -order.direction : 1 };
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = order.direction > 0 ? 'ascending' : 'descending';
      draw();
    };
    return header;
  });
  return {
    element: h('div.card.rows', h('table', h('thead', h('tr', ...headers)), body), more),
    show(shown) {
      rows = shown;
      draw();
    },
  };
}
