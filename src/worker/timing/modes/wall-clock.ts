import { equalShares, type Mode, type ModeSetUp, type Tools } from './mode.js';

export function wallClockRounding({ wallStepNs }: Tools, isOneSpan: boolean): Mode['rounding'] {
  return wallStepNs ? { stepNs: wallStepNs, isOneSpan } : undefined;
}

/** The nanoseconds from an idle GPU until it has done this work. */
export async function timeByWallClock(tools: Tools, cold: boolean, work: () => unknown): Promise<number> {
  const { watch } = tools;
  if (cold) tools.flush.record(watch.stream.encoder, true);
  await watch.drain();
  const start = performance.now();
  await work();
  await watch.drain();
  return (performance.now() - start) * 1e6;
}

/** Waits for each call. This is `sync`, and what `queued` and `captured` become on a device without timestamps. */
export function wallClockMode({ tools, caller, cold }: ModeSetUp): Mode {
  return {
    timer: 'wall_clock',
    rounding: wallClockRounding(tools, false),
    async time() {
      await caller.runHooks();
      return { times: [await timeByWallClock(tools, cold, () => caller.call())] };
    },
  };
}

/** For calls that do no GPU work. Nothing waits for the GPU unless it was given work after all. */
export function hostMode({ tools, caller }: ModeSetUp): Mode {
  return {
    timer: 'wall_clock',
    rounding: wallClockRounding(tools, false),
    async time(calls) {
      let totalMs = 0;
      for (let index = 0; index < calls; index++) {
        if (await caller.runHooks()) await tools.watch.drain();
        const start = performance.now();
        if (caller.isAsync ? await caller.call() : caller.record()) await tools.watch.drain();
        totalMs += performance.now() - start;
      }
      // One call may be below the clock's resolution.
      return { times: equalShares(totalMs * 1e6, calls) };
    },
  };
}
