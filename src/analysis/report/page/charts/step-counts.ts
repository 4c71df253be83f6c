import * as Plot from '@observablehq/plot';
import { groupBy } from '../../../../base/group-by.js';
import type { PageHistory, PageStep } from '../data.js';
import { h } from '../dom.js';
import { commitAxis, commitText, RIGHT_MARGIN } from './commits.js';
import { captioned, GRID, legendEntry, plot, VERDICT_COLOURS } from './figure.js';
import { extent, linearAxis } from './scales.js';
import { withTips } from './tips.js';

/** In the order in which they are stacked. */
const [UP, DOWN] = [['slower', 'failed', 'skipped'] as const, ['faster', 'recovered'] as const];

interface Part {
  readonly at: number;
  readonly verdict: PageStep['verdict'];
  readonly amount: number;
  readonly start: number;
  readonly end: number;
}

/** For each commit, a bar up for the rows that it made worse, and one down for those that it made better. */
export function stepCountsChart(
  steps: readonly PageStep[],
  history: PageHistory,
  width: number,
  pick: (label: string) => void,
): HTMLElement {
  const bars = [...groupBy(steps, ({ to }) => to)].map(([at, own]) => {
    const stack = (verdicts: readonly PageStep['verdict'][], sign: number): Part[] => {
      let end = 0;
      return verdicts.flatMap((verdict) => {
        const amount = own.filter((step) => step.verdict === verdict).length;
        return amount > 0 ? [{ at, verdict, amount, start: end, end: (end += sign * amount) }] : [];
      });
    };
    const parts = [...stack(UP, 1), ...stack(DOWN, -1)];
    const [low, high] = extent([0, ...parts.map(({ end }) => end)]);
    return { at, parts, low, high };
  });
  type Bar = (typeof bars)[number];
  const parts = bars.flatMap((bar) => bar.parts);
  const [low, high] = extent(bars.flatMap((bar) => [bar.low, bar.high]));
  const busiest = bars.toSorted((a, b) => b.high - a.high || a.low - b.low).map(({ at }) => at);
  const [x, y] = [
    commitAxis(history, width - 32 - RIGHT_MARGIN, busiest),
    linearAxis(low * 1.1, high * 1.1, (n) => String(Math.abs(n)), 5),
  ];
  const ticks = y.ticks.filter(Number.isInteger);
  const strokeWidth = Math.min(24, Math.max(3, (0.7 * width) / history.commits.length));
  const text = (bar: Bar): string =>
    `${commitText(history, bar.at)}\n${bar.parts.map(({ amount, verdict }) => `${amount} ${verdict}`).join(', ')}`;
  const stroke = ({ verdict }: Part): string => VERDICT_COLOURS[verdict];
  const chart = plot({
    ariaLabel: 'Steps by commit',
    width,
    height: 150,
    marginLeft: 32,
    marginRight: RIGHT_MARGIN,
    x: x.scale,
    y: y.scale,
    marks: [
      Plot.axisX(x.ticks, { text: x.text, tickSize: 3 }),
      Plot.axisY(ticks, { text: y.text, tickSize: 0 }),
      Plot.ruleY(ticks, GRID),
      Plot.ruleX(parts, { x: 'at', y1: 'start', y2: 'end', stroke, strokeWidth }),
      Plot.ruleY([0], { stroke: 'var(--muted)' }),
    ],
  });
  const legend = [...UP, ...DOWN]
    .filter((verdict) => parts.some((part) => part.verdict === verdict))
    .map((verdict) => legendEntry(VERDICT_COLOURS[verdict], verdict));
  const tipped = withTips(chart, {
    points: bars.toSorted((a, b) => a.at - b.at),
    x: (bar) => bar.at,
    y: (bar) => bar.high,
    text,
    isByColumn: true,
    pick: ({ at }) => pick(x.text(at)),
  });
  const hint = 'How many rows each commit changed. A click lists them.';
  return captioned({ title: 'Steps by commit', hint, legend }, h('div.panel', tipped));
}
