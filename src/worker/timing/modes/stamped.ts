// What the modes that use timestamps share.
import { PROBES } from '../shader-clock.js';
import type { Timestamps } from '../timestamps.js';
import type { Mode, TimedCalls, Tools } from './mode.js';

export function stampRounding(timestamps: Timestamps, isOneSpan: boolean, spansPerCall = 1): Mode['rounding'] {
  return timestamps.isRounded ? { stepNs: timestamps.stepNs, isOneSpan, spansPerCall } : undefined;
}

/** Waits for the spans that were recorded, and probes the shader clock right behind them. */
export async function collectSpans({ clock }: Tools, timestamps: Timestamps): Promise<TimedCalls> {
  if (clock?.canProbe) clock.recordProbes();
  clock?.recordBeforeWait();
  const times = await timestamps.collect();
  return { times, reading: clock?.canProbe ? times.splice(-PROBES) : undefined };
}

/** Records calls a submit at a time. The GPU spins for as long as it would wait for them, so that its clock stays up. */
export class PacedRecorder {
  /** What a call takes the GPU, as far as is known. */
  gpuMs = 0;
  /** What recording a call took the host in each of the last two batches. The very first also compiles. */
  #recordMs: [number, number] = [0, 0];

  constructor(private readonly tools: Tools) {}

  record(calls: number, perSubmit: number, recordCalls: (count: number) => void): void {
    const { watch, clock } = this.tools;
    let recordMs = 0;
    for (let done = 0; done < calls; done += perSubmit) {
      const count = Math.min(perSubmit, calls - done);
      const pendingMs = done === 0 ? 0 : perSubmit * this.gpuMs;
      clock?.recordBusy(count * Math.min(...this.#recordMs) - pendingMs);
      watch.stream.submit();
      const start = performance.now();
      recordCalls(count);
      recordMs += performance.now() - start;
    }
    this.#recordMs = [this.#recordMs[1], recordMs / calls];
  }
}
