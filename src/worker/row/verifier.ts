import { witness } from '../../api/witness.js';
import { messageOf } from '../../base/errors.js';
import { sleep } from '../../base/sleep.js';
import { isUncalled, runToEnd } from '../guards/callbacks.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import type { Trace } from '../guards/tracer.js';
import type { BatchRunner } from '../timing/batch-runner.js';
import { CheckFailure, Skip, Unproven } from './errors.js';
import type { Declaration } from './row-state.js';

const CALL_LEFTOVERS_MS = 1000;
const CHECK_LEFTOVERS_MS = 10_000;
const QUICK_TURNS = 4;

const DOUBTS = {
  noReset: 'has a check without a reset, which a call that does nothing may pass. Use state.test(check, { reset }).',
  blind: 'has a check that neither read from a GPU nor called assertEqual. Make sure that it looks at the output.',
  empty: 'has a check that compared no values, so its row is unverified. Compare the whole output, and its count.',
  unfinished:
    `has a check that was still at work ${CHECK_LEFTOVERS_MS / 1000} s after it returned, so its row is unverified. ` +
    'Await all that it starts, and clear its timers.',
};

/** Checks a row's output: all resets, one call, all checks. It waits for what they leave running. */
export class Verifier {
  /** False once a check has passed that proved nothing. */
  isConvinced = true;
  #waitsForCheck = true;

  constructor(
    private readonly watch: DeviceWatch,
    private readonly runner: BatchRunner,
    private readonly hooks: Pick<Declaration, 'resets' | 'checks'>,
    private readonly startTrace: () => Trace,
  ) {}

  /** Without checks there is still the call, which pays for compiling and shows work that comes late. */
  async run(subject: string): Promise<void> {
    const { watch, hooks } = this;
    watch.guard.seal = undefined;
    for (const reset of hooks.resets) await this.startTrace().run(() => runToEnd(watch, reset));

    const call = this.startTrace();
    await call.run(() => this.runner.runToCheck());
    if (!watch.guard.straggler && !(await this.#outlast(call, CALL_LEFTOVERS_MS))) watch.guard.straggler = call;
    watch.guard.seal = undefined;
    if (hooks.checks.length > 0) await this.#check(subject);
  }

  async #check(subject: string): Promise<void> {
    const { watch, hooks } = this;
    const trace = this.startTrace();
    const before = { ...witness, waits: watch.waits.begun };
    try {
      for (const check of hooks.checks) refuseResult(await trace.run(check));
    } catch (error) {
      if (error instanceof Unproven) {
        this.isConvinced = false;
        return void witness.doubts.add(error.message);
      }
      throw error instanceof Skip ? error : new CheckFailure(`${subject}: ${messageOf(error)}`);
    } finally {
      // A check whose own work was rejected proves nothing, and the rejection is the better explanation.
      watch.stream.submit();
      await watch.errors.check();
    }
    const hasEnded = await this.#outlast(trace, this.#waitsForCheck ? CHECK_LEFTOVERS_MS : 0);
    this.#waitsForCheck = hasEnded;

    const hasCompared = witness.valuesCompared > before.valuesCompared;
    const hasTried = witness.comparisons > before.comparisons;
    const hasRead = watch.waits.begun > before.waits || this.runner.givesToHost;
    if (hooks.resets.length === 0) witness.doubts.add(DOUBTS.noReset);
    if (hasCompared) return;
    if (hasTried || !hasEnded) {
      this.isConvinced = false;
      witness.doubts.add(hasEnded ? DOUBTS.empty : DOUBTS.unfinished);
    } else if (!hasRead) witness.doubts.add(DOUBTS.blind);
  }

  /** Says whether all that the code started has ended in time. */
  async #outlast(trace: Trace, ms: number): Promise<boolean> {
    const { guard, waits } = this.watch;
    // What Dawn has left in the event loop after a wait ends within a few turns.
    for (let turn = 0; turn < QUICK_TURNS && trace.isBusy; turn++) await trace.nextTurn?.();
    for (const end = performance.now() + ms; trace.isBusy || waits.open > 0; await sleep(1)) {
      guard.scope.throwIfEnded();
      if (performance.now() > end) return false;
    }
    guard.scope.throwIfEnded();
    return true;
  }
}

function refuseResult(result: unknown): void {
  if (result === false) throw new Error('it returned false');
  if (result instanceof Error) throw result;
  if (isUncalled(result)) throw new Error('it returned a function, which nothing calls. Call it: () => check().');
}
