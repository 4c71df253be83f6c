import { mean, sum } from 'simple-statistics';
import type { Settings } from '../plan/settings.js';
import { leastBatchMs, type Rounding, ROUNDING_GOAL_PERCENT, roundingPercent } from './rounding.js';
import { noiseOf, STOPPING_RULES } from './stopping.js';

/** All that the measuring loop needs of a GPU. */
export interface Rig {
  /** Runs so many calls, and gives the nanoseconds of each. */
  batch(calls: number): Promise<number[]>;
  /** Wall time in milliseconds. */
  now(): number;
  /** Comes before each measured batch. */
  gate?(): Promise<void>;
  report?(progress: Progress): void;
  /** Of the timer that the last batch had. */
  rounding?(): Rounding | undefined;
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
  readonly rounding?: { readonly stepNs: number; readonly percent: number };
}

const MAX_WARM_UP_BATCHES = 50;
export const MAX_EMPTY_BATCHES = 10;
export const NO_TIMES = 'The timer gave only times of zero or less. Use a larger --size, or --stream sync.';
/** Even under `--quick`, averaging out a timer's rounding may take this long, with batches of up to so much wall time. */
const ROUNDING_LIMITS = { secs: 10, batchMs: 1000, calls: 65_536 };

/** Calibrates the batch, warms up until times settle, and measures until the noise is low or time is out. */
export async function timeBatches(rig: Rig, settings: Settings): Promise<Timing> {
  const { calls, ms: calibrationMs } = await calibrate(rig, settings);
  const batches: Batch[] = [];
  const times: number[] = [];
  const start = rig.now();
  let discarded = 0;
  let emptyInARow = 0;
  for (;;) {
    await rig.gate?.();
    const { ms, valid } = await runBatch(rig, calls);
    discarded += calls - valid.length;
    emptyInARow = valid.length === 0 ? emptyInARow + 1 : 0;
    if (emptyInARow === MAX_EMPTY_BATCHES) throw new Error(NO_TIMES);
    if (valid.length === 0) continue;

    batches.push({ ms, callsNs: settings.outputBatches ? valid : [] });
    const window = settings.batchWindowSize;
    times.push(ms);
    const noisePercent = noiseOf(times, window);
    const wallSecs = (rig.now() - start) / 1000;
    rig.report?.({ batches: batches.length, window, callNs: (ms * 1e6) / calls, noisePercent });
    const rounding = roundingOf(rig, calls, times);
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
      ...{ callsPerBatch: calls, calibrationMs, batches, noisePercent, noiseTimeout, wallSecs, discarded },
      ...(rounding && { rounding: { stepNs: rounding.stepNs, percent: rounding.percent } }),
    };
  }
}

function roundingOf(
  rig: Rig,
  calls: number,
  times: readonly number[],
): { stepNs: number; percent: number; batchPercent: number } | undefined {
  const rounding = rig.rounding?.();
  if (!rounding) return undefined;
  const callNs = (mean(times) * 1e6) / calls;
  const percentAfter = (count: number): number => roundingPercent(rounding, callNs, calls, count);
  return { stepNs: rounding.stepNs, percent: percentAfter(times.length), batchPercent: percentAfter(1) };
}

/** A discarded call counts as the mean of the others. */
export async function runBatch(rig: Rig, calls: number): Promise<{ ms: number; valid: number[] }> {
  const valid = (await rig.batch(calls)).filter((ns) => ns > 0);
  return { ms: valid.length === 0 ? 0 : (sum(valid) * (calls / valid.length)) / 1e6, valid };
}

/** Doubles the batch until it is long enough, and repeats it while it still gets faster. */
export async function calibrate(rig: Rig, settings: Settings, fromCalls = 1): Promise<{ calls: number; ms: number }> {
  // The flush and the before-hook can cost far more than the call, and only the wall clock sees them.
  const longestWallMs = Math.max(250, 100 * settings.minGpuMsPerBatch);
  const warmUpEnd = rig.now() + (settings.noiseTimeoutSecs * 1000) / 2;
  let calls = fromCalls;
  let previousMs = Infinity;
  for (let repeats = 0; ;) {
    const start = rig.now();
    const { ms } = await runBatch(rig, calls);
    rig.report?.({ batches: 0, window: settings.batchWindowSize, callNs: (ms * 1e6) / calls, noisePercent: 0 });
    const [wallMs, rounding] = [rig.now() - start, rig.rounding?.()];
    const isCoarse = rounding && ms <= leastBatchMs(rounding) && wallMs < ROUNDING_LIMITS.batchMs;
    const mostCalls = isCoarse ? ROUNDING_LIMITS.calls : settings.maxCallsPerBatch;
    if (calls < mostCalls && (isCoarse || (ms <= settings.minGpuMsPerBatch && wallMs < longestWallMs))) {
      calls = Math.min(2 * calls, mostCalls);
      previousMs = Infinity;
      continue;
    }
    const isFaster = ms * (1 + settings.noiseTolerancePercent / 100) < previousMs;
    if (!isFaster || ++repeats === MAX_WARM_UP_BATCHES || rig.now() > warmUpEnd) return { calls, ms };
    previousMs = ms;
  }
}
