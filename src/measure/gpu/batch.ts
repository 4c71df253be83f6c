import { mean } from 'simple-statistics';
import type { StreamCallback } from '../../api/state.js';
import type { Rounding } from '../rounding.js';
import type { CacheFlush } from './cache-flush.js';
import { record, runToEnd } from './callbacks.js';
import { type Clock, PROBES, type Reading } from './clock.js';
import type { DeviceWatch } from './device-watch.js';
import { MAX_BRACKETS, type Timestamps } from './timestamps.js';

/** What is timed, and how. */
export interface Work {
  readonly mode: 'queued' | 'sync' | 'packed';
  readonly cold: boolean;
  readonly call: StreamCallback;
  readonly before: readonly StreamCallback[];
}

const MAX_CALLS_PER_SUBMIT = 64;
// Windows resets a device that spends about two seconds in one submit.
const MAX_MS_PER_SUBMIT = 250;
// The very first call may upload or compile what the later ones only use, so the second has a say too.
const RUNS_THAT_CHOOSE = 2;

export interface Tools {
  readonly watch: DeviceWatch;
  readonly flush: CacheFlush;
  readonly timestamps?: Timestamps;
  /** Absent where the shader clock cannot fall. */
  readonly clock?: Clock;
  /** Where the wall clock rounds. */
  readonly wallStepNs?: number;
}

/** Runs batches of one benchmark's calls. Without timestamps it times them by the wall clock. */
export class BatchRunner {
  /** The clock as the last batch left it. A batch that is timed by the wall clock has no probes. */
  reading: Reading | undefined;
  /** Whether a call of the last batch did GPU work. */
  hasWorked = false;
  /** Set for calls that do no GPU work, which timestamps cannot see. */
  isOnHost = false;
  #runs = 0;
  #callsPerSubmit = 1;
  /** What recording a call took the host in each of the last two batches. The very first also compiles. */
  #recordMs: [number, number] = [0, 0];
  #gpuMs = 0;

  constructor(
    private readonly tools: Tools,
    private readonly work: Work,
  ) {}

  get timer(): 'timestamp' | 'wall_clock' {
    return this.#timestamps ? 'timestamp' : 'wall_clock';
  }

  get rounding(): Rounding | undefined {
    const stepNs = this.#timestamps ? this.#timestamps.isRounded && this.#timestamps.stepNs : this.tools.wallStepNs;
    return stepNs ? { stepNs, isOneSpan: this.work.mode === 'packed' && !this.isOnHost } : undefined;
  }

  /** Whether the call itself may have put its output where a check needs no GPU to see it. */
  get givesToHost(): boolean {
    return this.work.mode === 'sync' || !this.hasWorked;
  }

