import { mean, sampleVariance } from 'simple-statistics';

/** The logarithm of NEW's time over BASE's, and the variance of that figure. */
export interface Ratio {
  readonly log: number;
  readonly variance: number;
}

const TRIMMED_SHARE = 0.25;

export function middleOf(values: readonly number[]): number[] {
  const trimmed = Math.floor(TRIMMED_SHARE * values.length);
  return values.toSorted((a, b) => a - b).slice(trimmed, values.length - trimmed);
}

/**
 * From batches that were taken in turns, so that the two at each index are neighbours in time. It is the mean of the
 * middle half of their ratios: a drift cancels in each ratio, and a step or a stray batch spoils only one.
 */
export function ratioOf(base: readonly number[], next: readonly number[]): Ratio {
  const logs = next.map((time, at) => Math.log(time / (base[at] as number)));
  const middle = middleOf(logs);
  const pulledIn = logs.map((log) => Math.min(Math.max(log, middle[0] as number), middle.at(-1) as number));
  // Yuen's variance of a trimmed mean.
  const variance = (sampleVariance(pulledIn) * (logs.length - 1)) / (middle.length * (middle.length - 1));
  return { log: mean(middle), variance };
}
