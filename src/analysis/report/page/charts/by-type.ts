import * as Plot from '@observablehq/plot';
import { median } from 'simple-statistics';
import { groupBy } from '../../../../base/group-by.js';
import { isDoubtful } from '../../marks.js';
import { axisText, distinct, inTypeOrder, type Measured, type Roles, valueOf } from '../axes.js';
import { h } from '../dom.js';
import { DASHED, dots, type Frame, GRID, legendEntry, multiples, plot } from './figure.js';
import { lanesOf } from './lanes.js';
import { ceilingsOf, commonLegend, tooltip, type View } from './metrics.js';
import { valueAxis } from './scales.js';
import { withTips } from './tips.js';

const MOST_TYPES = 60;

/** In a single file, a dot's colour grows stronger along the first numeric axis. */
function shading(
  rows: readonly Measured[],
  roles: Roles,
  view: View,
): { of(row: Measured): string; legend: HTMLElement[] } {
  const valuesOf = (key: string | undefined): string[] => distinct(rows.map((row) => valueOf(row, key)));
  const key = roles.numeric.find((each) => valuesOf(each).length > 1);
  if (view.runs.length > 1 || key === undefined) return { of: view.colourOf, legend: [] };
  const values = valuesOf(key);
  const places = new Map(values.map((value, at) => [value, at / (values.length - 1)]));
  const shade = (colour: string, value = ''): string => {
    const place = places.get(value) ?? 0.5;
    // Any fainter, and a ring would not stand out from the card.
    const towards = place < 0.25 ? `var(--card) ${80 * (0.25 - place)}%` : `var(--text) ${100 * (place - 0.25)}%`;
    return `color-mix(in oklab, ${colour}, ${towards})`;
  };
  const shown = values.filter((_, at) => at % Math.ceil(values.length / 8) === 0 || at === values.length - 1);
  const text = axisText(key, values.map(Number));
  const [only = 'var(--muted)', ...others] = new Set(rows.map(view.colourOf));
  const sample = others.length > 0 ? 'var(--muted)' : only;
  return {
    of: (row) => shade(view.colourOf(row), valueOf(row, key)),
    legend: [h('span.key', key), ...shown.map((value) => legendEntry(shade(sample, value), text(Number(value))))],
  };
}

/** A panel for each variant, a lane for each type, and a dot for each row. */
export function byTypeChart(all: readonly Measured[], roles: Roles, view: View): HTMLElement {
  const { metric, runs } = view;
  const byType = groupBy(all, roles.typeOf);
  const types = inTypeOrder([...byType.keys()]).slice(0, MOST_TYPES);
  const rows = types.flatMap((type) => byType.get(type) ?? []);
  const panels = groupBy(rows, (row) => valueOf(row, roles.variant) ?? '');
  const shades = shading(rows, roles, view);
  const x = (row: Measured): number => metric.of(row) ?? 0;
  const values = [...rows.map(x), ...ceilingsOf(view).map(({ value }) => value)];
  const axis = valueAxis(values, metric.format, metric.name === 'bytes' ? 2000 : 100);
  const laneHeight = 12 + 7 * Math.min(runs.length, 5);
  const lanes = lanesOf(types, laneHeight, Math.min(190, view.width * 0.4));
  const y = (row: Measured): number =>
    lanes.middleOf(roles.typeOf(row)) + ((row.run + 0.5) / runs.length - 0.5) * 0.72 * laneHeight;

  const draw = (variant: string, { width, height, hasLabels }: Frame): Element => {
    const points = (panels.get(variant) ?? []).toSorted((a, b) => y(a) - y(b) || x(a) - x(b));
    const bars = [...groupBy(points, y)].map(([at, group]) => ({ at, end: median(group.map(x)) }));
    const chart = plot({
      ariaLabel: `${metric.title} by type ${variant}`,
      width,
      height,
      x: axis.scale,
      y: lanes.scale,
      marks: [
        Plot.axisX(axis.ticks, { text: axis.text, tickSize: 0 }),
        hasLabels ? lanes.labels() : null,
        Plot.ruleX(axis.ticks, GRID),
        Plot.ruleY(bars, {
          y: 'at',
          x1: Math.max(0, axis.scale.domain[0]),
          x2: 'end',
          stroke: 'var(--bar)',
          strokeWidth: runs.length > 1 ? 7 : 13,
        }),
        Plot.ruleX(ceilingsOf(view), { x: 'value', stroke: 'colour', ...DASHED }),
        dots(points, { x, y, r: 3 }, shades.of, isDoubtful),
      ],
    });
    return withTips(chart, { points, x, y, text: (row) => tooltip(row, view) });
  };

  const cut = byType.size > types.length ? ` Only the first ${MOST_TYPES} types are drawn.` : '';
  return multiples(
    {
      title: `${metric.title} by type`,
      hint: `A dot for each row and a bar to their median${axis.scale.type === 'log' ? ', on a log scale' : ''}.${cut}`,
      legend: [...shades.legend, ...commonLegend(rows, view)],
      least: 195,
      gutter: lanes.gutter,
      panels: distinct([...panels.keys()]),
      heightAt: () => lanes.height,
      draw,
      titleOf: (variant) => (variant === '' || roles.variant === 'subalgo' ? variant : `${roles.variant}: ${variant}`),
    },
    view.width,
  );
}
