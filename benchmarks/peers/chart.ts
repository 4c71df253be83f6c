import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { meanRatio, type Pair, typeOf, workOf } from './pairs.js';

const WIDTHS = ['1 byte', '2 bytes', '4 bytes', '8 bytes', '16 bytes'];

function widthOf(pair: Pair): string {
  const bits = Number(/^[iuf](\d+)$/.exec(typeOf(pair))?.[1] ?? (typeOf(pair) === 'half' ? 16 : 128));
  return WIDTHS[Math.log2(bits / 8)] as string;
}

/** Every row as a dot: a band for each kind of work, and in it a line for each width of element. */
export function drawChart(pairs: readonly Pair[], title: string): string {
  const works = [...new Set(pairs.map(workOf))];
  const means = works.map((work) => ({ work, ratio: meanRatio(pairs.filter((pair) => workOf(pair) === work)) }));
  const ratios = pairs.map(({ ratio }) => ratio);
  const domain = [Math.min(0.8, ...ratios) / 1.05, Math.max(1.5, ...ratios) * 1.05];
  const ticks = [0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6, 8, 16].filter(
    (tick) => tick > Math.min(...domain) && tick < Math.max(...domain),
  );
  const corner = { fy: () => works[0], frameAnchor: 'top-left' } as const;
  const plot = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 860,
    height: 110 + 48 * works.length,
    marginTop: 64,
    marginRight: 60,
    marginBottom: 46,
    marginLeft: 150,
    x: {
      type: 'log',
      domain,
      ticks,
      tickFormat: (tick) => `${tick}×`,
      grid: true,
      labelAnchor: 'center',
      labelArrow: false,
      label: "CUB's time over ours: a dot for each row, a bar at the geometric mean",
    },
    y: { domain: WIDTHS, axis: null },
    fy: { domain: works, label: null, axis: 'left', padding: 0.15 },
    color: { domain: WIDTHS, range: ['#d55e00', '#e69f00', '#009e73', '#0072b2', '#cc79a7'] },
    marks: [
      Plot.frame({ fill: '#888', fillOpacity: 0.07 }),
      Plot.ruleX([1], { strokeDasharray: '3 3' }),
      Plot.dot(pairs, { x: 'ratio', y: widthOf, fy: workOf, fill: widthOf, r: 2.8, fillOpacity: 0.7 }),
      Plot.tickX(means, { x: 'ratio', fy: 'work', strokeWidth: 2 }),
      Plot.text(means, {
        fy: 'work',
        frameAnchor: 'right',
        textAnchor: 'start',
        dx: 10,
        fontWeight: 'bold',
        text: ({ ratio }) => `${ratio.toFixed(2)}×`,
      }),
      Plot.text([title], { ...corner, dy: -52, fontSize: 15, fontWeight: 'bold' }),
      // Plot's own legend is HTML, which an SVG file cannot hold.
      ...WIDTHS.map((width, at) => Plot.text([`● ${width}`], { ...corner, dx: 90 * at, dy: -26, fill: () => width })),
    ],
  });
  plot.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  plot.setAttribute('style', 'background: white; color: #222; font-size: 13px');
  return `${plot.outerHTML}\n`;
}
