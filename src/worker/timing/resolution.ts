/** A timer that rounds, as browsers' do. */
export interface Resolution {
  readonly stepNs: number;
  /** Whether a batch is timed as a whole. If not, each of its calls is, and is rounded by itself. */
  readonly isOneSpan: boolean;
  /** A captured call has one for each submit. */
  readonly spansPerCall?: number;
}

export const ROUNDING_GOAL_PERCENT = 0.5;
/** How much more a median scatters than a mean. */
const MEDIAN_FACTOR = 1.25;
const LEAST_SCATTER = 0.25;

/** The shortest batch of which one step is less than the goal. */
export function leastBatchMs({ stepNs }: Resolution): number {
  return (stepNs * 100) / ROUNDING_GOAL_PERCENT / 1e6;
}

/**
 * What rounding adds to a row's time, in percent. For whole batches that is a bound. Single calls start anywhere
 * between two steps, so theirs averages out, and this is the standard error that is left.
 */
export function roundingPercent(rounding: Resolution, callNs: number, calls: number, batches: number): number {
  const { stepNs, isOneSpan, spansPerCall = 1 } = rounding;
  const steps = callNs / spansPerCall / stepNs;
  if (isOneSpan) return 100 / (steps * calls);
  // A call reads one step more with the chance of its fraction. Real calls vary, and so never sit on a step.
  const scatter = Math.max(Math.sqrt((steps % 1) * (1 - (steps % 1))), steps > 0.5 ? LEAST_SCATTER : 0);
  return (100 * MEDIAN_FACTOR * scatter) / (steps * Math.sqrt(spansPerCall * calls * batches));
}

/** Even under `--quick`, averaging out a timer's rounding may take this long, with batches of up to so much wall time. */
export const ROUNDING_LIMITS = { secs: 10, batchMs: 1000, calls: 65_536 };
