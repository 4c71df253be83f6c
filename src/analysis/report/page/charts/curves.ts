import * as Plot from '@observablehq/plot';
import { median } from 'simple-statistics';
import { groupBy } from '../../../../base/group-by.js';
import { isDoubtful } from '../../marks.js';
import { axisText, inTypeOrder, type Measured, type Roles, valueOf } from '../axes.js';
import { DASHED, dots, type Frame, GRID, multiples, plot } from './figure.js';
import { ceilingsOf, commonLegend, tooltip, variantLegend, type View } from './metrics.js';
import { type Axis, extent, valueAxis } from './scales.js';
import { withTips } from './tips.js';

/** The rows of one variant and file at one value of the axis. */
interface Point {
  readonly x: number;
  readonly y: number;
  readonly low: number;
  readonly high: number;
  readonly colour: string;
  readonly rows: readonly [Measured, ...Measured[]];
}

function numericAxis(key: string, values: readonly number[]): Axis {
  const [low, high] = extent(values);
  const text = axisText(key, values);
  const isWordy = values.some((value) => text(value).length > 5);
  const ticks = values.filter((_, at) => at % Math.ceil(values.length / (isWordy ? 4 : 6)) === 0);
  // Values that grow by factors have their middle one far below the middle of their range.
  const isGeometric = low > 0 && high / low >= 8 && median([...values]) - low < (high - low) / 3;
  const type = isGeometric ? 'log' : 'linear';
  return { scale: { type, domain: [low, high], inset: isWordy ? 18 : 10, label: null, axis: null }, ticks, text };
}

function describe({ rows: [first, ...more], y, low, high }: Point, view: View): string {
  if (more.length === 0) return tooltip(first, view);
  const { format } = view.metric;
  const shared = first.axes.filter(([name, value]) => more.every((row) => valueOf(row, name) === value));
  const spread = `${format(y)}, the median of ${more.length + 1} rows\nfrom ${format(low)} to ${format(high)}`;
  return [view.runs[first.run]?.label, ...shared.map((axis) => axis.join(': ')), spread].join('\n');
}

/** A panel for each type, and in it a curve along one numeric axis for each variant or file. */
export function curvesChart(
  all: readonly Measured[],
  key: string,
  roles: Roles,
  view: View,
  variant?: string,
): HTMLElement {
  const { metric, colourOf } = view;
  const rows = all.filter((row) => valueOf(row, key) !== undefined);
  const xOf = (row: Measured): number => Number(valueOf(row, key));
  const yOf = (row: Measured): number => metric.of(row) ?? 0;
  const panels = groupBy(rows, roles.typeOf);
  const x = numericAxis(
    key,
    [...new Set(rows.map(xOf))].sort((a, b) => a - b),
  );
  const values = [...rows.map(yOf), ...ceilingsOf(view).map(({ value }) => value)];
  const y = valueAxis(values, metric.format, x.scale.type === 'log' || metric.name !== 'bytes' ? 30 : 2000);

  const draw = (type: string, { width, height, hasLabels }: Frame): Element => {
    const points = [...groupBy(panels.get(type) ?? [], colourOf)].flatMap(([colour, curve]) =>
      [...groupBy(curve, xOf)]
        .map(([at, group]): Point => {
          const [low, high] = extent(group.map(yOf));
          return { x: at, y: median(group.map(yOf)), low, high, colour, rows: group as [Measured] };
        })
        .sort((a, b) => a.x - b.x),
    );
    const chart = plot({
      ariaLabel: `${metric.title} over ${key} for ${type}`,
      width,
      height,
      x: x.scale,
      y: y.scale,
      marks: [
        Plot.axisX(x.ticks, { text: x.text, tickSize: 0 }),
        hasLabels ? Plot.axisY(y.ticks, { text: y.text, tickSize: 0 }) : null,
        Plot.ruleY(y.ticks, GRID),
        Plot.ruleY(ceilingsOf(view), { y: 'value', stroke: 'colour', ...DASHED }),
        Plot.areaY(points, { x: 'x', y1: 'low', y2: 'high', z: 'colour', fill: 'colour', fillOpacity: 0.1 }),
        Plot.line(points, { x: 'x', y: 'y', z: 'colour', stroke: 'colour', strokeWidth: 1.6 }),
        dots(
          points,
          { x: 'x', y: 'y', r: 2.2 },
          (point) => point.colour,
          (point) => point.rows.some(isDoubtful),
        ),
      ],
    });
    const text = (point: Point): string => describe(point, view);
    return withTips(chart, { points, x: (point) => point.x, y: (point) => point.y, text });
  };

  const isPooled = groupBy(rows, (row) => `${xOf(row)} ${colourOf(row)} ${roles.typeOf(row)}`).size < rows.length;
  const logs = [x, y].filter(({ scale }) => scale.type === 'log').length;
  return multiples(
    {
      title: `${metric.title} over ${key}${variant === undefined ? '' : `, for ${roles.variant} ${variant}`}`,
      hint:
        (isPooled
          ? 'Where other axes vary, the line is their median and the band their range.'
          : 'A dot for each row.') + ['', ' One scale is logarithmic.', ' Both scales are logarithmic.'][logs],
      legend: [...variantLegend(rows, roles, view), ...commonLegend(rows, view)],
      least: 220,
      panels: inTypeOrder([...panels.keys()]),
      titleOf: (type) => type,
      draw,
      gutter: Math.max(56, 8 + 6.3 * extent(y.ticks.map((tick) => y.text(tick).length))[1]),
      heightAt: (width) => Math.min(280, Math.max(160, width * 0.62)),
    },
    view.width,
  );
}
