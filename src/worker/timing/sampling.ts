import { mean } from 'simple-statistics';
import type { Settings } from '../../plan/settings.js';
import { type BatchSource, MAX_EMPTY_BATCHES, NO_TIMES, runBatch } from './batch-source.js';
import { calibrate } from './calibration.js';
import { ROUNDING_GOAL_PERCENT, ROUNDING_LIMITS, roundingPercent } from './resolution.js';
import { noiseOf, STOPPING_RULES } from './stopping.js';

export interface Batch {
  readonly ms: number;
  /** Kept only under `outputBatches`. */
  readonly callsNs: readonly number[];
}

export interface Timing {
  readonly callsPerBatch: number;
  readonly calibrationMs: number;
  readonly batches: readonly Batch[];
  readonly noisePercent: number;
  readonly noiseTimeout: boolean;
  readonly wallSecs: number;
  /** Timings of zero or less, which some drivers give. */
  readonly discarded: number;
  readonly rounding?: { readonly stepNs: number; readonly percent: number };
}

/** Calibrates the batch, warms up until times settle, and measures until the noise is low or time is out. */
export async function sampleBatches(source: BatchSource, settings: Settings): Promise<Timing> {
  const { calls, ms: calibrationMs } = await calibrate(source, settings);
  const batches: Batch[] = [];
  const times: number[] = [];
  const start = source.now();
  let discarded = 0;
  let emptyInARow = 0;
  for (;;) {
    await source.gate?.();
    const { ms, valid } = await runBatch(source, calls);
    discarded += calls - valid.length;
    emptyInARow = valid.length === 0 ? emptyInARow + 1 : 0;
    if (emptyInARow === MAX_EMPTY_BATCHES) throw new Error(NO_TIMES);
    if (valid.length === 0) continue;

    batches.push({ ms, callsNs: settings.outputBatches ? valid : [] });
    const window = settings.batchWindowSize;
    times.push(ms);
    const noisePercent = noiseOf(times, window);
    const wallSecs = (source.now() - start) / 1000;
    source.report?.({ batches: batches.length, window, callNs: (ms * 1e6) / calls, noisePercent });
    const rounding = roundingOf(source, calls, times);
    // The scatter that rounding explains is not the kernel's.
    const explained = settings.stop === 'noise' ? (rounding?.batchPercent ?? 0) : 0;
    const isQuiet =
      STOPPING_RULES[settings.stop](times, window) < Math.hypot(settings.noiseTolerancePercent, explained);
    const isOver =
      batches.length >= window && (isQuiet ? wallSecs >= settings.minSecs : wallSecs > settings.noiseTimeoutSecs);
    if (!isOver) continue;

    const shortfall = (rounding?.percent ?? 0) / ROUNDING_GOAL_PERCENT;
    const patienceSecs = Math.max(settings.noiseTimeoutSecs, ROUNDING_LIMITS.secs);
    if (shortfall >= 1 && wallSecs * shortfall ** 2 < patienceSecs) continue;
    const noiseTimeout = !isQuiet || shortfall >= 1;
    return {
      callsPerBatch: calls,
      calibrationMs,
      batches,
      noisePercent,
      noiseTimeout,
      wallSecs,
      discarded,
      ...(rounding && { rounding: { stepNs: rounding.stepNs, percent: rounding.percent } }),
    };
  }
}

function roundingOf(
  source: BatchSource,
  calls: number,
  times: readonly number[],
): { stepNs: number; percent: number; batchPercent: number } | undefined {
  const rounding = source.rounding?.();
  if (!rounding) return undefined;
  const callNs = (mean(times) * 1e6) / calls;
  const percentAfter = (count: number): number => roundingPercent(rounding, callNs, calls, count);
  return { stepNs: rounding.stepNs, percent: percentAfter(times.length), batchPercent: percentAfter(1) };
}
