import type { Trace, Tracer } from '../../worker/guards/tracer.js';

type Start = (callback: (...args: unknown[]) => void, ms?: number, ...args: unknown[]) => number;

interface Owner {
  readonly rowId: string;
}

/** How many `await`s after a timer count as its doing. */
const AWAITS = 32;
/** A promise that was left rejected is reported a turn or two later. */
const SUSPECT_MS = 50;

let justFired: Owner | undefined;

/** The row whose timer has just fired. An error that nothing caught is likely to be its own. */
export const suspectedRow = (): string | undefined => justFired?.rowId;

/** For the end of a request: the runner's own last timer says nothing of the row. */
export const clearSuspicion = (): void => (justFired = undefined);

/**
 * A page cannot follow code past an `await`. But a worker runs one row's code at a time, so a timer is put down to the
 * owner of the timer that is firing, or else to the trace that ran last.
 */
export function startTimerTracer(): Tracer {
  const pending = new Map<number, Owner | undefined>();
  const { setTimeout, setInterval, clearTimeout, clearInterval } = globalThis;
  let latest: Owner | undefined;
  let firing: Owner | undefined;
  let acquittal: ReturnType<typeof setTimeout> | undefined;

  const fire = async (owner: Owner | undefined): Promise<void> => {
    justFired = firing = owner;
    clearTimeout(acquittal);
    acquittal = setTimeout(clearSuspicion, SUSPECT_MS);
    // No other task can come between these, so all that runs meanwhile was set off by the timer.
    for (let turn = 0; turn < AWAITS; turn++) await undefined;
    firing = undefined;
  };
  const traced =
    (start: Start, repeats: boolean): Start =>
    (callback, ms, ...args) => {
      const owner = firing ?? latest;
      const id = start(() => (repeats || pending.delete(id), void fire(owner), callback(...args)), ms);
      pending.set(id, owner);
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
    trace(rowId): Trace {
      const owner = { rowId };
      return {
        run: (code) => (([latest, firing] = [owner, undefined]), code()),
        isRunning: false,
        get isBusy() {
          return [...pending.values()].includes(owner);
        },
      };
    },
    resting: (work) => work(),
    close: () => void Object.assign(globalThis, { setTimeout, setInterval, clearTimeout, clearInterval }),
  };
}
