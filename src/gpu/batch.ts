import type { CacheFlush } from './cache-flush.js';
import { MAX_BRACKETS, type Timestamps } from './timestamps.js';
import type { Stream } from './types.js';
import { escapedWork, type Workspace } from './workspace.js';

export interface Work {
  readonly mode: 'queued' | 'sync' | 'packed';
  readonly cold: boolean;
  readonly call: (stream: Stream) => unknown;
  readonly before?: (stream: Stream) => unknown;
}

const MAX_CALLS_PER_SUBMIT = 64;
// Windows resets a device that spends about two seconds in one submit.
const MAX_MS_PER_SUBMIT = 250;

/** Runs batches of one benchmark's calls. Without timestamps it times them by the wall clock. */
export class BatchRunner {
  readonly timer: 'timestamp' | 'wall_clock';
  readonly #timestamps: Timestamps | undefined;
  #callsPerSubmit = 1;

  constructor(
    private readonly workspace: Workspace,
    private readonly flush: CacheFlush,
    timestamps: Timestamps | undefined,
    private readonly work: Work,
  ) {
    this.#timestamps = work.mode === 'sync' ? undefined : timestamps;
    this.timer = this.#timestamps ? 'timestamp' : 'wall_clock';
  }

  /** The nanoseconds of each call. In the packed mode they are equal shares of the whole. */
  async run(calls: number): Promise<number[]> {
    const { workspace, work } = this;
    workspace.stream.submit();
    this.#timestamps?.restart();
    workspace.sealed = work.mode !== 'sync';
    try {
      const times = await (work.mode === 'packed' ? this.#packed(calls) : this.#separate(calls));
      if (workspace.verdict) throw workspace.verdict;
      return times;
    } finally {
      workspace.sealed = false;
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
    if (!this.#timestamps) await this.workspace.errors.check();
    return times;
  }

  async #queued(timestamps: Timestamps, calls: number): Promise<number[]> {
    const { before, call, cold } = this.work;
    const start = performance.now();
    for (let index = 0; index < calls; index++) {
      if (index > 0 && index % this.#callsPerSubmit === 0) this.workspace.stream.submit();
      this.#invoke(before);
      timestamps.bracket(this.flush, cold, () => this.#invoke(call));
    }
    const times = await timestamps.collect();
    const fit = Math.floor((MAX_MS_PER_SUBMIT * calls) / (performance.now() - start));
    this.#callsPerSubmit = Math.max(1, Math.min(MAX_CALLS_PER_SUBMIT, fit));
    return times;
  }

  async #packed(calls: number): Promise<number[]> {
    const record = (): void => {
      for (let index = 0; index < calls; index++) this.#invoke(this.work.call);
    };
    this.#timestamps?.bracket(this.flush, false, record);
    const [total = 0] = this.#timestamps ? await this.#timestamps.collect() : [await this.#byWallClock(record)];
    await this.workspace.errors.check();
    return Array<number>(calls).fill(total / calls);
  }

  async #byWallClock(record: () => unknown): Promise<number> {
    const { workspace, work } = this;
    if (work.cold) this.flush.record(workspace.stream.encoder, true);
    await workspace.finish();
    const start = performance.now();
    await record();
    await workspace.finish();
    return (performance.now() - start) * 1e6;
  }

  #invoke(callback: Work['before']): unknown {
    const { workspace } = this;
    const result = callback?.(workspace.stream) as Partial<PromiseLike<unknown>> | undefined;
    if (workspace.sealed && typeof result?.then === 'function') {
      // The row fails here, and what becomes of the promise no longer matters.
      result.then(undefined, () => {});
      workspace.end(escapedWork('returned a promise'));
    }
    return result;
  }
}
