/** The timers and the input and output that some of a row's code has started, directly or not. */
export interface Trace {
  run<T>(code: () => T): T;
  /** Whether any of them has yet to end. */
  readonly isBusy: boolean;
  /** Waits for one turn of the event loop, where that is quicker than the shortest timer. */
  nextTurn?(): Promise<void>;
  /** Whether the code that asks was started by it. */
  readonly isRunning: boolean;
}

/** Follows a row's code past its `await`s. Only some runtimes can. */
export interface Tracer {
  trace(rowId: string): Trace;
  /** Following slows promises down, so it rests during this work if it can. */
  resting<T>(work: () => Promise<T>): Promise<T>;
  close(): void;
}

export const blindTracer: Tracer = {
  trace: () => ({ run: (code) => code(), isBusy: false, isRunning: false }),
  resting: (work) => work(),
  close: () => {},
};
