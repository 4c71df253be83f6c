import * as Plot from '@observablehq/plot';
import { median } from 'simple-statistics';
import { groupBy } from '../../base/group-by.js';
import { distinct, inTypeOrder, type Measured, type Roles, valueOf } from './axes.js';
import {
  ceilingsOf,
  type Axis,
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
import { h, seriesColour } from './dom.js';

const DASHES = ['none', '5 3', '1.5 3', '8 3 1.5 3'];

/** The rows of one variant and file at one value of the axis. */
interface Point {
  readonly x: number;
  readonly y: number;
  readonly range: [number, number];
  readonly rows: readonly [Measured, ...Measured[]];
}

/** Large powers of two print as powers, where the whole axis is made of them. */
export function axisText(values: readonly number[]): (value: number) => string {
  const arePowers =
    values.every((value) => Number.isInteger(Math.log2(value)) && value >= 1) && values.some((value) => value > 4096);
  const raised = (digits: string): string => digits.replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'.charAt(Number(digit)));
  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
  return (value) =>
    arePowers ? `2${raised(String(Math.log2(value)))}` : value >= 1e4 ? compact.format(value) : String(value);
}

function numericAxis(values: readonly number[]): Axis {
  const [low, high] = extent(values);
  const ticks = values.filter((_, at) => at % Math.ceil(values.length / 6) === 0);
  // Values that grow by factors have their middle one far below the middle of their range.
  const isGeometric = low > 0 && high / low >= 8 && median([...values]) - low < (high - low) / 3;
  const type = isGeometric ? 'log' : 'linear';
  return { scale: { type, domain: [low, high], inset: 10, label: null, axis: null }, ticks, text: axisText(values) };
}

/** A panel for each type, and in it a curve along one numeric axis for each variant and file. */
export function curvesChart(all: readonly Measured[], key: string, roles: Roles, view: View): HTMLElement {
  const rows = all.filter((row) => valueOf(row, key) !== undefined);
  const xOf = (row: Measured): number => Number(valueOf(row, key));
  const variantOf = (row: Measured): string => valueOf(row, roles.variant) ?? '';
  const variants = distinct(rows.map(variantOf));
  const panels = groupBy(rows, roles.typeOf);
  const x = numericAxis([...new Set(rows.map(xOf))].sort((a, b) => a - b));
  const y = valueAxis(rows, view, x.scale.type === 'log' || view.metric !== 'bytes' ? 30 : 2000);
  const byVariant = variants.length > 1;
  const colourOf = (row: Measured): string => seriesColour(byVariant ? variants.indexOf(variantOf(row)) : row.run);
  const dashOf = (run: number): string | undefined => DASHES[byVariant ? run % DASHES.length : 0];
  const curveKey = (row: Measured): string => `${row.run} ${variantOf(row)}`;

  const pointOf = ([at, group]: [number, Measured[]]): Point => {
    const values = group.map((row) => row.figures[view.metric]);
    return { x: at, y: median(values), range: extent(values), rows: group as [Measured] };
  };
  const describe = ({ rows: [first, ...more], y: middle, range }: Point): string => {
    if (more.length === 0) return tooltip(first, view);
    const { format } = METRICS[view.metric];
    const shared = first.axes.filter(([name, value]) => more.every((row) => valueOf(row, name) === value));
    const spread = `${format(middle)}, the median of ${more.length + 1} rows\nfrom ${range.map(format).join(' to ')}`;
    return [view.runs[first.run]?.label, ...shared.map((axis) => axis.join(': ')), spread].join('\n');
  };

  const draw = (type: string, { width, hasLabels }: Frame): Element[] => {
    const curves = [...groupBy(panels.get(type) ?? [], curveKey).values()].map((curve) => ({
      colour: colourOf(curve[0] as Measured),
      dash: dashOf((curve[0] as Measured).run),
      points: [...groupBy(curve, xOf)].map(pointOf).sort((a, b) => a.x - b.x),
    }));
    const all = curves.flatMap(({ points }) => points);
    const colour = (point: Point): string => colourOf(point.rows[0]);
    const plot = Plot.plot({
      ariaLabel: `${METRICS[view.metric].title} over ${key} for ${type}`,
      style: STYLE,
      width,
      height: Math.min(280, Math.max(160, width * 0.62)),
      marginTop: 6,
      marginBottom: 22,
      marginLeft: 0,
      marginRight: 0,
      x: x.scale,
      y: y.scale,
      color: { type: 'identity' },
      marks: [
        Plot.axisX(x.ticks, { text: x.text, tickSize: 0 }),
        hasLabels ? Plot.axisY(y.ticks, { text: y.text, tickSize: 0 }) : null,
        Plot.ruleY(y.ticks, GRID),
        Plot.ruleY(ceilingsOf(view), {
          y: 'value',
          stroke: 'var(--ceiling)',
          strokeDasharray: '4 3',
          strokeWidth: 1.25,
        }),
        ...curves.map(({ points, colour: fill }) =>
          Plot.areaY(points, {
            x: 'x',
            y1: (point) => point.range[0],
            y2: (point) => point.range[1],
            fill,
            fillOpacity: 0.1,
          }),
        ),
        ...curves.map(({ points, colour: stroke, dash }) =>
          Plot.line(points, { x: 'x', y: 'y', stroke, strokeDasharray: dash, strokeWidth: 1.6 }),
        ),
        Plot.dot(all, {
          x: 'x',
          y: 'y',
          r: 2.2,
          stroke: colour,
          strokeWidth: 1.25,
          fill: (point: Point) => (point.rows.some(isDoubtful) ? 'var(--card)' : colour(point)),
        }),
        Plot.tip(all, Plot.pointer({ x: 'x', y: 'y', title: describe, ...TIP })),
      ],
    });
    return [h('h4', type), plot];
  };

  const fileKey = (run: number): HTMLElement | string =>
    byVariant ? h(`span.stroke.stroke-${run % DASHES.length}`) : seriesColour(run);
  const isPooled = groupBy(rows, (row) => `${xOf(row)} ${curveKey(row)} ${roles.typeOf(row)}`).size < rows.length;
  const logs =
    x.scale.type === 'log' && y.scale.type === 'log'
      ? ' Both scales are logarithmic.'
      : x.scale.type === 'log' || y.scale.type === 'log'
        ? ' One scale is logarithmic.'
        : '';
  return figure(
    {
      title: `${METRICS[view.metric].title} over ${key}`,
      hint:
        (isPooled
          ? 'Where other axes vary, the line is their median and the band their range.'
          : 'A dot for each row.') + logs,
      legend: [
        ...(byVariant
          ? [
              h('span.key', roles.variant),
              ...variants.slice(0, 16).map((variant, at) => legendEntry(seriesColour(at), variant)),
            ]
          : []),
        ...(view.runs.length > 1 ? view.runs.map(({ label }, run) => legendEntry(fileKey(run), label)) : []),
        ...commonLegend(rows, view),
      ],
      least: 220,
      gutter: 56,
      panels: inTypeOrder([...panels.keys()]),
      draw,
    },
    view,
  );
}
