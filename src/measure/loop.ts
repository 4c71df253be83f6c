import { mean, sampleStandardDeviation, sum } from 'simple-statistics';
import type { Settings } from '../plan/settings.js';

/** All that the measuring loop needs of a GPU. */
export interface Rig {
  /** Runs so many calls, and gives the nanoseconds of each. */
  batch(calls: number): Promise<number[]>;
  /** Wall time in milliseconds. */
  now(): number;
  /** Comes before each measured batch. */
  gate?(): Promise<void>;
  report?(progress: Progress): void;
}

export interface Progress {
  /** Batches measured so far; 0 while warming up. */
  readonly batches: number;
  readonly window: number;
  readonly callNs: number;
  readonly noisePercent: number;
}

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
}

const MAX_WARM_UP_BATCHES = 50;
const MAX_EMPTY_BATCHES = 10;

/** Calibrates the batch, warms up until times settle, and measures until the noise is low or time is out. */
export async function timeBatches(rig: Rig, settings: Settings): Promise<Timing> {
  const { calls, ms: calibrationMs } = await calibrate(rig, settings);
  const batches: Batch[] = [];
  const start = rig.now();
  let discarded = 0;
  let emptyInARow = 0;
  for (;;) {
    await rig.gate?.();
    const { ms, valid } = await runBatch(rig, calls);
    discarded += calls - valid.length;
    emptyInARow = valid.length === 0 ? emptyInARow + 1 : 0;
    if (emptyInARow === MAX_EMPTY_BATCHES) {
      throw new Error('The timer gave only times of zero or less. Use a larger --size, or --stream sync.');
    }
    if (valid.length === 0) continue;

    batches.push({ ms, callsNs: settings.outputBatches ? valid : [] });
    const window = settings.batchWindowSize;
    const noisePercent = noiseOf(batches.slice(-window).map((batch) => batch.ms));
    const wallSecs = (rig.now() - start) / 1000;
    rig.report?.({ batches: batches.length, window, callNs: (ms * 1e6) / calls, noisePercent });
    const isQuiet = noisePercent < settings.noiseTolerancePercent;
    if (batches.length >= window && (isQuiet ? wallSecs >= settings.minSecs : wallSecs > settings.noiseTimeoutSecs)) {
      return {
        callsPerBatch: calls,
        calibrationMs,
        batches,
        noisePercent,
        noiseTimeout: !isQuiet,
        wallSecs,
        discarded,
      };
    }
  }
}

function noiseOf(times: number[]): number {
  return times.length < 2 ? 0 : (100 * sampleStandardDeviation(times)) / mean(times);
}

/** A discarded call counts as the mean of the others. */
async function runBatch(rig: Rig, calls: number): Promise<{ ms: number; valid: number[] }> {
  const valid = (await rig.batch(calls)).filter((ns) => ns > 0);
  return { ms: valid.length === 0 ? 0 : (sum(valid) * (calls / valid.length)) / 1e6, valid };
}

/** Doubles the batch until it is long enough, and repeats it while it still gets faster. */
async function calibrate(rig: Rig, settings: Settings): Promise<{ calls: number; ms: number }> {
  // The flush and the before-hook can cost far more than the call, and only the wall clock sees them.
  const longestWallMs = Math.max(250, 100 * settings.minGpuMsPerBatch);
  const warmUpEnd = rig.now() + (settings.noiseTimeoutSecs * 1000) / 2;
  let calls = 1;
  let previousMs = Infinity;
  for (let repeats = 0; ;) {
    const start = rig.now();
    const { ms } = await runBatch(rig, calls);
    rig.report?.({ batches: 0, window: settings.batchWindowSize, callNs: (ms * 1e6) / calls, noisePercent: 0 });
    if (ms <= settings.minGpuMsPerBatch && calls < settings.maxCallsPerBatch && rig.now() - start < longestWallMs) {
      calls = Math.min(2 * calls, settings.maxCallsPerBatch);
      previousMs = Infinity;
      continue;
    }
    const isFaster = ms * (1 + settings.noiseTolerancePercent / 100) < previousMs;
    if (!isFaster || ++repeats === MAX_WARM_UP_BATCHES || rig.now() > warmUpEnd) return { calls, ms };
    previousMs = ms;
  }
}
