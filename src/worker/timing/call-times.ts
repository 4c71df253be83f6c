import { max, mean } from 'simple-statistics';
import { middleOf, ratioOf } from '../../protocol/ratios.js';

/** The time of a batch's calls, in nanoseconds. */
export interface CallTimes {
  readonly mean: number;
  /** The mean of the middle half. */
  readonly typical: number;
  readonly hasStray: boolean;
}
/** A call that takes this many times as long as a typical one. */
const STRAY = 1.5;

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
