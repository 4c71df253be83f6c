import { mean, sum } from 'simple-statistics';
import type { StreamCallback } from '../../api/state.js';
import type { Rounding } from '../rounding.js';
import type { CacheFlush } from './cache-flush.js';
import { Caller } from './caller.js';
import { Capture, MAX_SUBMITS_PER_CALL } from './capture.js';
import { type Clock, PROBES, type Reading } from './clock.js';
import type { DeviceWatch } from './device-watch.js';
import { MAX_BRACKETS, type Timestamps } from './timestamps.js';

/** What is timed, and how. */
export interface Work {
  readonly mode: 'queued' | 'sync' | 'packed' | 'captured';
  readonly cold: boolean;
  readonly call: StreamCallback;
  readonly before: readonly StreamCallback[];
}

const MAX_CALLS_PER_SUBMIT = 64;
// Windows resets a device that spends about two seconds in one submit.
const MAX_MS_PER_SUBMIT = 250;
// The very first call may upload or compile what the later ones only use, so the second has a say too.
const RUNS_THAT_CHOOSE = 2;
// A driver keeps the clock up for a GPU that is busy for over half of the time.
const SPIN_PER_WALL_TIME = 1.5;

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
  readonly caller: Caller;
  /** By the wall clock, until the GPU was done. */
  firstCallNs: number | undefined;
  /** Set for calls that do no GPU work, which timestamps cannot see. */
  isOnHost = false;
  #runs = 0;
  #callsPerSubmit = 1;
  /** What recording a call took the host in each of the last two batches. The very first also compiles. */
  #recordMs: [number, number] = [0, 0];
  #gpuMs = 0;
  /** Of a captured call. */
  #leastWallMs = Infinity;
  #spansPerCall = 1;

  constructor(
    private readonly tools: Tools,
    private readonly work: Work,
  ) {
    this.caller = new Caller(tools.watch, work, work.mode === 'sync' || work.mode === 'captured');
  }

  get hasWorked(): boolean {
    return this.caller.hasWorked;
  }

  get timer(): 'timestamp' | 'wall_clock' {
    return this.#timestamps ? 'timestamp' : 'wall_clock';
  }

  get rounding(): Rounding | undefined {
    const stepNs = this.#timestamps ? this.#timestamps.isRounded && this.#timestamps.stepNs : this.tools.wallStepNs;
    return stepNs
      ? { stepNs, spansPerCall: this.#spansPerCall, isOneSpan: this.work.mode === 'packed' && !this.isOnHost }
      : undefined;
  }

  /** Whether the call itself may have put its output where a check needs no GPU to see it. */
  get givesToHost(): boolean {
    return this.caller.isAsync || !this.hasWorked;
  }

  get #timestamps(): Timestamps | undefined {
    return this.work.mode === 'sync' || this.isOnHost ? undefined : this.tools.timestamps;
  }

  /**
   * The nanoseconds of each call. In the packed mode, on the host and where the timer rounds they are equal shares
   * of the whole. It leaves the row sealed, so that work which comes late is still seen.
   */
  run(calls: number): Promise<number[]> {
    if (this.isOnHost) return this.#sealed(() => this.#onHost(calls));
    return this.#sealed(() => (this.work.mode === 'packed' ? this.#packed(calls) : this.#separate(calls)));
  }

  /** One call whose time is not the row's. */
  async runToCheck(): Promise<void> {
    if (this.firstCallNs !== undefined) return void (await this.run(1));
    const { guard, errors } = this.tools.watch;
    await this.#sealed(async () => {
      guard.mayUpload = true;
      await this.caller.runHooks();
      this.firstCallNs = await this.#byWallClock(() => this.caller.call(), false);
      await errors.check();
    }).finally(() => (guard.mayUpload = false));
  }

  async #sealed<T>(work: () => Promise<T>): Promise<T> {
    const { watch } = this.tools;
    watch.stream.submit();
    this.#timestamps?.restart();
    watch.guard.seal = !this.caller.isAsync ? 'stream' : this.work.mode === 'captured' ? 'captured' : 'sync';
    this.reading = undefined;
    this.caller.startBatch();
    const value = await work();
    if (!this.#timestamps) await watch.errors.check();
    watch.guard.scope.throwIfEnded();
    this.caller.endBatch();
    if (++this.#runs <= RUNS_THAT_CHOOSE) this.isOnHost = !this.hasWorked;
    return value;
  }

  async #separate(calls: number): Promise<number[]> {
    const times: number[] = [];
    const [timestamps, { caller }] = [this.#timestamps, this];
    while (times.length < calls) {
      const left = Math.min(MAX_BRACKETS, calls - times.length);
      if (timestamps)
        times.push(...(await (caller.isAsync ? this.#captured(timestamps, left) : this.#queued(timestamps, left))));
      else {
        await caller.runHooks();
        times.push(await this.#byWallClock(() => caller.call()));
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
      if (await this.caller.runHooks()) await watch.drain();
      const start = performance.now();
      if (this.caller.isAsync ? await this.caller.call() : this.caller.record()) await watch.drain();
      totalMs += performance.now() - start;
    }
    return Array<number>(calls).fill((totalMs * 1e6) / calls);
  }

  async #queued(timestamps: Timestamps, calls: number): Promise<number[]> {
    const start = performance.now();
    const times = await this.#inSubmits(timestamps, calls, this.#callsPerSubmit, (count) => {
      for (let index = 0; index < count; index++) {
        this.caller.recordHooks();
        timestamps.bracket(this.tools.flush, this.work.cold, () => this.caller.record());
      }
    });
    const fit = Math.floor((MAX_MS_PER_SUBMIT * calls) / (performance.now() - start));
    this.#callsPerSubmit = Math.max(1, Math.min(MAX_CALLS_PER_SUBMIT, fit));
    this.#gpuMs = Math.min(...times) / 1e6;
    return times;
  }

  /** Makes as many of the calls as the timestamps are sure to hold. */
  async #captured(timestamps: Timestamps, calls: number): Promise<number[]> {
    const { watch, clock } = this.tools;
    const submits: number[] = [];
    while (submits.length < calls && timestamps.count / 2 < MAX_BRACKETS - MAX_SUBMITS_PER_CALL) {
      await this.caller.runHooks();
      // A call that waits also waits for this spin, so its length goes by the quickest call.
      if (this.#leastWallMs < Infinity) clock?.recordBusy(SPIN_PER_WALL_TIME * this.#leastWallMs);
      watch.stream.submit();
      const [capture, start] = [new Capture(this.tools, timestamps, this.work.cold), performance.now()];
      await this.caller.call(capture);
      this.#leastWallMs = Math.min(this.#leastWallMs, performance.now() - start);
      submits.push(capture.submits);
    }
    const spans = await this.#collect(timestamps);
    this.#spansPerCall = Math.max(1, mean(submits));
    return submits.map((count) => sum(spans.splice(0, count)));
  }

  async #packed(calls: number): Promise<number[]> {
    const timestamps = this.#timestamps;
    const recordAll = (): void => {
      for (let index = 0; index < calls; index++) this.caller.record();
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
    return this.#collect(timestamps);
  }

  async #collect(timestamps: Timestamps): Promise<number[]> {
    const { clock } = this.tools;
    if (clock?.canProbe) clock.recordProbes();
    clock?.recordBeforeWait();
    const spans = await timestamps.collect();
    if (clock?.canProbe) this.reading = spans.splice(-PROBES);
    return spans;
  }

  async #byWallClock(calls: () => unknown, cold = this.work.cold): Promise<number> {
    const { watch } = this.tools;
    if (cold) this.tools.flush.record(watch.stream.encoder, true);
    await watch.drain();
    const start = performance.now();
    await calls();
    await watch.drain();
    return (performance.now() - start) * 1e6;
  }
}
