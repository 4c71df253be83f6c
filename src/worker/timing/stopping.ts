import { mean, median, sampleStandardDeviation } from 'simple-statistics';
import type { Settings } from '../../plan/settings.js';

/** How unsure a row still is, in percent, given the times of its batches. It ends once that is below the tolerance. */
type Rule = (times: readonly number[], window: number) => number;

const Z_95 = 1.96;

export const noiseOf: Rule = (times, window) => {
  const last = times.slice(-window);
  return last.length < 2 ? 0 : (100 * sampleStandardDeviation(last)) / mean(last);
};

/** How far the median's 95% confidence interval reaches. It comes from ranks, and so holds for any scatter. */
const medianDoubtOf: Rule = (times) => {
  const sorted = times.toSorted((a, b) => a - b);
  const outside = Math.floor((sorted.length - Z_95 * Math.sqrt(sorted.length) - 1) / 2);
  const [low, high, middle] = [sorted[outside], sorted[sorted.length - 1 - outside], median(sorted)];
  return low === undefined || high === undefined ? Infinity : (100 * Math.max(middle - low, high - middle)) / middle;
};

export const STOPPING_RULES: Readonly<Record<Settings['stop'], Rule>> = { noise: noiseOf, median: medianDoubtOf };
