import type { Benchmark } from '../../api/benchmark.js';
import type { State } from '../../api/state.js';
import type { Trace } from '../guards/tracer.js';
import { Misuse } from './errors.js';
import type { RowScope } from './row-scope.js';
import type { RowState } from './row-state.js';

/** A benchmark's `run`, which stands still in `state.run` while its row is measured. What it throws goes to the scope. */
export class Coroutine {
  /** Resolves when it has reached `state.run`, or has ended without. */
  readonly paused: Promise<void>;
  /** What the benchmark was given. */
  readonly view: State;
  readonly #ended: Promise<void>;
  #resume: (() => void) | undefined;
  #isResumed = false;

  constructor(
    benchmark: Benchmark,
    state: RowState,
    scope: RowScope,
    private readonly trace: Trace,
  ) {
    let pause = (): void => {};
    this.paused = new Promise((resolve) => (pause = resolve));
    this.view = state.view(() => {
      const measured = new Promise<void>((resolve) => (this.#resume = resolve)).then(() => scope.throwIfEnded());
      measured.catch(() => {}); // Without an await, nobody else hears of a failure.
      pause();
      return measured;
    });
    const run = async (): Promise<void> => {
      await benchmark.run(this.view);
      if (scope.failure || this.#isResumed) return;
      throw new Misuse(
        state.declaration
          ? 'The benchmark returned before state.run() ended. Put "await" before it.'
          : 'The benchmark never called state.run(). End it with: await state.run(call).',
      );
    };
    this.#ended = trace
      .run(run)
      .catch((error: unknown) => scope.note(error))
      .then(() => ((state.hasReturned = true), pause()));
  }

  /** Lets `state.run` return, or throw the row's failure, and waits for the rest of the benchmark. */
  resume(): Promise<void> {
    this.#isResumed = true;
    this.trace.run(() => this.#resume?.());
    return this.#ended;
  }
}
