import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { stopFollowingOwners, withOwner } from './stray-errors.js';
import { timeLimit } from './time-limit.js';

interface Limits {
  /** For the work up to its first `await`. */
  readonly busySecs: number;
  /** For the rest. */
  readonly waitingSecs: number;
  /** For the timers that it leaves behind. Those that fire later are late faults. */
  readonly timerSecs: number;
}

const LOADING: Limits = { busySecs: 60, waitingSecs: 60, timerSecs: 0 };
const REGISTERING: Limits = { busySecs: 60, waitingSecs: 20, timerSecs: 0.5 };

const pendingTimers = (): number => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;

/** Runs one plugin's code, and turns the ways in which that could end or hang the whole process into its own fault. */
export class Container {
  /** Its first fault. */
  #fault: { readonly error: unknown } | undefined;
  #onFault: ((error: unknown) => void) | undefined;

  load<T>(work: () => Promise<T>): Promise<T> {
    return this.run(work, LOADING);
  }

  register<T>(work: () => T | Promise<T>): Promise<T> {
    return this.run(work, REGISTERING);
  }

  /** Rejects with the plugin's first fault, even one from what an earlier call left running. */
  async run<T>(work: () => T | Promise<T>, limits: Limits): Promise<T> {
    // Node says that it has nothing left to do only once, unless it has had more work since.
    await nextTurn();
    this.throwIfFailed();
    const stuck = (): void => this.#fail(new Error('It awaits something that never ends.'));
    const tooLong = (secs: number): Error =>
      new Error(`It did not finish within the limit of ${secs} s. Anything costly belongs in a benchmark's run().`);
    const failure = new Promise<never>((_, reject) => (this.#onFault = reject));
    const timers = pendingTimers();
    let deadline: NodeJS.Timeout | undefined;
    process.on('beforeExit', stuck);
    try {
      const started = withOwner(this.#fail, async () =>
        timeLimit(limits.busySecs, work, () => tooLong(limits.busySecs)),
      );
      deadline = setTimeout(() => this.#fail(tooLong(limits.waitingSecs)), limits.waitingSecs * 1000).unref();
      const value = await Promise.race([started, failure]);
      clearTimeout(deadline);
      // Node reports a promise that was left rejected before the next turn.
      await nextTurn();
      const end = performance.now() + limits.timerSecs * 1000;
      while (!this.#fault && pendingTimers() > timers && performance.now() < end) await sleep(5);
      this.throwIfFailed();
      return value;
    } finally {
      clearTimeout(deadline);
      process.off('beforeExit', stuck);
      this.#onFault = undefined;
    }
  }

  throwIfFailed(): void {
    if (this.#fault) throw this.#fault.error;
  }

  /** For when all plugins have registered. The listener hears of a fault after the last `run`, at once if there was one. */
  close(listener: (error: unknown) => void): void {
    stopFollowingOwners();
    if (this.#fault) listener(this.#fault.error);
    else this.#onFault = listener;
  }

  readonly #fail = (error: unknown): void => {
    if (this.#fault) return;
    this.#fault = { error };
    this.#onFault?.(error);
  };
}
