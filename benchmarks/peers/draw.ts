import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Chart } from './chart.js';

const NEAR_TICKS = [0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6, 8, 16];
const FAR_TICKS = [0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100, 1000];

export function drawChart({ lines, dots, means }: Chart, title: string): string {
  const bands = [...new Set(means.map(({ band }) => band))];
  const ratios = dots.map(({ ratio }) => ratio);
  const y = means[0]?.line && 'line';
  const [low, high] = [Math.min(0.8, ...ratios) / 1.05, Math.max(1.5, ...ratios) * 1.05];
  const ticks = (high / low > 40 ? FAR_TICKS : NEAR_TICKS).filter((tick) => tick > low && tick < high);
  const corner = { fy: () => bands[0], frameAnchor: 'top-left' } as const;
  const plot = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 860,
    height: 110 + 48 * bands.length,
    marginTop: 64,
    marginRight: 60,
    marginBottom: 46,
    marginLeft: 150,
    x: {
      type: 'log',
      domain: [low, high],
      ticks,
      tickFormat: (tick) => `${tick}×`,
      grid: true,
      labelAnchor: 'center',
      labelArrow: false,
      label: "CUB's time over ours: a dot for each row, a bar at the geometric mean",
    },
    y: { domain: lines, axis: null },
    fy: { domain: bands, label: null, axis: 'left', padding: 0.15 },
    color: { domain: lines, range: ['#d55e00', '#e69f00', '#009e73', '#0072b2', '#cc79a7'] },
    marks: [
      Plot.frame({ fill: '#888', fillOpacity: 0.07 }),
      Plot.ruleX([1], { strokeDasharray: '3 3' }),
      Plot.dot(dots, { x: 'ratio', y: 'line', fy: 'band', fill: 'line', r: 2.8, fillOpacity: 0.7 }),
      Plot.tickX(means, { x: 'ratio', y, fy: 'band', strokeWidth: 2 }),
      Plot.text(means, {
        y,
        fy: 'band',
        frameAnchor: 'right',
        textAnchor: 'start',
        dx: 10,
        fontWeight: 'bold',
        text: ({ ratio }) => `${ratio.toFixed(2)}×`,
      }),
      Plot.text([title], { ...corner, dy: -52, fontSize: 15, fontWeight: 'bold' }),
      // Plot's own legend is HTML, which an SVG file cannot hold.
      ...lines.map((line, at) => Plot.text([`● ${line}`], { ...corner, dx: 90 * at, dy: -26, fill: () => line })),
    ],
  });
  plot.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  plot.setAttribute('style', 'background: white; color: #222; font-size: 13px');
  return `${plot.outerHTML}\n`;
}
