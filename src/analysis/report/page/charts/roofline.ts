import * as Plot from '@observablehq/plot';
import { isDoubtful } from '../../marks.js';
import { formatCounter, formatFlopRate } from '../../numbers.js';
import type { Measured, Roles } from '../axes.js';
import { captioned, DASHED, dots, GRID, panel, plot } from './figure.js';
import { ceilingColour, commonLegend, tooltip, variantLegend, type View } from './metrics.js';
import { extent, logAxis } from './scales.js';
import { withTips } from './tips.js';

const HEIGHT = 300;

/** FLOP/s over FLOPs per byte, under the slope that memory allows and the flat that arithmetic does. */
export function rooflineChart(all: readonly Measured[], roles: Roles, view: View): HTMLElement | undefined {
  const rows = all.filter(({ figures }) => figures.flops && figures.bytes);
  if (rows.length === 0) return undefined;
  const y = ({ figures }: Measured): number => figures.flops ?? 0;
  const x = (row: Measured): number => y(row) / (row.figures.bytes ?? 1);
  const roofs = view.runs.flatMap(({ ceiling, flopsCeiling }, run) =>
    ceiling > 0 && flopsCeiling > 0 ? [{ run, ceiling, flopsCeiling, ridge: flopsCeiling / ceiling }] : [],
  );
  const [least, most] = extent([...rows.map(x), ...roofs.map(({ ridge }) => ridge)]);
  const across = logAxis(least / 3, most * 3, (value) => formatCounter({ value, unit: '' }), 6);
  const corners = roofs.flatMap(({ run, ceiling, flopsCeiling, ridge }) =>
    [least / 3, ridge, most * 3].map((at) => ({ run, x: at, y: Math.min(at * ceiling, flopsCeiling) })),
  );
  const [low, high] = extent([...rows.map(y), ...corners.map((corner) => corner.y)]);
  const up = logAxis(low / 1.5, high * 1.5, formatFlopRate, 6);
  const draw = (): Element => {
    const chart = plot({
      ariaLabel: 'Roofline',
      width: view.width,
      height: HEIGHT,
      marginLeft: 78,
      x: across.scale,
      y: up.scale,
      marks: [
        Plot.axisX(across.ticks, { text: across.text, tickSize: 0 }),
        Plot.axisY(up.ticks, { text: up.text, tickSize: 0 }),
        Plot.ruleX(across.ticks, GRID),
        Plot.ruleY(up.ticks, GRID),
        Plot.line(corners, { x: 'x', y: 'y', z: 'run', stroke: ({ run }) => ceilingColour(view, run), ...DASHED }),
        dots(rows, { x, y, r: 4 }, view.colourOf, isDoubtful),
      ],
    });
    return withTips(chart, { points: rows.toSorted((a, b) => x(a) - x(b)), x, y, text: (row) => tooltip(row, view) });
  };
  const byteless = all.some(({ figures }) => figures.flops && !figures.bytes)
    ? ' Rows with no bytes are left out.'
    : '';
  const hint = `FLOP/s over FLOPs per byte, on log scales. Memory bounds a row under the slope, and arithmetic one under the flat.${byteless}`;
  const legend = [
    ...variantLegend(rows, roles, view),
    ...commonLegend(rows, view, roofs.length > 0 ? 'copy and compute ceilings' : ''),
  ];
  return captioned({ title: 'Roofline', hint, legend }, panel(undefined, HEIGHT, draw));
}
