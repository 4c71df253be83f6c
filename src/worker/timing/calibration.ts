import type { Settings } from '../../plan/settings.js';
import { type BatchSource, runBatch } from './batch-source.js';
import { leastBatchMs, ROUNDING_LIMITS } from './resolution.js';

const MAX_WARM_UP_BATCHES = 50;

/** Doubles the batch until it is long enough, and repeats it while it still gets faster. */
export async function calibrate(
  source: BatchSource,
  settings: Settings,
  fromCalls = 1,
): Promise<{ calls: number; ms: number }> {
  // The flush and the before-hook can cost far more than the call, and only the wall clock sees them.
  const longestWallMs = Math.max(250, 100 * settings.minGpuMsPerBatch);
  const warmUpEnd = source.now() + (settings.noiseTimeoutSecs * 1000) / 2;
  let calls = fromCalls;
  let previousMs = Infinity;
  for (let repeats = 0; ;) {
    const start = source.now();
    const { ms } = await runBatch(source, calls);
    source.report?.({ batches: 0, window: settings.batchWindowSize, callNs: (ms * 1e6) / calls, noisePercent: 0 });
    const [wallMs, rounding] = [source.now() - start, source.rounding?.()];
    const isCoarse = rounding && ms <= leastBatchMs(rounding) && wallMs < ROUNDING_LIMITS.batchMs;
    const mostCalls = isCoarse ? ROUNDING_LIMITS.calls : settings.maxCallsPerBatch;
    if (calls < mostCalls && (isCoarse || (ms <= settings.minGpuMsPerBatch && wallMs < longestWallMs))) {
      calls = Math.min(2 * calls, mostCalls);
      previousMs = Infinity;
      continue;
    }
    const isFaster = ms * (1 + settings.noiseTolerancePercent / 100) < previousMs;
    if (!isFaster || ++repeats === MAX_WARM_UP_BATCHES || source.now() > warmUpEnd) return { calls, ms };
    previousMs = ms;
  }
}
