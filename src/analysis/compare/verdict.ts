import { geometricMean } from '../../base/geometric-mean.js';
import type { ComparedFigures, ComparedRow, Verdict } from '../../results/generated/comparison.js';
import { kernelChanges, workFigures } from './kernels.js';
import type { Pair } from './pair.js';
import { type Change, levelOf } from './statistics.js';

/** Changes in the time of a call that are smaller than this are the timer's, not the kernel's. */
export const FLOOR_NS = 500;

export interface Judged {
  readonly row: ComparedRow;
  /** The threshold, or the timer's floor where that is more. */
  readonly leastPercent: number;
}

export const percent = (logRatio: number): number => Math.expm1(Math.min(logRatio, 100)) * 100;

function comparedFigures(rows: Pair['base']): ComparedFigures {
  const throttled_runs = rows.filter((row) => row.throttled).length;
  return {
    time_ns: geometricMean(rows.map((row) => (row.items / row.items_per_second) * 1e9)),
    ns_per_item: Math.exp(levelOf(rows)) * 1e9,
    verified: rows.every((row) => row.verified),
    noise_timeout: rows.some((row) => row.noise_timeout),
    ...(throttled_runs > 0 && { throttled_runs }),
    timer: rows[0].timer,
    ...workFigures(rows),
  };
}

export function verdictOf({ difference, margin }: Change, leastPercent: number): Verdict {
  if (!margin) return 'unsure';
  const isLarge = (logRatio: number): boolean => Math.abs(percent(logRatio)) > leastPercent;
  if (isLarge(difference) && Math.abs(difference) > margin.joint) return difference > 0 ? 'slower' : 'faster';
  // `same` raises no alarm, so it needs no allowance for the number of rows.
  return isLarge(difference - margin.own) || isLarge(difference + margin.own) ? 'unsure' : 'same';
}

export function judge(pair: Pair, change: Change, thresholdPercent: number): Judged {
  const [base, next] = [comparedFigures(pair.base), comparedFigures(pair.next)];
  const { difference, margin } = change;
  const interval = margin && { low: percent(difference - margin.joint), high: percent(difference + margin.joint) };
  const floorPercent = (100 * FLOOR_NS) / (base.ns_per_item * Math.max(pair.base[0].items, pair.next[0].items));
  const leastPercent = Math.max(thresholdPercent, floorPercent);
  const row = {
    id: pair.next[0].id,
    base_id: pair.base[0].id,
    verdict: verdictOf(change, leastPercent),
    change_percent: percent(difference),
    ...(interval && { interval_percent: interval }),
    base,
    new: next,
  };
  return { row: { ...row, ...kernelChanges(pair, row) }, leastPercent };
}
