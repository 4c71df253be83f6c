import { chunk, mean, sum } from 'simple-statistics';
import type { StreamCallback } from '../../api/state.js';
import { Caller } from './caller.js';
import { capturedMode } from './modes/captured.js';
import type { Mode, ModeSetUp, Tools } from './modes/mode.js';
import { packedMode } from './modes/packed.js';
import { queuedMode } from './modes/queued.js';
import { hostMode, timeByWallClock, wallClockMode } from './modes/wall-clock.js';
import type { Resolution } from './resolution.js';
import type { Reading } from './shader-clock.js';

/** What is timed, and how. */
export interface Work {
  readonly mode: 'queued' | 'sync' | 'packed' | 'captured';
  readonly cold: boolean;
  readonly call: StreamCallback;
  readonly before: readonly StreamCallback[];
  /** A call is so many uses of the callback, each after the hooks. Its time is their sum. */
  readonly parts?: number;
}

// The very first call may upload or compile what the later ones only use, so the second has a say too.
const RUNS_THAT_CHOOSE = 2;

function modeFor(name: Work['mode'], setUp: ModeSetUp): Mode {
  const { timestamps } = setUp.tools;
  if (name === 'packed') return packedMode(setUp, timestamps);
  if (name === 'sync' || !timestamps) return wallClockMode(setUp);
  return name === 'captured' ? capturedMode(setUp, timestamps) : queuedMode(setUp, timestamps);
}

/** Runs batches of one benchmark's calls under the guards, in the mode that suits them. */
export class BatchRunner {
  /** The shader clock as the last batch left it. */
  reading: Reading | undefined;
  readonly caller: Caller;
  /** By the wall clock, until the GPU was done. */
  firstCallNs: number | undefined;
  /** Set for calls that do no GPU work, which timestamps cannot see. */
  isOnHost = false;
  #runs = 0;
  readonly #modes: { readonly gpu: Mode; readonly host: Mode };

  constructor(
    private readonly tools: Tools,
    private readonly work: Work,
  ) {
    this.caller = new Caller(tools.watch, work, work.mode === 'sync' || work.mode === 'captured');
    const setUp = { tools, caller: this.caller, cold: work.cold };
    this.#modes = { gpu: modeFor(work.mode, setUp), host: hostMode(setUp) };
  }

  get hasWorked(): boolean {
    return this.caller.hasWorked;
  }

  get timer(): Mode['timer'] {
    return this.#mode.timer;
  }

  get rounding(): Resolution | undefined {
    const { rounding } = this.#mode;
    return rounding && this.#parts > 1 ? { ...rounding, spansPerCall: this.#parts } : rounding;
  }

  /** Whether the call itself may have put its output where a check needs no GPU to see it. */
  get givesToHost(): boolean {
    return this.caller.isAsync || !this.hasWorked;
  }

  get #parts(): number {
    return this.work.parts ?? 1;
  }

  get #mode(): Mode {
    return this.isOnHost ? this.#modes.host : this.#modes.gpu;
  }

  /** The nanoseconds of each call. It leaves the row sealed, so that work which comes late is still seen. */
  run(calls: number): Promise<number[]> {
    return this.#sealed(async () => {
      const spans: number[] = [];
      while (spans.length < calls * this.#parts) {
        const timed = await this.#mode.time(calls * this.#parts - spans.length);
        for (const ns of timed.times) spans.push(ns);
        this.reading = timed.reading;
      }
      const times = chunk(spans, this.#parts).map(sum);
      // A call that is rounded down to nothing must count, as those that are rounded up do.
      return this.rounding ? times.fill(mean(times)) : times;
    });
  }

  /** One call whose time is not the row's. */
  async runToCheck(): Promise<void> {
    if (this.firstCallNs !== undefined) return void (await this.run(1));
    const { guard, errors } = this.tools.watch;
    await this.#sealed(async () => {
      guard.mayUpload = true;
      const spans: number[] = [];
      while (spans.length < this.#parts) {
        await this.caller.runHooks();
        spans.push(await timeByWallClock(this.tools, false, () => this.caller.call()));
      }
      this.firstCallNs = sum(spans);
      await errors.check();
    }).finally(() => (guard.mayUpload = false));
  }

  async #sealed<T>(work: () => Promise<T>): Promise<T> {
    const { watch, timestamps } = this.tools;
    const isStamped = this.timer === 'timestamp';
    watch.stream.submit();
    if (isStamped) timestamps?.restart();
    watch.guard.seal = !this.caller.isAsync ? 'stream' : this.work.mode === 'captured' ? 'captured' : 'sync';
    this.reading = undefined;
    this.caller.startBatch();
    const value = await work();
    // Collecting timestamps checks for errors by itself.
    if (!isStamped) await watch.errors.check();
    watch.guard.scope.throwIfEnded();
    this.caller.endBatch();
    if (++this.#runs <= RUNS_THAT_CHOOSE) this.isOnHost = !this.hasWorked;
    return value;
  }
}
