import type { TimerInfo } from '../../protocol/machine.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { CacheFlush } from './cache-flush.js';
import { ShaderClock } from './shader-clock.js';
import { Timestamps } from './timestamps.js';

interface Timer {
  readonly info: TimerInfo;
  readonly timestamps?: Timestamps;
  readonly clock?: ShaderClock;
}

const ROUNDS = 8;
const BRACKETS_PER_ROUND = 4;
const MAX_SPINS = 2 ** 14;
const LONG_MS = 40;
const MAX_MISSES = 3;
const SLOW_WAIT_MS = 8;

/** Tries the device's timestamps. Without usable ones, calls are timed by the wall clock. */
export async function probeTimer(watch: DeviceWatch): Promise<Timer> {
  const wall = { ...wallClockStep(), ...(await slowWait(watch)) };
  const wallClock = (why: string): Timer => ({
    info: {
      kind: 'wall_clock',
      ...wall,
      note: `${why}, so times are the wall clock's and include submitting and waiting.`,
    },
  });
  if (!watch.device.features.has('timestamp-query')) return wallClock('This device has no timestamps');

  const timestamps = new Timestamps(watch);
  const [flush, clock] = [new CacheFlush(watch, 0), new ShaderClock(watch, timestamps, (wall.waitNs ?? 0) / 1e6)];
  try {
    for (const closeWithDispatch of [false, true]) {
      timestamps.closeWithDispatch = closeWithDispatch;
      if (!(await stampsShortWork(watch, timestamps, flush)) || !(await enclosesLongWork(clock, flush))) continue;
      const { stepNs, isRounded } = timestamps;
      const note = [
        closeWithDispatch && 'An empty pass gets no sound timestamp here, so each time includes one tiny dispatch.',
        isRounded &&
          `Timestamps are rounded to ${stepNs} ns here, so rows take more calls, and the GPU's clock is not checked.`,
      ]
        .filter(Boolean)
        .join(' ');
      return { info: { kind: 'timestamp', stepNs, ...wall, ...(note && { note }) }, timestamps, clock };
    }
  } finally {
    flush.destroy();
  }
  for (const tool of [timestamps, clock]) tool.destroy();
  return wallClock('The timestamps of this device are missing, or do not enclose the work between them');
}

/** It also shows their step. Rounded ones make most of these brackets read zero. */
async function stampsShortWork(watch: DeviceWatch, timestamps: Timestamps, flush: CacheFlush): Promise<boolean> {
  let stamped = 0;
  for (let round = 0; round < ROUNDS; round++) {
    for (let bracket = 0; bracket < BRACKETS_PER_ROUND; bracket++) {
      timestamps.bracket(flush, false, () => flush.record(watch.stream.encoder, false));
    }
    stamped += (await timestamps.collect()).filter((ns) => ns > 0).length;
  }
  return timestamps.isRounded || stamped >= 0.75 * ROUNDS * BRACKETS_PER_ROUND;
}

/**
 * Metal orders only passes that share a resource, and a runtime may hand out ticks in place of nanoseconds. So work on
 * an unrelated buffer grows until its stamps account for much of its wall time, or plainly never will.
 */
async function enclosesLongWork(clock: ShaderClock, flush: CacheFlush): Promise<boolean> {
  const time = async (spins: number): Promise<{ stampedMs: number; wallMs: number }> => {
    const start = performance.now();
    const stampedMs = (await clock.timeSpins(flush, spins)) / 1e6;
    return { stampedMs, wallMs: performance.now() - start };
  };
  for (let [spins, misses] = [2, 0]; spins <= MAX_SPINS && misses < MAX_MISSES;) {
    const idleMs = (await time(0)).wallMs;
    const { stampedMs, wallMs } = await time(spins);
    if (stampedMs > Math.max(1, wallMs / 3) && stampedMs < 2 * wallMs) return true;
    if (wallMs > Math.max(LONG_MS, 8 * idleMs)) misses++;
    else [spins, misses] = [2 * spins, 0];
  }
  return false;
}

/** A clock that gives the same time twice running is rounded, by as much as its smallest change. */
function wallClockStep(): Pick<TimerInfo, 'wallStepNs'> {
  let [stepMs, repeats] = [Infinity, 0];
  for (let [changes, last] = [0, performance.now()]; changes < 8;) {
    const now = performance.now();
    if (now === last) repeats++;
    else [stepMs, changes, last] = [Math.min(stepMs, now - last), changes + 1, now];
  }
  return repeats > 0 && stepMs > 0.002 ? { wallStepNs: Math.round(stepMs * 1e3) * 1e3 } : {};
}

/** Deno looks for finished work only every 10 ms. */
async function slowWait(watch: DeviceWatch): Promise<Pick<TimerInfo, 'waitNs'>> {
  let leastMs = Infinity;
  for (let round = 0; round < ROUNDS && leastMs > SLOW_WAIT_MS; round++) {
    const start = performance.now();
    watch.stream.encoder.beginComputePass().end();
    await watch.drain();
    leastMs = Math.min(leastMs, performance.now() - start);
  }
  return leastMs > SLOW_WAIT_MS ? { waitNs: Math.round(leastMs) * 1e6 } : {};
}
