import { mean, sum } from 'simple-statistics';
import { MAX_SUBMITS_PER_CALL, SubmitTimer } from '../submit-timer.js';
import { MAX_BRACKETS, type Timestamps } from '../timestamps.js';
import type { Mode, ModeSetUp } from './mode.js';
import { collectSpans, stampRounding } from './stamped.js';

// A driver keeps the clock up for a GPU that is busy for over half of the time.
const SPIN_PER_WALL_TIME = 1.5;

/** For calls that submit by themselves. A call's time is the sum of its submits'. */
export function capturedMode({ tools, caller, cold }: ModeSetUp, timestamps: Timestamps): Mode {
  const { watch, clock } = tools;
  const hasRoomForCall = (): boolean => timestamps.count / 2 < MAX_BRACKETS - MAX_SUBMITS_PER_CALL;
  let leastWallMs = Infinity;
  let spansPerCall = 1;
  return {
    timer: 'timestamp',
    get rounding() {
      return stampRounding(timestamps, false, spansPerCall);
    },
    async time(calls) {
      const submits: number[] = [];
      while (submits.length < Math.min(calls, MAX_BRACKETS) && hasRoomForCall()) {
        await caller.runHooks();
        // A call that waits also waits for this spin, so its length goes by the quickest call.
        if (leastWallMs < Infinity) clock?.recordBusy(SPIN_PER_WALL_TIME * leastWallMs);
        watch.stream.submit();
        const submitTimer = new SubmitTimer(tools, timestamps, cold);
        const start = performance.now();
        await caller.call(submitTimer);
        leastWallMs = Math.min(leastWallMs, performance.now() - start);
        submits.push(submitTimer.submits);
      }
      const { times: spans, reading } = await collectSpans(tools, timestamps);
      spansPerCall = Math.max(1, mean(submits));
      return { times: submits.map((count) => sum(spans.splice(0, count))), reading };
    },
  };
}