  get #timestamps(): Timestamps | undefined {
    return this.work.mode === 'sync' || this.isOnHost ? undefined : this.tools.timestamps;
  }

  /**
   * The nanoseconds of each call. In the packed mode, on the host and where the timer rounds they are equal shares
   * of the whole. It leaves the row sealed, so that work which comes late is still seen.
   */
  async run(calls: number): Promise<number[]> {
    const { watch } = this.tools;
    const { mode } = this.work;
    watch.stream.submit();
    this.#timestamps?.restart();
    watch.guard.seal = mode === 'sync' ? 'sync' : 'stream';
    [this.hasWorked, this.reading] = [false, undefined];
    const times = await (this.isOnHost
      ? this.#onHost(calls)
      : mode === 'packed'
        ? this.#packed(calls)
        : this.#separate(calls));
    if (!this.#timestamps) await watch.errors.check();
    watch.guard.scope.throwIfEnded();
    if (++this.#runs <= RUNS_THAT_CHOOSE) this.isOnHost = !this.hasWorked;
    return times;
  }

  async #separate(calls: number): Promise<number[]> {
    const times: number[] = [];
    while (times.length < calls) {
      if (this.#timestamps) {
        times.push(...(await this.#queued(this.#timestamps, Math.min(MAX_BRACKETS, calls - times.length))));
      } else {
        await this.#runHooks();
        times.push(await this.#byWallClock(() => this.#call()));
      }
    }
    // A call that is rounded down to nothing must count, as those that are rounded up do.
    return this.rounding ? times.fill(mean(times)) : times;
  }

  /** Nothing waits for the GPU unless it was given work after all. One call may be below the clock's resolution. */
  async #onHost(calls: number): Promise<number[]> {
    const { watch } = this.tools;
    let totalMs = 0;
    for (let index = 0; index < calls; index++) {
      if (await this.#runHooks()) await watch.drain();
      const start = performance.now();
      if (this.work.mode === 'sync' ? await this.#call() : this.#record()) await watch.drain();
      totalMs += performance.now() - start;
    }
    return Array<number>(calls).fill((totalMs * 1e6) / calls);
  }

  async #queued(timestamps: Timestamps, calls: number): Promise<number[]> {
    const { before, cold } = this.work;
    const start = performance.now();
    const times = await this.#inSubmits(timestamps, calls, this.#callsPerSubmit, (count) => {
      for (let index = 0; index < count; index++) {
        for (const hook of before) record(this.tools.watch, hook);
        timestamps.bracket(this.tools.flush, cold, () => this.#record());
      }
    });
    const fit = Math.floor((MAX_MS_PER_SUBMIT * calls) / (performance.now() - start));
    this.#callsPerSubmit = Math.max(1, Math.min(MAX_CALLS_PER_SUBMIT, fit));
    this.#gpuMs = Math.min(...times) / 1e6;
    return times;
  }

  async #packed(calls: number): Promise<number[]> {
    const timestamps = this.#timestamps;
    const recordAll = (): void => {
      for (let index = 0; index < calls; index++) this.#record();
    };
    const [total = 0] = timestamps
      ? await this.#inSubmits(timestamps, calls, calls, () => timestamps.bracket(this.tools.flush, false, recordAll))
      : [await this.#byWallClock(recordAll)];
    return Array<number>(calls).fill(total / calls);
  }

  /** Records the calls a submit at a time. The GPU spins for as long as it would wait, so that its clock stays up. */
  async #inSubmits(
    timestamps: Timestamps,
    calls: number,
    perSubmit: number,
    recordCalls: (count: number) => void,
  ): Promise<number[]> {
    const { watch, clock } = this.tools;
    let recordMs = 0;
    for (let done = 0; done < calls; done += perSubmit) {
      const count = Math.min(perSubmit, calls - done);
      const pendingMs = done === 0 ? 0 : perSubmit * this.#gpuMs;
      clock?.recordBusy(count * Math.min(...this.#recordMs) - pendingMs);
      watch.stream.submit();
      const start = performance.now();
      recordCalls(count);
      recordMs += performance.now() - start;
    }
    this.#recordMs = [this.#recordMs[1], recordMs / calls];
    if (clock?.canProbe) clock.recordProbes();
    const spans = await timestamps.collect();
    if (clock?.canProbe) this.reading = spans.splice(-PROBES);
    return spans;
  }

  async #byWallClock(calls: () => unknown): Promise<number> {
    const { watch, flush } = this.tools;
    if (this.work.cold) flush.record(watch.stream.encoder, true);
    await watch.drain();
    const start = performance.now();
    await calls();
    await watch.drain();
    return (performance.now() - start) * 1e6;
  }

  /** These three say whether there was GPU work. */
  async #runHooks(): Promise<boolean> {
    const run = this.work.mode === 'sync' ? runToEnd : record;
    let hasWorked = false;
    for (const hook of this.work.before) hasWorked = (await run(this.tools.watch, hook)) || hasWorked;
    return hasWorked;
  }

  async #call(): Promise<boolean> {
    if (this.work.mode !== 'sync') return this.#record();
    const { watch } = this.tools;
    const hasWorked = await runToEnd(watch, this.work.call);
    watch.guard.demandAllDone();
    this.hasWorked ||= hasWorked;
    return hasWorked;
  }

  #record(): boolean {
    const hasWorked = record(this.tools.watch, this.work.call);
    this.hasWorked ||= hasWorked;
    return hasWorked;
  }
}
