// Student's t, for `compare`, `ab`, `tune` and a history. They differ only in where the variance comes from.
import jStat from 'jstat';
import { sampleVariance, sum } from 'simple-statistics';

/** A variance, and the degrees of freedom that it was estimated with. */
export interface Variance {
  readonly value: number;
  readonly freedom: number;
}

/** Of one sample. Fewer than two samples show none, and have no weight. */
export function varianceOf(samples: readonly number[]): Variance {
  if (samples.length < 2) return { value: 0, freedom: 0 };
  return { value: sampleVariance(samples as number[]), freedom: samples.length - 1 };
}

/** One estimate from several of the same variance. */
export function pool(...estimates: Variance[]): Variance {
  const freedom = sum(estimates.map((each) => each.freedom));
  return { value: freedom > 0 ? sum(estimates.map((each) => each.value * each.freedom)) / freedom : 0, freedom };
}

/** The variance of a sum of independent terms, by Welch and Satterthwaite. */
export function addVariances(terms: readonly Variance[]): Variance {
  const value = sum(terms.map((term) => term.value));
  const weight = sum(terms.map((term) => term.value ** 2 / term.freedom));
  return { value, freedom: weight > 0 ? value ** 2 / weight : sum(terms.map((term) => term.freedom)) };
}

export const scale = ({ value, freedom }: Variance, factor: number): Variance => ({ value: value * factor, freedom });

/** The distance that an estimate with this variance exceeds, to one side, with the chance `tail`. */
export function marginOf({ value, freedom }: Variance, tail: number): number {
  return jStat.studentt.inv(1 - tail, freedom) * Math.sqrt(value);
}

/** The chance that an estimate with this variance lies so far from the truth, to either side. */
export function pValueOf(distance: number, { value, freedom }: Variance): number {
  return 2 * jStat.studentt.cdf(-Math.abs(distance) / Math.sqrt(value), freedom);
}
