import * as Plot from '@observablehq/plot';
import { groupBy } from '../../../../base/group-by.js';
import type { PageHistory, PageStep } from '../data.js';
import { h } from '../dom.js';
import { captioned, GRID, legendEntry, onPick, plot, TIP, VERDICT_COLOURS } from './figure.js';
import { extent, linearAxis } from './scales.js';
import { commitAxis, commitText, RIGHT_MARGIN } from './timeline.js';

/** For each commit, a bar up for the rows that it made slower, and one down for those that it made faster. */
export function stepCountsChart(
  steps: readonly PageStep[],
  history: PageHistory,
  width: number,
  pick: (label: string) => void,
): HTMLElement {
  const bars = [...groupBy(steps, ({ to }) => to)].map(([at, own]) => {
    const slower = own.filter(({ verdict }) => verdict === 'slower').length;
    return { at, slower, faster: slower - own.length };
  });
  type Bar = (typeof bars)[number];
  const [low, high] = extent(bars.flatMap(({ slower, faster }) => [slower, faster]));
  const busiest = bars.toSorted((a, b) => b.slower - a.slower || a.faster - b.faster).map(({ at }) => at);
  const [x, y] = [
    commitAxis(history, width - 32 - RIGHT_MARGIN, busiest),
    linearAxis(low * 1.1, high * 1.1, (n) => String(Math.abs(n)), 5),
  ];
  const ticks = y.ticks.filter(Number.isInteger);
  const strokeWidth = Math.min(24, Math.max(3, (0.7 * width) / history.commits.length));
  const verdicts = ['slower', 'faster'] as const;
  const title = ({ at, slower, faster }: Bar): string =>
    `${commitText(history, at)}\n${slower} slower, ${-faster} faster`;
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
      ...verdicts.map((verdict) =>
        Plot.ruleX(bars, { x: 'at', y1: 0, y2: verdict, stroke: VERDICT_COLOURS[verdict], strokeWidth }),
      ),
      Plot.ruleY([0], { stroke: 'var(--muted)' }),
      Plot.tip(bars, Plot.pointerX({ x: 'at', y: 'slower', title, maxRadius: width, ...TIP })),
    ],
  });
  const legend = verdicts.map((verdict) => legendEntry(VERDICT_COLOURS[verdict], verdict));
  return captioned(
    { title: 'Steps by commit', hint: 'How many rows stepped at each commit. A click lists them.', legend },
    h(
      'div.panel',
      onPick(chart, ({ at }: Bar) => pick(x.text(at))),
    ),
  );
}
