import * as Plot from '@observablehq/plot';
import { formatChange, formatTime } from '../../numbers.js';
import { count } from '../../text.js';
import { nameColumn } from '../columns.js';
import type { PageHistory, PageSeries, PageStep } from '../data.js';
import { h, seriesColour } from '../dom.js';
import { whenNear } from '../later.js';
import { captioned, GRID, gridFor, hollowEntry, legendEntry, panel, plot, TIP, VERDICT_COLOURS } from './figure.js';
import { type Axis, extent, linearAxis, logAxis, spaced } from './scales.js';

const HEIGHT = 170;
/** Room for half of the newest commit's name. */
export const RIGHT_MARGIN = 16;
const PANELS_AT_ONCE = 24;
/** The least share of its level that a time axis spans, lest noise look like a change. */
const LEAST_SPAN = 0.1;
/** Pixels that a step's label needs. */
const LABEL_ROOM = 44;

/** The commits, evenly spaced. Those that stepped are named first, lest a neighbour's name seem to be theirs. */
export function commitAxis({ commits }: PageHistory, width: number, stepped: readonly number[]): Axis {
  const room = 6.5 * extent(commits.map(({ label }) => label.length))[1] + 10;
  const gap = (room * commits.length) / width;
  const named = spaced(stepped, gap);
  const isClear = (at: number): boolean => named.every((other) => Math.abs(other - at) >= 1.5 * gap);
  const others = [...commits.keys()].filter((at) => at + 0.5 >= gap / 2 && at + 0.5 <= commits.length - gap / 2);
  return {
    scale: { domain: [-0.5, commits.length - 0.5], inset: 4, label: null, axis: null },
    ticks: [...named, ...spaced(others.filter(isClear), 2 * gap)].filter((at, index, all) => all.indexOf(at) === index),
    text: (at) => commits[at]?.label ?? '',
  };
}

export function commitText({ commits }: PageHistory, at: number): string {
  const { label, date = '', subject } = commits[at] ?? {};
  return [`${label}, ${date.slice(0, 10)}`, ...(subject ? [subject] : [])].join('\n');
}

function timeAxis(times: readonly number[]): Axis {
  const [low, high] = extent(times);
  if (high / low > 5) return logAxis(low / 1.2, high * 1.2, formatTime);
  const half = 0.55 * Math.max(high - low, high * LEAST_SPAN);
  return linearAxis((low + high) / 2 - half, (low + high) / 2 + half, formatTime, 5);
}

/** One row through the commits: a curve for each card and runtime, and a mark at each step. */
export function timeline(curves: readonly PageSeries[], history: PageHistory, width: number): Element {
  const points = curves.flatMap((series) =>
    series.commits.map((x, at) => ({ x, y: series.times[at] as number, series, colour: seriesColour(series.line) })),
  );
  type Point = (typeof points)[number];
  const steps = curves.flatMap((series) => series.steps).sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  const stepped = steps.map(({ to }) => to);
  const [x, y] = [commitAxis(history, width - 56 - RIGHT_MARGIN, stepped), timeAxis(points.map((point) => point.y))];
  const pitch = (width - 56 - RIGHT_MARGIN) / history.commits.length;
  const labelled = spaced(stepped, LABEL_ROOM / pitch).map((at) => steps[stepped.indexOf(at)]);
  const isHollow = (point: Point): boolean => point.series.doubtful.includes(point.x);
  const dots = points.filter((point) => pitch > 6 || point.series.commits.length < 3 || isHollow(point));
  const tone = ({ verdict }: PageStep): string => VERDICT_COLOURS[verdict];
  const title = ({ x: at, y: time, series }: Point): string => {
    const made = series.steps.filter(({ to }) => to === at);
    const moves = made.map(({ verdict, change, marks }) =>
      [`${verdict}: ${formatChange(change)}`, ...marks].join(', '),
    );
    return [commitText(history, at), `${formatTime(time)} on ${history.lines[series.line]?.label}`, ...moves].join(
      '\n',
    );
  };
  return plot({
    ariaLabel: `Time by commit of ${curves[0]?.id}`,
    width,
    height: HEIGHT,
    marginLeft: 56,
    marginTop: 16,
    marginRight: RIGHT_MARGIN,
    x: x.scale,
    y: y.scale,
    marks: [
      Plot.axisX(x.ticks, { text: x.text, tickSize: 3 }),
      Plot.axisY(y.ticks, { text: y.text, tickSize: 0 }),
      Plot.ruleY(y.ticks, GRID),
      Plot.ruleX(steps, {
        x: 'to',
        stroke: tone,
        strokeOpacity: 0.6,
        ariaLabel: (step) => `Step at ${x.text(step.to)}`,
      }),
      Plot.text(labelled, {
        x: 'to',
        frameAnchor: 'top',
        dy: -14,
        fill: tone,
        fontWeight: 600,
        text: ({ change }: PageStep) => formatChange(change),
      }),
      Plot.line(points, { x: 'x', y: 'y', z: 'colour', stroke: 'colour', strokeWidth: 1.3 }),
      Plot.dot(dots, {
        x: 'x',
        y: 'y',
        r: 2,
        stroke: 'colour',
        strokeWidth: 1,
        fill: (point: Point) => (isHollow(point) ? 'var(--card)' : point.colour),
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
      Plot.tip(points, Plot.pointerX({ x: 'x', y: 'y', title, ...TIP })),
    ],
  });
}

/** A panel for each row. More are added as the end comes near. */
export function timelinesChart(rows: readonly PageSeries[][], history: PageHistory, room: number): HTMLElement {
  const { grid, width } = gridFor(rows.length, room, 360);
  const end = h('div');
  const grow = (): void => {
    const from = grid.childElementCount;
    for (const curves of rows.slice(from, from + PANELS_AT_ONCE)) {
      const title = h('span', ...nameColumn.cell(curves[0] as PageSeries));
      grid.append(panel(title, HEIGHT, () => timeline(curves, history, width)));
    }
    if (grid.childElementCount < rows.length) end.replaceChildren(whenNear(h('p.hint', 'More rows follow.'), grow));
    else end.replaceChildren();
  };
  grow();
  const legend = [
    ...history.lines.map(({ label, runs }, at) => legendEntry(seriesColour(at), `${label}: ${count(runs, 'run')}`)),
    ...(rows.flat().some(({ doubtful }) => doubtful.length > 0) ? [hollowEntry()] : []),
  ];
  const hint =
    'A point is the median of a commit’s runs, at the row’s latest number of items. The newest steps come first.';
  return captioned({ title: 'Time per call by commit', hint, legend }, grid, end);
}
