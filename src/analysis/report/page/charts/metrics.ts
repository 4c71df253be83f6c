import { isDoubtful } from '../../marks.js';
import {
  formatByteRate,
  formatCounter,
  formatFlopRate,
  formatItemRate,
  formatPercent,
  formatTime,
} from '../../numbers.js';
import { type Measured, type Roles, valueOf } from '../axes.js';
import type { PageRun } from '../data.js';
import { h, seriesColour } from '../dom.js';
import { hollowEntry, legendEntry } from './figure.js';

/** What the charts of a run can show. */
export interface Metric {
  /** Its name in the address. */
  readonly name: string;
  readonly title: string;
  /** What a benchmark must declare to have it. */
  readonly source: string;
  of(row: Measured): number | undefined;
  format(value: number): string;
}

export interface View {
  readonly runs: readonly PageRun[];
  readonly metric: Metric;
  /** Pixels that a chart may fill. */
  readonly width: number;
  /** All over a page, colour is the file or, where there is only one, the variant. */
  colourOf(row: Measured): string;
}

function builtIn(name: 'bytes' | 'items' | 'time' | 'flops', title: string, format: Metric['format']): Metric {
  return { name, title, source: name === 'flops' ? 'FLOPs' : name, format, of: (row) => row.figures[name] };
}

export const ITEMS = builtIn('items', 'Items per second', formatItemRate);

/** Those that any of the rows has. The first is the default. */
export function metricsOf(rows: readonly Measured[]): Metric[] {
  const units = new Map(rows.flatMap(({ counters = [] }) => counters.map(({ name, unit }) => [name, unit])));
  const counters = [...units].map(([title, unit]): Metric => ({
    name: `counter.${title}`,
    title,
    source: title,
    of: (row) => row.counters?.find(({ name }) => name === title)?.value,
    format: (value) => formatCounter({ value, unit }),
  }));
  return [
    builtIn('bytes', 'Throughput', formatByteRate),
    ITEMS,
    builtIn('time', 'Time per call', formatTime),
    builtIn('flops', 'FLOP/s', formatFlopRate),
    ...counters,
  ].filter((metric) => metric === ITEMS || rows.some((row) => metric.of(row) !== undefined));
}

export const ceilingColour = ({ runs }: View, at: number): string =>
  runs.length > 1 ? seriesColour(at) : 'var(--ceiling)';

export function ceilingsOf(view: View): { value: number; colour: string }[] {
  const all = view.runs.map((run, at) => ({ value: run.ceiling, colour: ceilingColour(view, at) }));
  return view.metric.name === 'bytes' ? all.filter(({ value }) => value > 0) : [];
}

export function tooltip(row: Measured, { runs }: View): string {
  const { time, bytes, items, ofCopy, noise, flops, ofRoofline } = row.figures;
  const rate = (text: string, share: number | undefined, of: string): string =>
    share ? `${text}, ${formatPercent(share)} of ${of}` : text;
  return [
    ...(runs.length > 1 ? [runs[row.run]?.label] : []),
    ...row.axes.map(([key, value]) => `${key}: ${value}`),
    `${formatTime(time)}, noise ${formatPercent(noise)}, items ${formatItemRate(items)}`,
    ...(bytes ? [rate(formatByteRate(bytes), ofCopy, 'copy')] : []),
    ...(flops ? [rate(formatFlopRate(flops), ofRoofline, 'the roofline')] : []),
    ...(row.counters ?? []).map((counter) => `${counter.name} ${formatCounter(counter)}`),
    ...row.marks,
  ].join('\n');
}

/** What the colours mean in a single file. */
export function variantLegend(rows: readonly Measured[], { variant }: Roles, view: View): HTMLElement[] {
  if (variant === undefined || view.runs.length > 1) return [];
  const names = new Map(rows.map((row) => [view.colourOf(row), valueOf(row, variant) ?? 'none']));
  return [h('span.key', variant), ...[...names].map(([colour, name]) => legendEntry(colour, name))];
}

/** The entries that explain the files' colours, hollow dots and the dashed line, where the chart has them. */
export function commonLegend(
  rows: readonly Measured[],
  view: View,
  dashed = ceilingsOf(view).length > 0 ? 'copy ceiling' : '',
): HTMLElement[] {
  return [
    ...(view.runs.length > 1 ? view.runs.map(({ label }, at) => legendEntry(seriesColour(at), label)) : []),
    ...(rows.some(isDoubtful) ? [hollowEntry()] : []),
    ...(dashed ? [legendEntry(h('span.dashes'), dashed)] : []),
  ];
}
