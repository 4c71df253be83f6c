import { median } from 'simple-statistics';
import type { StreamCallback } from '../../api/state.js';
import { record, runToEnd } from '../guards/callbacks.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import type { SubmitTimer } from './submit-timer.js';

/** Makes a benchmark's calls, and keeps the books on what they cost the host. Each method says whether there was GPU work. */
export class Caller {
  /** Whether a call of the last batch did GPU work. */
  hasWorked = false;
  /** Set while a call's own code may be running. */
  isInCall = false;
  #batch = { calls: 0, ms: 0 };
  readonly #batchesNs: number[] = [];

  constructor(
    private readonly watch: DeviceWatch,
    private readonly callbacks: { readonly call: StreamCallback; readonly before: readonly StreamCallback[] },
    /** Whether they may submit and wait. */
    readonly isAsync: boolean,
  ) {}

  /** The host's time in a call, without its waits for a GPU, as the median over the batches but the first. */
  get hostNs(): number {
    return median(this.#batchesNs.length > 1 ? this.#batchesNs.slice(1) : [this.#batchesNs[0] ?? 0]);
  }

  startBatch(): void {
    this.hasWorked = false;
    this.#batch = { calls: 0, ms: 0 };
  }

  endBatch(): void {
    this.#batchesNs.push(Math.max(0, (this.#batch.ms * 1e6) / this.#batch.calls));
  }

  recordHooks(): void {
    for (const hook of this.callbacks.before) record(this.watch, hook);
  }

  async runHooks(): Promise<boolean> {
    const run = this.isAsync ? runToEnd : record;
    let hasWorked = false;
    for (const hook of this.callbacks.before) hasWorked = (await run(this.watch, hook)) || hasWorked;
    return hasWorked;
  }

  record(): boolean {
    const start = this.#begin();
    try {
      return this.#note(record(this.watch, this.callbacks.call));
    } finally {
      this.#end(performance.now() - start);
    }
  }

  async call(submitTimer?: SubmitTimer): Promise<boolean> {
    if (!this.isAsync) return this.record();
    const { watch, callbacks } = this;
    const [waited, start] = [watch.waits.totalMs, this.#begin()];
    const running = runToEnd(watch, submitTimer ? submitTimer.around(callbacks.call) : callbacks.call);
    // A wait that it does not await is open while it computes.
    const leastMs = performance.now() - start;
    try {
      const hasWorked = await running;
      watch.guard.demandAllDone();
      return this.#note(hasWorked);
    } finally {
      this.#end(
        Math.max(leastMs, performance.now() - start - (watch.waits.totalMs - waited)) - (submitTimer?.overheadMs ?? 0),
      );
    }
  }

  #begin(): number {
    this.isInCall = true;
    return performance.now();
  }

  #end(ms: number): void {
    this.isInCall = false;
    this.#batch.calls++;
    this.#batch.ms += ms;
  }

  #note(hasWorked: boolean): boolean {
    this.hasWorked ||= hasWorked;
    return hasWorked;
  }
}
