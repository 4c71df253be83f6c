import { median } from 'simple-statistics';
import { PRIOR_WEIGHT } from '../compare/statistics.js';
import { marginOf } from '../compare/t-test.js';
import { type Evidence, REACH, withoutStrays } from './change-points.js';

// Many changes that are each too small to be a step can add up to a large one. All values are logarithms of times.

/** The points at either end that give a change its size. More would lie well up the slope, and understate it. */
const ENDS = 3;

export interface Creep {
  /** The first and the last of the points over which the level moved. */
  readonly from: number;
  readonly to: number;
  readonly before: number;
  readonly after: number;
}

/** The places of the greatest rise or fall from an earlier level to a later one. */
function widestMove(levels: readonly number[], from: number, to: number): [number, number] {
  const size = ([a, b]: [number, number]): number => Math.abs((levels[b] as number) - (levels[a] as number));
  let [lowest, highest, best] = [from, from, [from, from] as [number, number]];
  for (let at = from; at <= to; at++) {
    for (const start of [lowest, highest]) if (size([start, at]) > size(best)) best = [start, at];
    if ((levels[at] as number) < (levels[lowest] as number)) lowest = at;
    if ((levels[at] as number) > (levels[highest] as number)) highest = at;
  }
  return best;
}

/** The stretches of a series without steps over which its level moved by significantly more than `least`. */
export function creepsOf(series: readonly number[], { noise, risk }: Evidence, least: number): Creep[] {
  const values = withoutStrays(series, noise);
  const span = Math.max(1, Math.min(REACH, Math.floor(values.length / 4)));
  const levels = values.slice(span - 1).map((_, at) => median(values.slice(at, at + span)));
  // Of the difference of two medians, each of which has π/2 times the variance of a mean.
  const variance = (Math.PI * noise ** 2) / span;
  const margin = marginOf({ value: variance, freedom: PRIOR_WEIGHT + values.length / 2 }, risk / 2);
  const within = (first: number, last: number): Creep[] => {
    const [start, end] = widestMove(levels, first, last);
    const [before, after] = [levels[start] as number, levels[end] as number];
    if (Math.abs(after - before) <= least + margin) return [];
    // Where the series is level, noise alone decides where its extreme lies.
    const isAt = (level: number, at: number): boolean => Math.abs((levels[at] as number) - level) < margin / 2;
    const from = levels.findLastIndex((_, at) => at < end && isAt(before, at));
    const to = levels.findIndex((_, at) => at > from && isAt(after, at)) + span - 1;
    const [stretch, ends] = [values.slice(from, to + 1), Math.min(span, ENDS)];
    const creep = { from, to, before: median(stretch.slice(0, ends)), after: median(stretch.slice(-ends)) };
    return [...within(first, start), creep, ...within(end, last)];
  };
  return within(0, levels.length - 1);
}
