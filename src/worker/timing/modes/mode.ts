import type { DeviceWatch } from '../../guards/device-watch.js';
import type { CacheFlush } from '../cache-flush.js';
import type { Caller } from '../caller.js';
import type { Resolution } from '../resolution.js';
import type { Reading, ShaderClock } from '../shader-clock.js';
import type { Timestamps } from '../timestamps.js';

export interface Tools {
  readonly watch: DeviceWatch;
  readonly flush: CacheFlush;
  readonly timestamps?: Timestamps;
  /** Absent where the shader clock cannot fall. */
  readonly clock?: ShaderClock;
  /** Where the wall clock rounds. */
  readonly wallStepNs?: number;
}

/** What every mode is given. */
export interface ModeSetUp {
  readonly tools: Tools;
  readonly caller: Caller;
  /** Whether the cache is flushed before each call. */
  readonly cold: boolean;
}

export interface TimedCalls {
  /** The nanoseconds of each call. */
  readonly times: number[];
  /** The shader clock as the calls left it. Only timestamps can read it. */
  readonly reading?: Reading;
}

/** One way to time a benchmark's calls. */
export interface Mode {
  readonly timer: 'timestamp' | 'wall_clock';
  /** Absent where the timer is exact. */
  readonly rounding: Resolution | undefined;
  /** Makes at least one of so many calls. It may stop early, where its timestamps run out. */
  time(calls: number): Promise<TimedCalls>;
}

export function equalShares(totalNs: number, calls: number): number[] {
  return Array<number>(calls).fill(totalNs / calls);
}
