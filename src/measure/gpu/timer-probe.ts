import { CacheFlush } from './cache-flush.js';
import { Timestamps } from './timestamps.js';
import type { DeviceWatch } from './device-watch.js';

export interface TimerInfo {
  readonly kind: 'timestamp' | 'wall_clock';
  /** The greatest common divisor of the probe's durations. */
  readonly stepNs?: number;
  /** How the timer falls short, if it does. */
  readonly note?: string;
}

const PROBES = 32;
const COARSEST_STEP_NS = 10_000;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** Tries the device's timestamps. Without usable ones, calls are timed by the wall clock. */
export async function probeTimer(watch: DeviceWatch): Promise<{ info: TimerInfo; timestamps?: Timestamps }> {
  const wallClock = (why: string): { info: TimerInfo } => ({
    info: { kind: 'wall_clock', note: `${why}, so times are the wall clock's and include submitting and waiting.` },
  });
  if (!watch.device.features.has('timestamp-query')) return wallClock('This device has no timestamps');

  const timestamps = new Timestamps(watch);
  const flush = new CacheFlush(watch, 0);
  try {
    for (const closeWithDispatch of [false, true]) {
      timestamps.closeWithDispatch = closeWithDispatch;
      for (let probe = 0; probe < PROBES; probe++) {
        timestamps.bracket(flush, false, () => flush.record(watch.stream.encoder, false));
      }
      const durations = (await timestamps.collect()).filter((duration) => duration > 0);
      const stepNs = durations.reduce(gcd, 0);
      // Rounded stamps, such as Dawn's default steps of 65,536 ns, make most of these brackets read zero.
      const isCoarse = stepNs > COARSEST_STEP_NS && new Set(durations).size > 1;
      if (durations.length < PROBES * 0.75 || isCoarse || stepNs % 65_536 === 0) continue;
      const note = 'An empty pass gets no timestamp here, so each time includes one tiny dispatch.';
      return { info: { kind: 'timestamp', stepNs, ...(closeWithDispatch && { note }) }, timestamps };
    }
  } finally {
    flush.destroy();
  }
  timestamps.destroy();
  return wallClock('The timestamps of this device are missing or rounded');
}
