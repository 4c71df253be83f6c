import type { CacheFlush } from './cache-flush.js';
import { type Clock, PROBES, type Reading } from './clock.js';
import { MAX_BRACKETS, type Timestamps } from './timestamps.js';
import type { Stream } from '../../api/stream.js';
import { escapedWork, type DeviceWatch } from './device-watch.js';

export interface Work {
  readonly mode: 'queued' | 'sync' | 'packed';
  readonly cold: boolean;
  readonly call: (stream: Stream) => unknown;
  readonly before?: (stream: Stream) => unknown;
}

const MAX_CALLS_PER_SUBMIT = 64;
// Windows resets a device that spends about two seconds in one submit.
const MAX_MS_PER_SUBMIT = 250;

export interface Tools {
  readonly watch: DeviceWatch;
  readonly flush: CacheFlush;
  readonly timestamps?: Timestamps;
  /** Absent where the clock is not guarded. */
  readonly clock?: Clock;
}

/** Runs batches of one benchmark's calls. Without timestamps it times them by the wall clock. */
export class BatchRunner {
  readonly timer: 'timestamp' | 'wall_clock';
  /** The clock as the last batch left it. A batch that is timed by the wall clock has no probes. */
  reading: Reading | undefined;
  readonly #timestamps: Timestamps | undefined;
  #callsPerSubmit = 1;
  /** What recording a call took the host in each of the last two batches. The very first also compiles. */
  #recordMs: [number, number] = [0, 0];
  #gpuMs = 0;

  constructor(
    private readonly tools: Tools,
    private readonly work: Work,
  ) {
    this.#timestamps = work.mode === 'sync' ? undefined : tools.timestamps;
    this.timer = this.#timestamps ? 'timestamp' : 'wall_clock';
  }

  /** The nanoseconds of each call. In the packed mode they are equal shares of the whole. */
  async run(calls: number): Promise<number[]> {
    const { watch } = this.tools;
    const { mode } = this.work;
    watch.stream.submit();
    this.#timestamps?.restart();
    watch.sealed = mode !== 'sync';
    try {
      const times = await (mode === 'packed' ? this.#packed(calls) : this.#separate(calls));
      if (!this.#timestamps) await watch.errors.check();
      if (watch.verdict) throw watch.verdict;
      return times;
    } finally {
      watch.sealed = false;
    }
  }

  async #separate(calls: number): Promise<number[]> {
    const { before, call } = this.work;
    const times: number[] = [];
    while (times.length < calls) {
      if (this.#timestamps) {
        times.push(...(await this.#queued(this.#timestamps, Math.min(MAX_BRACKETS, calls - times.length))));
      } else {
        await this.#invoke(before);
        times.push(await this.#byWallClock(() => this.#invoke(call)));
      }
    }
    return times;
  }

  async #queued(timestamps: Timestamps, calls: number): Promise<number[]> {
    const { before, call, cold } = this.work;
    const start = performance.now();
    const times = await this.#inSubmits(timestamps, calls, this.#callsPerSubmit, (count) => {
      for (let index = 0; index < count; index++) {
        this.#invoke(before);
        timestamps.bracket(this.tools.flush, cold, () => this.#invoke(call));
      }
    });
    const fit = Math.floor((MAX_MS_PER_SUBMIT * calls) / (performance.now() - start));
    this.#callsPerSubmit = Math.max(1, Math.min(MAX_CALLS_PER_SUBMIT, fit));
    this.#gpuMs = Math.min(...times) / 1e6;
    return times;
  }

  async #packed(calls: number): Promise<number[]> {
    const timestamps = this.#timestamps;
    const record = (): void => {
      for (let index = 0; index < calls; index++) this.#invoke(this.work.call);
    };
    const [total = 0] = timestamps
      ? await this.#inSubmits(timestamps, calls, calls, () => timestamps.bracket(this.tools.flush, false, record))
      : [await this.#byWallClock(record)];
    return Array<number>(calls).fill(total / calls);
  }

  /** Records the calls a submit at a time. The GPU spins for as long as it would wait, so that its clock stays up. */
  async #inSubmits(
    timestamps: Timestamps,
    calls: number,
    perSubmit: number,
    record: (count: number) => void,
  ): Promise<number[]> {
    const { watch, clock } = this.tools;
    let recordMs = 0;
    for (let done = 0; done < calls; done += perSubmit) {
      const count = Math.min(perSubmit, calls - done);
      const pendingMs = done === 0 ? 0 : perSubmit * this.#gpuMs;
      clock?.recordBusy(count * Math.min(...this.#recordMs) - pendingMs);
      watch.stream.submit();
      const start = performance.now();
      record(count);
      recordMs += performance.now() - start;
    }
    this.#recordMs = [this.#recordMs[1], recordMs / calls];
    clock?.recordProbes();
    const spans = await timestamps.collect();
    this.reading = clock && spans.splice(-PROBES);
    return spans;
  }

  async #byWallClock(record: () => unknown): Promise<number> {
    const { watch, flush } = this.tools;
    if (this.work.cold) flush.record(watch.stream.encoder, true);
    await watch.finish();
    const start = performance.now();
    await record();
    await watch.finish();
    return (performance.now() - start) * 1e6;
  }

  #invoke(callback: Work['before']): unknown {
    const { watch } = this.tools;
    const result = callback?.(watch.stream) as Partial<PromiseLike<unknown>> | undefined;
    if (watch.sealed && typeof result?.then === 'function') {
      // The row fails here, and what becomes of the promise no longer matters.
      result.then(undefined, () => {});
      watch.end(escapedWork('returned a promise'));
    }
    return result;
  }
}
