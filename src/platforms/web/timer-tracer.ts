import type { Trace, Tracer } from '../../worker/guards/tracer.js';

type Start = (callback: (...args: unknown[]) => void, ms?: number, ...args: unknown[]) => number;

/**
 * A page cannot follow code past an `await`. But a worker has one row at a time, so a timer is put down to the trace
 * that ran last.
 */
export function startTimerTracer(): Tracer {
  const pending = new Map<number, Trace | undefined>();
  const { setTimeout, setInterval, clearTimeout, clearInterval } = globalThis;
  let latest: Trace | undefined;

  const traced =
    (start: Start, repeats: boolean): Start =>
    (callback, ms, ...args) => {
      const id = start(() => (repeats || pending.delete(id), callback(...args)), ms);
      pending.set(id, latest);
      return id;
    };
  const clear = (id: number): void => (pending.delete(id), clearTimeout(id));
  Object.assign(globalThis, {
    setTimeout: traced(setTimeout, false),
    setInterval: traced(setInterval, true),
    clearTimeout: clear,
    clearInterval: clear,
  });

  return {
    trace() {
      const trace: Trace = {
        run: (code) => ((latest = trace), code()),
        isRunning: false,
        get isBusy() {
          return [...pending.values()].includes(trace);
        },
      };
      return trace;
    },
    resting: (work) => work(),
    close: () => void Object.assign(globalThis, { setTimeout, setInterval, clearTimeout, clearInterval }),
  };
}
