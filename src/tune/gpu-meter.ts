import { commandSecs } from '../command-clock.js';
import type { Attempt } from '../core/attempt.js';
import type { GivenSettings } from '../core/settings.js';
import type { Specialization } from '../core/specialization.js';
import type { Supervisor } from '../worker/supervisor.js';
import type { Fault } from './generated/tuned.js';
import { type Meter, Stopped, type Trial } from './meter.js';

function faultOf({ cause, reason }: Attempt & { status: 'failed' }): Fault {
  if (cause === 'check') return 'wrong';
  if (cause === 'crash' || cause === 'timeout') return cause;
  if (cause !== 'webgpu') return 'error';
  // WebGPU has one kind of error for all that it rejects, so only Dawn's message tells these apart.
  if (reason.startsWith('The device was lost')) return 'crash';
  return /WGSL|ShaderModule|Create\w+Pipeline/.test(reason) ? 'compile' : 'error';
}

function trialOf(attempt: Attempt): Trial {
  if (attempt.status === 'skipped') return attempt;
  if (attempt.status === 'failed') return { status: faultOf(attempt), reason: attempt.reason };
  const { verified, time_ns } = attempt.figures;
  if (verified && attempt.resets) return { status: 'measured', ns: time_ns.median };
  return { status: 'unchecked', reason: 'It set no check with a reset.' };
}

/** A search wants many short looks: the finals, not the single row, deal with noise. */
export function searchSettings(given: GivenSettings): GivenSettings {
  const { quick = true, minSecs, noiseTimeoutSecs = quick && minSecs === undefined ? 0.05 : undefined } = given;
  return { ...given, quick, noiseTimeoutSecs };
}

/** Measures in the worker. Its clock starts with the command, so that the budget covers all of it. */
export function gpuMeter(
  supervisor: Supervisor,
  rows: readonly Specialization[],
  given: GivenSettings,
  signal: AbortSignal,
): Meter {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return {
    now: commandSecs,
    stopped: () => signal.aborted,
    async measure(id, params, timeoutSecs) {
      const settings = { ...given, timeout: given.timeout ?? (timeoutSecs && Math.ceil(timeoutSecs)) };
      try {
        return trialOf(await supervisor.measure(byId.get(id) as Specialization, settings, { params, signal }));
      } catch (error) {
        throw signal.aborted ? new Stopped() : error;
      }
    },
  };
}
