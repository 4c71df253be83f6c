import { mean, sum } from 'simple-statistics';
import { PRIOR_WEIGHT } from '../compare/statistics.js';
import { pValueOf } from '../compare/t-test.js';

/** In standard errors: the slope from which a series counts as drifting. */
const SLOPING = 2.5;

/** Sums of squares and products of values and their places, each about the mean of its own stretch. */
function momentsOf(stretches: readonly number[][]): { xx: number; xy: number; yy: number } {
  let [xx, xy, yy] = [0, 0, 0];
  for (const values of stretches) {
    const [level, middle] = [sum(values) / values.length, (values.length - 1) / 2];
    values.forEach((value, at) => {
      xx += (at - middle) ** 2;
      xy += (at - middle) * (value - level);
      yy += (value - level) ** 2;
    });
  }
  return { xx, xy, yy };
}

/**
 * The chance that noise alone sets two sides so far apart, by Student's t. Where they slope, or the stretches
 * `around` them do, only the jump beyond that slope counts. The sides alone would not do: they were picked for looking flat.
 */
export function chanceOfJump(left: number[], right: number[], around: readonly number[][], noise: number): number {
  const [near, points] = [momentsOf([left, right]), left.length + right.length];
  const freedom = points - 2 + PRIOR_WEIGHT;
  const variance = (near.yy + PRIOR_WEIGHT * noise ** 2) / freedom;
  const [gap, weight] = [mean(right) - mean(left), 1 / left.length + 1 / right.length];
  const beyondSlopes = [near, momentsOf(around)]
    .filter(({ xx, xy }) => Math.abs(xy) > SLOPING * noise * Math.sqrt(xx))
    .map(({ xx, xy }) => Math.abs(gap - (xy / xx) * (points / 2)) / Math.sqrt(weight + (points / 2) ** 2 / xx));
  return pValueOf(Math.min(Math.abs(gap) / Math.sqrt(weight), ...beyondSlopes), { value: variance, freedom });
}
