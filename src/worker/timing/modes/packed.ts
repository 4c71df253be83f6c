import type { Timestamps } from '../timestamps.js';
import { equalShares, type Mode, type ModeSetUp } from './mode.js';
import { collectSpans, PacedRecorder, stampRounding } from './stamped.js';
import { timeByWallClock, wallClockRounding } from './wall-clock.js';

/** Times all calls of a batch as one span, back to back and with no flush between them. */
export function packedMode({ tools, caller }: ModeSetUp, timestamps: Timestamps | undefined): Mode {
  const recorder = new PacedRecorder(tools);
  return {
    timer: timestamps ? 'timestamp' : 'wall_clock',
    get rounding() {
      return timestamps ? stampRounding(timestamps, true) : wallClockRounding(tools, true);
    },
    async time(calls) {
      const recordAll = (): void => {
        for (let index = 0; index < calls; index++) caller.record();
      };
      if (!timestamps) return { times: equalShares(await timeByWallClock(tools, false, recordAll), calls) };
      recorder.record(calls, calls, () => timestamps.bracket(tools.flush, false, recordAll));
      const { times, reading } = await collectSpans(tools, timestamps);
      return { times: equalShares(times[0] ?? 0, calls), reading };
    },
  };
}
