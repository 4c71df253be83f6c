import {
  formatByteRate,
  formatCounter,
  formatFlopRate,
  formatItemRate,
  formatPercent,
  formatSize,
  formatTime,
} from '../../numbers.js';
import { type Column, marksColumn, nameColumn, numberColumn, textColumn } from '../columns.js';
import type { Figures, PageData, PageRow } from '../data.js';
import { definitions, h, meter, seriesColour, swatch } from '../dom.js';
import { kernelTable, passTable } from '../kernels.js';
import { rowTable } from '../table.js';
import { type Page, type Tab, tabOf } from './tab.js';

const figure = (title: string, name: keyof Figures, format: (value: number) => Node | string): Column<PageRow> =>
  numberColumn(title, (row) => row.figures?.[name], format);
const share = (percent: number): Node => meter(percent, formatPercent(percent));

function counterColumn(title: string): Column<PageRow> {
  const find = (row: PageRow): NonNullable<PageRow['counters']> =>
    row.counters?.filter(({ name }) => name === title) ?? [];
  return numberColumn(
    title,
    (row) => find(row)[0]?.value,
    (_, row) => find(row).map(formatCounter),
    `counter.${title}`,
  );
}

function columnsOf({ runs, rows }: PageData): Column<PageRow>[] {
  const file = textColumn<PageRow>(
    'File',
    ({ run }) => (runs.length > 1 ? run : undefined),
    (run) => [swatch(seriesColour(run)), runs[run]?.label],
  );
  return [
    ...[nameColumn, marksColumn, file],
    figure('Time', 'time', formatTime),
    figure('Throughput', 'bytes', formatByteRate),
    figure('Of copy', 'ofCopy', share),
    figure('Items', 'items', formatItemRate),
    figure('Compute', 'flops', formatFlopRate),
    figure('Of roofline', 'ofRoofline', share),
    ...[...new Set(rows.flatMap(({ counters = [] }) => counters.map(({ name }) => name)))].map(counterColumn),
    figure('CPU', 'host', formatTime),
    figure('Noise', 'noise', formatPercent),
  ];
}

function detailOf({ figures, passes, kernels, commands }: PageRow): Node {
  const { count = 0, time = 0, firstCall, memory } = figures ?? {};
  const facts: [string, string][] = [
    ['Items in a call', count.toLocaleString('en')],
    ['Time per item', formatTime(time / (count || 1))],
  ];
  if (firstCall) facts.push(['First call, with compiling', formatTime(firstCall)]);
  if (commands) facts.push(['Commands in a call', commands]);
  if (memory) facts.push(['GPU memory', formatSize(memory)]);
  const advice = h('p.hint', 'A run with --profile shows the time of each kernel here.');
  const byKernel = kernels?.length ? [h('h4', 'Kernels, dearest first'), kernelTable(kernels)] : [];
  const byPass = passes ? [h('h4', 'Passes, in order'), passTable(passes)] : [advice];
  return h('div', definitions(facts), ...byKernel, ...byPass);
}

export function rowsTab(page: Page): Tab {
  const { data, address, rows: search } = page;
  const keyOf = ({ figures, run, id }: PageRow): string | undefined => figures && `${run}/${id}`;
  const table = rowTable(
    { rows: search.find(''), columns: columnsOf(data), detail: { keyOf, draw: detailOf } },
    address,
  );
  return tabOf(page, { search, noun: 'row', content: table.element, draw: table.show });
}
