import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { stopFollowingOwners, suspect, withOwner } from './stray-errors.js';
import { timeLimit } from './time-limit.js';

/** As long as a worker gets to load its plugins, so that none that could run is refused. */
const LIMIT_SECS = 120;
const NOTE_AT_SHARE_OF_LIMIT = 1 / 12;
/** The wait for the timers that registering leaves behind. Those that fire later are late faults. */
const TIMER_SECS = 0.5;

const pendingTimers = (): number => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;

/** Runs one plugin's code, and turns the ways in which that could end or hang the whole process into its own fault. */
export class Container {
  /** Its first fault. */
  #fault: { readonly error: unknown } | undefined;
  #onFault: ((error: unknown) => void) | undefined;

  constructor(
    private readonly label: string,
    private readonly limitSecs = LIMIT_SECS,
  ) {}

  load<T>(work: () => Promise<T>): Promise<T> {
    return this.#run(work, 0);
  }

  register<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#run(work, TIMER_SECS);
  }

  throwIfFailed(): void {
    if (this.#fault) throw this.#fault.error;
  }

  /** For when all plugins have registered. The listener hears of a fault from after this one's turn, even a past one. */
  close(listener: (error: unknown) => void): void {
    stopFollowingOwners();
    if (this.#fault) listener(this.#fault.error);
    else this.#onFault = listener;
  }

  /** Rejects with the plugin's first fault, even one from what an earlier call left running. */
  async #run<T>(work: () => T | Promise<T>, timerSecs: number): Promise<T> {
    // Node says that it has nothing left to do only once, unless it has had more work since.
    await nextTurn();
    this.throwIfFailed();
    const timers = pendingTimers();
    suspect(this.#fail);
    try {
      const value = await this.#finish(work);
      // Node reports a promise that was left rejected before the next turn.
      await nextTurn();
      const end = performance.now() + timerSecs * 1000;
      while (!this.#fault && pendingTimers() > timers && performance.now() < end) await sleep(5);
      this.throwIfFailed();
      return value;
    } finally {
      suspect(undefined);
    }
  }

  async #finish<T>(work: () => T | Promise<T>): Promise<T> {
    const { label, limitSecs } = this;
    const stuck = (): void => this.#fail(new Error('It awaits something that never ends.'));
    const tooLong = (): Error =>
      new Error(
        `It did not finish within the limit of ${limitSecs} s. Anything costly belongs in a benchmark's run().`,
      );
    const note = (): void =>
      console.error(`Waiting for the plugin ${JSON.stringify(label)}, for up to ${limitSecs} s.`);
    const failure = new Promise<never>((_, reject) => (this.#onFault = reject));
    const alarms = [
      setTimeout(note, NOTE_AT_SHARE_OF_LIMIT * limitSecs * 1000).unref(),
      setTimeout(() => this.#fail(tooLong()), limitSecs * 1000).unref(),
    ];
    process.on('beforeExit', stuck);
    try {
      return await Promise.race([withOwner(this.#fail, async () => timeLimit(limitSecs, work, tooLong)), failure]);
    } finally {
      alarms.forEach(clearTimeout);
      process.off('beforeExit', stuck);
      this.#onFault = undefined;
    }
  }

  readonly #fail = (error: unknown): void => {
    if (this.#fault) return;
    this.#fault = { error };
    this.#onFault?.(error);
  };
}
