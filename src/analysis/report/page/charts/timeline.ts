import * as Plot from '@observablehq/plot';
import { formatChange, formatTime } from '../../numbers.js';
import type { PageGap, PageHistory, PageSeries, PageStep } from '../data.js';
import { seriesColour } from '../dom.js';
import { isGradual, type StepRow, stepRows } from '../filter/items.js';
import { commitAxis, commitText, RIGHT_MARGIN } from './commits.js';
import { DASHED, dots, GRID, plot, VERDICT_COLOURS } from './figure.js';
import { type Axis, extent, linearAxis, logAxis } from './scales.js';
import { withTips } from './tips.js';

const LEFT_MARGIN = 56;
/** The least share of its level that a time axis spans, lest noise look like a change. */
const LEAST_SPAN = 0.1;
/** Pixels that a step's label needs. A curve's gaps have a lane as high, under the times. */
const [LABEL_WIDTH, LANE] = [48, 12];

/** Where a row has a time, or else a gap. */
interface Point {
  readonly x: number;
  readonly y: number;
  readonly series: PageSeries;
  readonly gap?: PageGap;
}

export const timelineHeight = (curves: readonly PageSeries[]): number => 158 + LANE * curves.length;

function timeAxis(times: readonly number[]): Axis {
  if (times.length === 0) return { ...linearAxis(0, 1, formatTime), ticks: [] };
  const [low, high] = extent(times);
  if (high / low > 5) return logAxis(low / 1.2, high * 1.2, formatTime);
  const half = 0.55 * Math.max(high - low, high * LEAST_SPAN);
  return linearAxis((low + high) / 2 - half, (low + high) / 2 + half, formatTime, 5);
}

const labelOf = ({ change, verdict }: PageStep): string => (change === undefined ? verdict : formatChange(change));
const tone = ({ verdict }: PageStep): string => VERDICT_COLOURS[verdict];
const colourOf = ({ series }: { readonly series: PageSeries }): string => seriesColour(series.line);

/** Each label goes in the first of some lines that has room for it. */
function inLines(steps: readonly StepRow[], most: number, gap: number): StepRow[][] {
  const lines = Array.from({ length: most }, (): StepRow[] => []);
  for (const step of steps) lines.find((line) => line.every(({ to }) => Math.abs(to - step.to) >= gap))?.push(step);
  return lines.filter(({ length }) => length > 0);
}

function describe({ x, y, series, gap }: Point, history: PageHistory): string {
  const moves = series.steps
    .filter(({ to, verdict }) => to === x && verdict !== gap?.status)
    .map(({ verdict, change, marks }) =>
      [change === undefined ? verdict : `${verdict}: ${formatChange(change)}`, ...marks].join(', '),
    );
  const what = `${gap?.status ?? formatTime(y)} on ${history.lines[series.line]?.label}`;
  return [commitText(history, x), what, ...(gap ? [gap.reason] : moves)].join('\n');
}

/** One row through the commits: a curve for each card and runtime, with its steps, and where it failed or was skipped. */
export function timeline(curves: readonly PageSeries[], history: PageHistory, width: number): Element {
  const room = width - LEFT_MARGIN - RIGHT_MARGIN;
  const pitch = room / history.commits.length;
  const weight = ({ change = Number.MAX_VALUE }: PageStep): number => Math.abs(change);
  const all = curves.flatMap(stepRows).filter(({ verdict }) => verdict !== 'recovered');
  const steps = all.filter((step) => !isGradual(step)).sort((a, b) => weight(b) - weight(a));
  const creeps = all.filter(isGradual);
  const labels = inLines([...steps, ...creeps], curves.length + 1, LABEL_WIDTH / pitch);
  const broken = curves.filter(({ gaps }) => gaps.length > 0);

  const stepped = steps.map(({ to }) => to);
  const [x, y] = [commitAxis(history, room, stepped), timeAxis(curves.flatMap(({ times }) => times))];
  const [height, marginTop] = [timelineHeight(curves), 4 + LANE * Math.max(1, labels.length)];
  const range = [height - 22 - LANE * broken.length, marginTop];
  const timeAt = Plot.scale({ y: { ...y.scale, range } }).invert as (pixel: number) => number;
  const gaps = broken.flatMap((series, lane) =>
    series.gaps.flatMap((gap) =>
      gap.commits.map((at): Point => ({ x: at, y: timeAt(height - 22 - LANE * (lane + 0.5)), series, gap })),
    ),
  );
  const timed = curves.flatMap((series) =>
    series.commits.map((at, index) => ({ x: at, y: series.times[index] as number, series })),
  );
  const points: Point[] = [...timed, ...gaps].sort((a, b) => a.series.line - b.series.line || a.x - b.x);
  const isHollow = (point: Point): boolean => point.series.doubtful.includes(point.x);
  const isJoined = (at: number, { series }: Point): boolean => points[at]?.series === series && !points[at].gap;
  const dotted = points.filter(
    (point, at) =>
      !point.gap && (pitch > 6 || isHollow(point) || !(isJoined(at - 1, point) || isJoined(at + 1, point))),
  );
  const gapTone = ({ gap }: Point): string => VERDICT_COLOURS[gap?.status ?? 'same'];

  const chart = plot({
    ariaLabel: `Time by commit of ${curves[0]?.id}`,
    width,
    height,
    marginLeft: LEFT_MARGIN,
    marginTop,
    marginRight: RIGHT_MARGIN,
    x: x.scale,
    y: { ...y.scale, range },
    marks: [
      Plot.rect(gaps, { x1: (gap) => gap.x - 0.5, x2: (gap) => gap.x + 0.5, fill: gapTone, fillOpacity: 0.12 }),
      Plot.axisX(x.ticks, { text: x.text, tickSize: 3 }),
      Plot.axisY(y.ticks, { text: y.text, tickSize: 0 }),
      Plot.ruleY(y.ticks, GRID),
      Plot.ruleX(steps, {
        x: 'to',
        stroke: tone,
        strokeOpacity: 0.6,
        ariaLabel: (step) => `Step at ${x.text(step.to)}`,
      }),
      // With several curves, a colour says whose label or gap it is.
      ...labels.map((line, at) =>
        Plot.text(line, {
          x: 'to',
          frameAnchor: 'top',
          dy: -2 - LANE * (at + 1),
          fill: curves.length > 1 ? colourOf : tone,
          fontWeight: 600,
          text: labelOf,
        }),
      ),
      Plot.line(points, { x: 'x', y: (point) => (point.gap ? NaN : point.y), stroke: colourOf, strokeWidth: 1.3 }),
      Plot.link(creeps, { x1: 'from', y1: 'before', x2: 'to', y2: 'after', stroke: tone, ...DASHED }),
      Plot.dot(gaps, {
        x: 'x',
        y: 'y',
        r: 3.5,
        symbol: ({ gap }: Point) => (gap?.status === 'failed' ? 'times' : 'square2'),
        stroke: curves.length > 1 ? colourOf : gapTone,
        ariaLabel: (point: Point) => `${point.gap?.status} at ${x.text(point.x)}`,
      }),
      Plot.dot(steps, {
        x: 'to',
        y: 'after',
        r: 3.5,
        symbol: 'diamond',
        fill: tone,
        stroke: 'var(--card)',
        strokeWidth: 1,
      }),
      dots(dotted, { x: 'x', y: 'y', r: 2 }, colourOf, isHollow),
    ],
  });
  const text = (point: Point): string => describe(point, history);
  return withTips(chart, { points, x: (point) => point.x, y: (point) => point.y, text, isByColumn: true });
}
