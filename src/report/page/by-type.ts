import * as Plot from '@observablehq/plot';
import { median } from 'simple-statistics';
import { groupBy } from '../../base/group-by.js';
import { distinct, inTypeOrder, type Measured, type Roles, valueOf } from './axes.js';
import {
  ceilingsOf,
  commonLegend,
  extent,
  figure,
  type Frame,
  GRID,
  isDoubtful,
  legendEntry,
  METRICS,
  STYLE,
  tooltip,
  TIP,
  valueAxis,
  type View,
} from './chart.js';
import { axisText } from './curves.js';
import { h, seriesColour } from './dom.js';

const MOST_TYPES = 60;

/** Dots take the colour of their file or, in a single file, of their place on the first numeric axis. */
function colouring(
  rows: readonly Measured[],
  roles: Roles,
  { runs }: View,
): { of(row: Measured): string; legend: HTMLElement[] } {
  const [key] = roles.numeric;
  if (runs.length > 1 || key === undefined) {
    const legend = runs.length > 1 ? runs.map(({ label }, at) => legendEntry(seriesColour(at), label)) : [];
    return { of: (row) => seriesColour(row.run), legend };
  }
  const values = distinct(rows.map((row) => valueOf(row, key)));
  const shade = (at: number): string =>
    at < 0
      ? 'var(--muted)'
      : `color-mix(in oklch, var(--ramp-to) ${(100 * at) / (values.length - 1)}%, var(--ramp-from))`;
  const shades = new Map(values.map((value, at) => [value, shade(at)]));
  const shown = values.filter((_, at) => at % Math.ceil(values.length / 8) === 0 || at === values.length - 1);
  const text = axisText(values.map(Number));
  return {
    of: (row) => shades.get(valueOf(row, key) ?? '') ?? shade(-1),
    legend: [h('span.key', key), ...shown.map((value) => legendEntry(shades.get(value) ?? '', text(Number(value))))],
  };
}

/** A panel for each variant, a line for each type, and a dot for each row. */
export function byTypeChart(all: readonly Measured[], roles: Roles, view: View): HTMLElement {
  const allTypes = inTypeOrder(all.map(roles.typeOf));
  const types = allTypes.slice(0, MOST_TYPES);
  const rows = all.filter((row) => types.includes(roles.typeOf(row)));
  const panels = groupBy(rows, (row) => valueOf(row, roles.variant) ?? '');
  const colours = colouring(rows, roles, view);
  const axis = valueAxis(rows, view, view.metric === 'bytes' ? 2000 : 100);
  const x = (row: Measured): number => row.figures[view.metric];
  const lane = (run: number): number => ((run + 0.5) / view.runs.length - 0.5) * 0.72;
  const y = (row: Measured): number => types.indexOf(roles.typeOf(row)) + lane(row.run);
  const labels = types.map((type) => (type.length > 22 ? `${type.slice(0, 21)}…` : type));

  const draw = (panel: string, { width, hasLabels }: Frame): Element[] => {
    const dots = panels.get(panel) ?? [];
    const bars = [...groupBy(dots, y)].map(([at, group]) => ({ at, end: median(group.map(x)) }));
    const plot = Plot.plot({
      ariaLabel: `${METRICS[view.metric].title} by type ${panel}`,
      style: STYLE,
      width,
      height: 30 + types.length * (12 + 7 * Math.min(view.runs.length, 5)),
      marginTop: 4,
      marginBottom: 24,
      marginRight: 0,
      marginLeft: 0,
      x: axis.scale,
      y: { domain: [types.length - 0.5, -0.5], label: null, axis: null },
      color: { type: 'identity' },
      marks: [
        Plot.axisX(axis.ticks, { text: axis.text, tickSize: 0 }),
        hasLabels ? Plot.axisY([...types.keys()], { text: labels, tickSize: 0, fill: 'var(--text)' }) : null,
        Plot.ruleX(axis.ticks, GRID),
        Plot.ruleY(bars, {
          y: 'at',
          x2: 'end',
          x1: axis.scale.domain[0],
          stroke: 'var(--bar)',
          strokeWidth: view.runs.length > 1 ? 7 : 13,
        }),
        Plot.ruleX(ceilingsOf(view), { x: 'value', stroke: 'colour', strokeDasharray: '4 3', strokeWidth: 1.25 }),
        Plot.dot(dots, {
          x,
          y,
          r: 3,
          stroke: colours.of,
          strokeWidth: 1.25,
          fill: (row) => (isDoubtful(row) ? 'var(--card)' : colours.of(row)),
        }),
        Plot.tip(dots, Plot.pointer({ x, y, title: (row) => tooltip(row, view), ...TIP })),
      ],
    });
    return panel === '' ? [plot] : [h('h4', roles.variant === 'subalgo' ? panel : `${roles.variant}: ${panel}`), plot];
  };

  const cut = allTypes.length > types.length ? ` Only the first ${MOST_TYPES} types are drawn.` : '';
  return figure(
    {
      title: `${METRICS[view.metric].title} by type`,
      hint: `A dot for each row and a bar to their median${axis.scale.type === 'log' ? ', on a log scale' : ''}.${cut}`,
      legend: [...colours.legend, ...commonLegend(rows, view)],
      least: 195,
      gutter: 10 + 6.2 * extent(labels.map((label) => label.length))[1],
      panels: distinct([...panels.keys()]),
      draw,
    },
    view,
  );
}
