import { MAX_BRACKETS, type Timestamps } from '../timestamps.js';
import type { Mode, ModeSetUp } from './mode.js';
import { collectSpans, PacedRecorder, stampRounding } from './stamped.js';

const MAX_CALLS_PER_SUBMIT = 64;
// Windows resets a device that spends about two seconds in one submit.
const MAX_MS_PER_SUBMIT = 250;

/** Records many calls ahead, each between timestamps of its own. */
export function queuedMode({ tools, caller, cold }: ModeSetUp, timestamps: Timestamps): Mode {
  const recorder = new PacedRecorder(tools);
  let callsPerSubmit = 1;
  return {
    timer: 'timestamp',
    get rounding() {
      return stampRounding(timestamps, false);
    },
    async time(wanted) {
      const calls = Math.min(wanted, MAX_BRACKETS);
      const start = performance.now();
      recorder.record(calls, callsPerSubmit, (count) => {
        for (let index = 0; index < count; index++) {
          caller.recordHooks();
          timestamps.bracket(tools.flush, cold, () => caller.record());
        }
      });
      const timed = await collectSpans(tools, timestamps);
      const fit = Math.floor((MAX_MS_PER_SUBMIT * calls) / (performance.now() - start));
      callsPerSubmit = Math.max(1, Math.min(MAX_CALLS_PER_SUBMIT, fit));
      recorder.gpuMs = Math.min(...timed.times) / 1e6;
      return timed;
    },
  };
}
