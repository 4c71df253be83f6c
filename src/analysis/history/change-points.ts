import { mean, median, sum } from 'simple-statistics';
import { chanceOfJump } from './jump.js';

// E-divisive proposes change points, and Student's t weeds them out. All values are logarithms of times.

/** The stretch that is searched at once. In a longer one, a step and its undoing would cancel. */
const WINDOW = 24;
/** The points on either side that a step is judged by. Over more, drift would add up to a step. */
export const REACH = 10;
/** In standard deviations: how far a point must lie from both neighbours to be a stray, and a split to be proposed. */
const STRAY = 3;

export interface Evidence {
  /** The standard deviation of a point that is expected. */
  readonly noise: number;
  /** The chance of a false step that each point is allowed. */
  readonly risk: number;
}

export interface ChangePoint {
  /** The first point of the new level. */
  readonly at: number;
  readonly before: number;
  readonly after: number;
  /** The number of points on the shorter side. */
  readonly support: number;
}

export function withoutStrays(values: readonly number[], noise: number): number[] {
  return values.map((value, at) => {
    const [left = value, right = value] = [values[at - 1], values[at + 1]];
    const middle = median([left, value, right]);
    // Next to a step the neighbours disagree, and the nearer one is the point's own level.
    return Math.abs(value - middle) > STRAY * noise ? middle : value;
  });
}

/** Where the energy distance between the two sides is greatest. */
function bestSplit(values: readonly number[]): number {
  const distances = (value: number, from: number, to: number): number => {
    let total = 0;
    for (let at = from; at < to; at++) total += Math.abs(value - (values[at] as number));
    return total;
  };
  const { length } = values;
  let [left, across, right] = [0, 0, sum(values.map((value, at) => distances(value, 0, at)))];
  let best = { at: 1, energy: -Infinity };
  for (let at = 1; at < length; at++) {
    const moved = values[at - 1] as number;
    const [behind, ahead, rest] = [distances(moved, 0, at - 1), distances(moved, at, length), length - at];
    [left, across, right] = [left + behind, across + ahead - behind, right - ahead];
    const energy = ((at * rest) / length) * (across / (at * rest) - left / at ** 2 - right / rest ** 2);
    if (energy > best.energy) best = { at, energy };
  }
  return best.at;
}

function propose(values: readonly number[], offset: number, noise: number): number[] {
  if (values.length < 2) return [];
  const at = bestSplit(values);
  const [left, right] = [values.slice(0, at), values.slice(at)];
  if (Math.abs(mean(right) - mean(left)) < STRAY * noise * Math.sqrt(1 / left.length + 1 / right.length)) return [];
  return [...propose(left, offset, noise), offset + at, ...propose(right, offset + at, noise)];
}

/** The places where a series moved to another level and stayed there. */
export function changePoints(series: readonly number[], { noise, risk }: Evidence): ChangePoint[] {
  const values = withoutStrays(series, noise);
  const proposed = new Set<number>();
  for (let from = 0; from < values.length; from += WINDOW / 2) {
    for (const at of propose(values.slice(from, from + WINDOW), from, noise)) proposed.add(at);
  }
  const places = [...proposed].sort((a, b) => a - b);
  const sidesOf = (at: number, index: number): [number[], number[]] => [
    values.slice(Math.max(places[index - 1] ?? 0, at - REACH), at),
    values.slice(at, Math.min(places[index + 1] ?? Infinity, at + REACH)),
  ];
  const stretchesAround = (at: number): number[][] => {
    const [from, to] = [Math.max(0, at - 2 * REACH), at + 2 * REACH];
    const cuts = [from, ...places.filter((place) => place > from && place < to)];
    return cuts.map((cut, index) => values.slice(cut, cuts[index + 1] ?? to));
  };
  // The weakest goes first, since that gives its neighbours more points to be judged by.
  for (;;) {
    const chances = places.map((at, index) => chanceOfJump(...sidesOf(at, index), stretchesAround(at), noise));
    const weakest = Math.max(...chances);
    if (weakest <= risk) break;
    places.splice(chances.indexOf(weakest), 1);
  }
  return places.map((at, index) => {
    const [left, right] = sidesOf(at, index);
    return { at, before: median(left), after: median(right), support: Math.min(left.length, right.length) };
  });
}
