import { sum } from 'simple-statistics';
import type { Progress } from '../../protocol/measurer.js';
import type { Resolution } from './resolution.js';

/** All that the measuring loop needs of a GPU. */
export interface BatchSource {
  /** Runs so many calls, and gives the nanoseconds of each. */
  batch(calls: number): Promise<number[]>;
  /** Wall time in milliseconds. */
  now(): number;
  /** Comes before each measured batch. */
  gate?(): Promise<void>;
  report?(progress: Progress): void;
  /** Of the timer that the last batch had. */
  rounding?(): Resolution | undefined;
}
export const MAX_EMPTY_BATCHES = 10;
export const NO_TIMES = 'The timer gave only times of zero or less. Use a larger --size, or --stream sync.';

/** A discarded call counts as the mean of the others. */
export async function runBatch(source: BatchSource, calls: number): Promise<{ ms: number; valid: number[] }> {
  const valid = (await source.batch(calls)).filter((ns) => ns > 0);
  return { ms: valid.length === 0 ? 0 : (sum(valid) * (calls / valid.length)) / 1e6, valid };
}
