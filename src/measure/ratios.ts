import { max, mean, sampleVariance } from 'simple-statistics';

/** The logarithm of NEW's time over BASE's, and the variance of that figure. */
export interface Ratio {
  readonly log: number;
  readonly variance: number;
}

/** The time of a batch's calls, in nanoseconds. */
export interface CallTimes {
  readonly mean: number;
  /** The mean of the middle half. */
  readonly typical: number;
  readonly hasStray: boolean;
}

const TRIMMED_SHARE = 0.25;
/** A call that takes this many times as long as a typical one. */
const STRAY = 1.5;

function middleOf(values: readonly number[]): number[] {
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

export function callTimesOf(calls: readonly number[]): CallTimes {
  const typical = mean(middleOf(calls));
  return { mean: mean(calls as number[]), typical, hasStray: max(calls as number[]) > STRAY * typical };
}

/**
 * A call that another program interrupts has that program's turn in its time. So where both sides have stray calls, and
 * those blur the ratio by more than `error`, the typical call counts. Otherwise all do: a kernel may be slow now and then.
 */
export function figureToCompare(
  base: readonly CallTimes[],
  next: readonly CallTimes[],
  error: number,
): 'mean' | 'typical' {
  const meansOf = (batches: readonly CallTimes[]): number[] => batches.map((batch) => batch.mean);
  const bothStray = [base, next].every((batches) => batches.some(({ hasStray }) => hasStray));
  return bothStray && ratioOf(meansOf(base), meansOf(next)).variance > error ** 2 ? 'typical' : 'mean';
}
