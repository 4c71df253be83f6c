import { mean, median, medianAbsoluteDeviation } from 'simple-statistics';
import type { Row } from '../../results/model.js';
import type { Pair } from './pair.js';
import { addVariances, marginOf, pool, scale, type Variance, varianceOf } from './t-test.js';

// Everything here is in logarithms of the time per item, so that a difference is a ratio.

export const CONFIDENCE = 0.95;

/** The standard deviation between runs that is allowed for where no repeats show it. */
export const ASSUMED_DRIFT = 0.004;
/** The weight, in degrees of freedom, of what is assumed or what the other rows say about a row's drift. */
export const PRIOR_WEIGHT = 10;
/** A batch this close to the median is never taken for a stray. */
const LEAST_STRAY = 0.01;

export interface Change {
  readonly difference: number;
  /** A side is a single run that ended noisy. Its batches do not show how far off its figure is. */
  readonly isNoisy?: boolean;
  /** Absent where the samples allow no interval. */
  readonly margin?: {
    /** Half the width of an interval that holds together with those of all other rows. */
    readonly joint: number;
    /** The one-sided margin of this row alone. */
    readonly own: number;
  };
}

const logTime = (row: Row): number => -Math.log(row.items_per_second);

/** The level of a row over its repeats. */
export const levelOf = (rows: readonly Row[]): number => mean(rows.map(logTime));

/** How far the figure of one run may be off, going by its own batches. */
function withinRun(row: Row): Variance | undefined {
  const logs = row.samples_ns.filter((sample) => sample > 0).map(Math.log);
  const count = logs.length;
  if (count < 2) {
    // AMD's primbench gives the last batch alone, so the noise of one batch is its error.
    const { batches } = row.calls;
    return count === 0 && batches > 1 ? { value: (row.noise_percent / 100) ** 2, freedom: batches - 1 } : undefined;
  }
  // A stray batch does not move the median, so it is pulled in before it can widen the interval.
  const middle = median(logs);
  const reach = Math.max(6 * medianAbsoluteDeviation(logs), LEAST_STRAY);
  const pulledIn = logs.map((value) => Math.min(Math.max(value, middle - reach), middle + reach));
  // The variance of a median is π/2 times that of a mean.
  return scale(varianceOf(pulledIn), Math.PI / 2 / count);
}

function withinSide(rows: readonly Row[]): Variance | undefined {
  const variances = rows.flatMap((row) => withinRun(row) ?? []);
  return variances.length > 0 ? scale(addVariances(variances), 1 / (variances.length * rows.length)) : undefined;
}

/** The variance between the repeats of a row, pooled over both sides. */
function betweenRuns({ base, next }: Pair): Variance {
  return pool(varianceOf(base.map(logTime)), varianceOf(next.map(logTime)));
}

/** The change in each pair, with margins from the error within its runs and the drift between them. */
export function changesOf(pairs: readonly Pair[]): Change[] {
  const tail = (1 - CONFIDENCE) / 2 / pairs.length;
  const repeated = pairs.map(betweenRuns).filter(({ freedom }) => freedom > 0);
  // The median of variances with few degrees of freedom lies below their mean, by the Wilson-Hilferty factor.
  const unbiased = repeated.map(({ value, freedom }) => value / (1 - 2 / (9 * freedom)) ** 3);
  const typical = unbiased.length > 0 ? median(unbiased) : 0;
  const prior = { value: Math.max(typical, ASSUMED_DRIFT ** 2), freedom: PRIOR_WEIGHT };
  return pairs.map((pair) => {
    const { base, next } = pair;
    const difference = levelOf(next) - levelOf(base);
    const between = betweenRuns(pair);
    const within = [withinSide(base), withinSide(next)].filter((variance) => variance !== undefined);
    if (between.freedom === 0 && within.length < 2) return { difference };
    if ([base, next].some((rows) => rows.length === 1 && rows[0].noise_timeout)) return { difference, isNoisy: true };
    const drift = scale(pool(prior, between), 1 / base.length + 1 / next.length);
    const variance = addVariances([drift, ...within]);
    return { difference, margin: { joint: marginOf(variance, tail), own: marginOf(variance, 1 - CONFIDENCE) } };
  });
}
