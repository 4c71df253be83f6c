import * as Plot from '@observablehq/plot';
import { formatByteRate, formatItemRate, formatPercent, formatTime } from '../numbers.js';
import type { Measured } from './axes.js';
import type { PageRun } from './data.js';
import { h, seriesColour, swatch } from './dom.js';

// What the two kinds of chart share.

export const METRICS = {
  bytes: { title: 'Throughput', format: formatByteRate },
  items: { title: 'Items per second', format: formatItemRate },
  time: { title: 'Time per call', format: formatTime },
} as const;

export type Metric = keyof typeof METRICS;

export interface View {
  readonly runs: readonly PageRun[];
  readonly metric: Metric;
  /** Pixels that a chart may fill. */
  readonly width: number;
}

export const STYLE = { fontFamily: 'inherit', fontSize: '11px', overflow: 'visible' };
export const GRID = { stroke: 'var(--line)', strokeOpacity: 1 };
export const TIP = { lineWidth: 32, lineHeight: 1.35 };
const GAP = 24;
const MOST_PANELS = 36;

/** `2.00 TB/s` is `2 TB/s` on an axis. */
const tickFormat =
  (metric: Metric) =>
  (value: number): string =>
    value === 0 ? '0' : METRICS[metric].format(value).replace(/^[\d.]+/, (digits) => String(Number(digits)));

export function extent(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

export function ceilingsOf({ runs, metric }: View): { value: number; colour: string }[] {
  const colour = (at: number): string => (runs.length > 1 ? seriesColour(at) : 'var(--ceiling)');
  return metric === 'bytes'
    ? runs.map((run, at) => ({ value: run.ceiling, colour: colour(at) })).filter(({ value }) => value > 0)
    : [];
}

/** A scale and its ticks. They are given as data, because Plot would leave some labels of a log scale out. */
export interface Axis {
  readonly scale: Plot.ScaleOptions & { domain: [number, number] };
  readonly ticks: number[];
  readonly text: (value: number) => string;
}

/** An axis from zero, or a logarithmic one where the values span so much that the small ones would vanish. */
export function valueAxis(rows: readonly Measured[], view: View, logFrom: number): Axis {
  const [low, high] = extent([
    ...rows.map((row) => row.figures[view.metric]),
    ...ceilingsOf(view).map(({ value }) => value),
  ]);
  const text = tickFormat(view.metric);
  const multiples = (step: number, first: number, last: number): number[] =>
    Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, at) => first + at * step);
  if (low > 0 && high / low >= logFrom) {
    const [first, last] = [Math.ceil(Math.log10(low / 1.3)), Math.floor(Math.log10(high * 1.3))];
    const ticks = multiples(Math.ceil((last - first + 1) / 4), first, last).map((power) => 10 ** power);
    return { scale: { type: 'log', domain: [low / 1.3, high * 1.3], label: null, axis: null }, ticks, text };
  }
  const top = high * 1.04 || 1;
  const unit = 10 ** Math.floor(Math.log10(top / 4));
  const step = unit * ([1, 2, 5].find((factor) => top / (factor * unit) < 4) ?? 10);
  return { scale: { domain: [0, top], label: null, axis: null }, ticks: multiples(step, 0, top), text };
}

export function tooltip(row: Measured, { runs }: View): string {
  const { time, bytes, items, ofCopy, noise } = row.figures;
  return [
    ...(runs.length > 1 ? [runs[row.run]?.label] : []),
    ...row.axes.map(([key, value]) => `${key}: ${value}`),
    `${formatTime(time)}, noise ${formatPercent(noise)}, items ${formatItemRate(items)}`,
    formatByteRate(bytes) + (ofCopy > 0 ? `, ${formatPercent(ofCopy)} of copy` : ''),
    ...row.marks,
  ].join('\n');
}

export const isDoubtful = (row: Measured): boolean =>
  ['noisy', 'throttled', 'unverified'].some((mark) => row.marks.includes(mark));

export function legendEntry(key: HTMLElement | string, label: string): HTMLElement {
  return h('span.entry', typeof key === 'string' ? swatch(key) : key, label);
}

/** The entries that explain hollow dots and the dashed line, where the chart has them. */
export function commonLegend(rows: readonly Measured[], view: View): HTMLElement[] {
  return [
    ...(rows.some(isDoubtful) ? [legendEntry(h('span.swatch.hollow'), 'noisy, throttled or unverified')] : []),
    ...(ceilingsOf(view).length > 0 ? [legendEntry(h('span.dashes'), 'copy ceiling')] : []),
  ];
}

/** Columns of at least `least` pixels, balanced so that the last line is not nearly empty. */
function columnsFor(panels: number, width: number, least: number): number {
  const lines = Math.ceil(Math.min(panels, MOST_PANELS) / Math.max(1, Math.floor(width / least)));
  return Math.ceil(Math.min(panels, MOST_PANELS) / lines);
}

/** A panel's width, and whether it is the one that labels its line. */
export interface Frame {
  readonly width: number;
  readonly hasLabels: boolean;
}

export interface Figure {
  readonly title: string;
  readonly hint: string;
  readonly legend: readonly HTMLElement[];
  /** The least width of a panel. */
  readonly least: number;
  readonly panels: readonly string[];
  /** Pixels at the left of each line of panels, for the labels that they share. */
  readonly gutter: number;
  draw(panel: string, frame: Frame): Element[];
}

/** Small charts on common scales, under one title and legend. */
export function figure({ title, hint, legend, least, gutter, panels, draw }: Figure, view: View): HTMLElement {
  const columns = columnsFor(panels.length, view.width - gutter, least);
  const width = (view.width - gutter - GAP * (columns - 1)) / columns;
  const cell = (panel: string, at: number): HTMLElement =>
    h('div.panel', ...draw(panel, { width, hasLabels: at % columns === 0 }));
  const grid = h('div.panels', ...panels.slice(0, MOST_PANELS).map(cell));
  Object.assign(grid.style, {
    gridTemplateColumns: `repeat(${columns}, ${width}px)`,
    columnGap: `${GAP}px`,
    marginLeft: `${gutter}px`,
  });
  const left = panels.length - MOST_PANELS;
  return h(
    'figure',
    h('figcaption', h('div', h('h3', title), h('p.hint', hint)), h('div.legend', ...legend)),
    grid,
    left > 0 && h('p.hint', `${left} more panels are left out. Narrow the filter to see them.`),
  );
}
