import * as Plot from '@observablehq/plot';
import { groupBy } from '../../../../base/group-by.js';
import { formatChange, formatTime } from '../../numbers.js';
import { distinct, valueOf } from '../axes.js';
import type { PageComparison, PagePair } from '../data.js';
import { h } from '../dom.js';
import { captioned, GRID, legendEntry, plot, VERDICT_COLOURS } from './figure.js';
import { lanesOf } from './lanes.js';
import { type Axis, extent, linearAxis, logAxis, spaced } from './scales.js';
import { withTips } from './tips.js';

const MOST_LANES = 20;
/** In the order in which they get a label, while there is room. */
const ROUND_RATIOS = [0.5, 2, 0.1, 10, 0.2, 5, 0.75, 1.5, 0.3, 3];
const LABEL_ROOM = 44;
const GOLDEN_RATIO = 1.618;

const ratioOf = (change = 0): number => Math.max(1 + change / 100, 1e-9);
const colourOf = ({ verdict }: PagePair): string => VERDICT_COLOURS[verdict as keyof typeof VERDICT_COLOURS];

/** Ratios on a log scale, so that half and double lie equally far from no change. */
function changeAxis(changes: readonly number[], width: number): Axis {
  const most = Math.min(9, Math.max(3, width / LABEL_ROOM));
  const [least, greatest] = extent(changes.map(ratioOf));
  const room = (greatest / least) ** 0.04 * 1.002;
  const [low, high] = [least / room, greatest * room];
  const near = linearAxis(100 * (low - 1), 100 * (high - 1), String, most).ticks.map(ratioOf);
  const far = logAxis(low, high, String, most);
  const text = (ratio: number): string =>
    ratio < 0.05 || ratio > 20 ? `×${Number(ratio.toPrecision(2))}` : formatChange(100 * (ratio - 1)).replace('.0', '');
  const round = ROUND_RATIOS.filter((ratio) => ratio >= low && ratio <= high);
  const wanted = high / low < 2.5 ? near : [...round, ...far.ticks];
  const ticks = spaced([0, ...wanted.map(Math.log)], (LABEL_ROOM * Math.log(high / low)) / width).map(Math.exp);
  return { scale: far.scale, ticks, text };
}

/** The finest lanes of which there are few enough: a row, a variant or an algorithm each. */
function laneNaming(pairs: readonly PagePair[]): (pair: PagePair) => string {
  const algo = (pair: PagePair): string => pair.algo;
  const variant = (pair: PagePair): string => [pair.algo, valueOf(pair, 'subalgo')].filter(Boolean).join(' ');
  if (pairs.length > MOST_LANES) return groupBy(pairs, variant).size > MOST_LANES ? algo : variant;
  if (groupBy(pairs, algo).size > 1) return ({ id }) => id;
  const varies = ([key, value]: PagePair['axes'][number]): boolean =>
    pairs.some((pair) => valueOf(pair, key) !== value);
  return ({ id, axes }) =>
    axes
      .filter(varies)
      .map((axis) => axis.join(': '))
      .join(', ') || id;
}

/** A dot for each pair, at its change. */
export function changesChart(
  all: readonly PagePair[],
  { base, next, threshold }: PageComparison,
  width: number,
  pick: (id: string) => void,
): HTMLElement | undefined {
  // What changed is drawn last, and so on top.
  const pairs = all
    .filter(({ change }) => change !== undefined)
    .sort((a, b) => Number(b.verdict === 'same') - Number(a.verdict === 'same'));
  if (pairs.length === 0) return undefined;
  const [laneOf, isFew] = [laneNaming(pairs), pairs.length <= MOST_LANES];
  const lanes = lanesOf(distinct(pairs.map(laneOf)), isFew ? 20 : 26, Math.min(380, width * 0.42));
  const bounded = isFew ? pairs.filter(({ interval }) => interval) : [];
  const band = [-Math.min(threshold, 90), threshold];
  const changes = [...pairs.map(({ change = 0 }) => change), ...bounded.flatMap(({ interval }) => interval ?? [])];
  const axis = changeAxis([...changes, ...band], width - lanes.gutter);
  const x = (pair: PagePair): number => ratioOf(pair.change);
  const jitter = new Map(pairs.map((pair, at) => [pair, isFew ? 0 : 16 * (((at * GOLDEN_RATIO) % 1) - 0.5)]));
  const laneY = (pair: PagePair): number => lanes.middleOf(laneOf(pair));
  const y = (pair: PagePair): number => laneY(pair) + (jitter.get(pair) ?? 0);
  const text = (pair: PagePair): string =>
    [
      ...[pair.algo, ...pair.axes.map((axis) => axis.join(': '))],
      `${formatTime(pair.base?.time ?? 0)} to ${formatTime(pair.next?.time ?? 0)}`,
      ...[`${pair.verdict}: ${formatChange(pair.change ?? 0)} per item`, ...pair.marks],
    ].join('\n');
  const end =
    (side: 0 | 1) =>
    (pair: PagePair): number =>
      ratioOf(pair.interval?.[side]);
  const chart = plot({
    ariaLabel: 'Changes',
    width,
    height: lanes.height,
    marginLeft: lanes.gutter,
    marginRight: 8,
    x: axis.scale,
    y: lanes.scale,
    marks: [
      Plot.rect([0], { x1: ratioOf(band[0]), x2: ratioOf(band[1]), fill: 'var(--bar)' }),
      Plot.axisX(axis.ticks, { text: axis.text, tickSize: 0 }),
      lanes.labels(),
      Plot.ruleX(axis.ticks, GRID),
      Plot.ruleX([1], { stroke: 'var(--ceiling)' }),
      Plot.ruleY(bounded, { x1: end(0), x2: end(1), y, stroke: colourOf, strokeWidth: 2, strokeOpacity: 0.55 }),
      Plot.dot(pairs, { x, y, r: isFew ? 4 : 2.6, fill: colourOf, fillOpacity: isFew ? 1 : 0.75 }),
    ],
  });
  const points = pairs.toSorted((a, b) => laneY(a) - laneY(b) || x(a) - x(b));
  const legend = Object.entries(VERDICT_COLOURS)
    .filter(([verdict]) => pairs.some((pair) => pair.verdict === verdict))
    .map(([verdict, colour]) => legendEntry(colour, verdict));
  const hint = `Of ${next} against ${base}: right of zero is slower.${isFew ? ' A line is the interval.' : ''}`;
  return captioned(
    { title: 'Change in time per item', hint, legend: [...legend, legendEntry(h('span.band'), 'threshold')] },
    h('div.panel', withTips(chart, { points, x, y, text, pick: ({ id }) => pick(id) })),
  );
}
