import { median } from 'simple-statistics';
import { ASSUMED_DRIFT } from '../compare/statistics.js';
import { FLOOR_NS, percent } from '../compare/verdict.js';
import { changePoints } from './change-points.js';
import { creepsOf } from './creep.js';
import type { Curve, Point } from './points.js';

/** With fewer points, a series' own moves say less of its noise than the other rows' do. */
const LEAST_FOR_OWN_NOISE = 10;

export interface Step {
  /** The last point of the old level, and the first of the new one. */
  readonly from: Point;
  readonly to: Point;
  readonly beforeNs: number;
  readonly afterNs: number;
  readonly changePercent: number;
  /** One side is a single commit, which may be a stray. */
  readonly isLone: boolean;
}

export interface Moves {
  readonly steps: readonly Step[];
  /** Gradual changes between the steps, which no one commit made. */
  readonly creeps: readonly Step[];
}

/** The standard deviation of each series, from the moves between neighbours less their `slopeOf`. Steps hardly touch it. */
function noisesOf(all: readonly number[][], slopeOf: (moves: number[]) => number): number[] {
  const own = all.map((values) => {
    // Over two or three commits, the moves of all rows may be one true step.
    if (values.length <= 3) return 0;
    const moves = values.slice(1).map((value, at) => value - (values[at] as number));
    const slope = slopeOf(moves);
    return median(moves.map((move) => Math.abs(move - slope))) / (0.6745 * Math.SQRT2);
  });
  const least = Math.max(ASSUMED_DRIFT, own.length > 0 ? median(own) : 0);
  return all.map(({ length }, at) => Math.max(least, length < LEAST_FOR_OWN_NOISE ? 0 : (own[at] as number)));
}

/** What moved in each curve of one line. `risk` is the chance of a false finding that each point is allowed. */
export function movesOf(curves: readonly Curve[], risk: number, thresholdPercent: number): Moves[] {
  const logs = curves.map(({ points }) => points.map(({ ns }) => Math.log(ns)));
  // A steady slope must not look like a row of steps, nor hide itself by counting as noise.
  const [stepNoises, creepNoises] = [noisesOf(logs, () => 0), noisesOf(logs, median)];
  const counts = ({ changePercent, beforeNs, afterNs }: Step): boolean =>
    Math.abs(changePercent) > thresholdPercent && Math.abs(afterNs - beforeNs) > FLOOR_NS;

  return curves.map(({ points }, row) => {
    const values = logs[row] as number[];
    const stepOf = (from: number, to: number, { before, after }: Record<'before' | 'after', number>): Step => ({
      from: points[from] as Point,
      to: points[to] as Point,
      beforeNs: Math.exp(before),
      afterNs: Math.exp(after),
      changePercent: percent(after - before),
      isLone: false,
    });
    const steps = changePoints(values, { noise: stepNoises[row] as number, risk })
      .map((found) => ({ ...stepOf(found.at - 1, found.at, found), isLone: found.support === 1 }))
      .filter(counts);
    const starts = [0, ...steps.map(({ to }) => points.indexOf(to))];
    const [evidence, least] = [{ noise: creepNoises[row] as number, risk }, Math.log1p(thresholdPercent / 100)];
    const creeps = starts.flatMap((start, at) =>
      creepsOf(values.slice(start, starts[at + 1]), evidence, least).map((found) =>
        stepOf(start + found.from, start + found.to, found),
      ),
    );
    return { steps, creeps: creeps.filter(counts) };
  });
}
