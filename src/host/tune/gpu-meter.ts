import { outputRemarks } from '../../analysis/report/output-blocks.js';
import type { Params } from '../../api/params.js';
import { type Plan, settingsOf } from '../../plan/plan.js';
import type { GivenSettings } from '../../plan/settings.js';
import type { Specialization } from '../../plan/specialization.js';
import { type Ending, type LateFailure, ownAnswer, type Unmeasured } from '../../protocol/ending.js';
import type { OutputsAnswer } from '../../protocol/outputs.js';
import { mapBoth } from '../../protocol/round.js';
import { ThrottleRetry } from '../../sweep/throttle-retry.js';
import { commandSecs } from '../run/command-clock.js';
import type { Supervisor } from '../runtimes/supervisor.js';
import type { Fault } from './generated/tuned.js';
import { type Meter, Stopped, type Trial } from './meter.js';

function faultOf({ cause, reason }: Ending & { status: 'failed' }): Fault {
  if (cause === 'check') return 'wrong';
  if (cause === 'crash' || cause === 'timeout') return cause;
  if (cause !== 'webgpu') return 'error';
  // WebGPU has one kind of error for all that it rejects, so only its message tells these apart.
  if (reason.startsWith('The device was lost')) return 'crash';
  return /wgsl|shader|create\w+pipeline/i.test(reason) ? 'compile' : 'error';
}

const failureOf = (ending: Unmeasured): Trial =>
  ending.status === 'skipped' ? ending : { status: faultOf(ending), reason: ending.reason };

/** Why a variant is not known to write what the default writes, if it is not. */
function objectionTo(answer: OutputsAnswer): Trial | undefined {
  if (answer.status !== 'compared') return failureOf(answer);
  const { state, differences } = answer.report;
  if (state === 'same') return undefined;
  if (state === 'changed')
    return { status: 'wrong', reason: `It writes something else than the default. ${differences[0]?.message}` };
  return { status: 'unchecked', reason: outputRemarks(answer.report, false).join(' ') };
}

/** A search wants many short looks: the finals, not the single row, deal with noise. */
export function searchSettings(given: GivenSettings): GivenSettings {
  const { quick = true, minSecs, noiseTimeoutSecs = quick && minSecs === undefined ? 0.05 : undefined } = given;
  return { ...given, quick, noiseTimeoutSecs };
}

/** The share of the budget that may go on waiting for a throttled GPU. */
const WAITING_SHARE = 0.25;

interface MeterOptions {
  readonly given: GivenSettings;
  readonly budgetSecs: number;
  /** The default's parameters. A row without a check is held to what it writes with them. */
  readonly baseline: Params;
  readonly tolerance: number;
  readonly signal: AbortSignal;
  readonly log: (line: string) => void;
}

/** Measures in the worker. Its clock starts with the command, so that the budget covers all of it. */
export function gpuMeter(supervisor: Supervisor, plan: Plan, options: MeterOptions): Meter {
  const { given, budgetSecs, baseline, tolerance, signal, log } = options;
  const byId = new Map(plan.specializations.map((row) => [row.id, row]));
  const said = new Set<string>();
  function sayOnce(line: string): void {
    if (!said.has(line)) log(line);
    said.add(line);
  }
  const throttleRetry = new ThrottleRetry(WAITING_SHARE * budgetSecs, () =>
    sayOnce('The GPU is throttled. Measuring again.'),
  );
  const sayLate = (late: LateFailure): void => sayOnce(`Warning: ${late.id}: ${late.ending.reason}`);
  let comingParams: readonly Params[] = [];
  return {
    expect: (coming) => void (comingParams = coming),
    now: commandSecs,
    stopped: () => signal.aborted,
    async measure(id, params, timeoutSecs) {
      const row = byId.get(id) as Specialization;
      const timeout = given.timeout ?? (timeoutSecs && Math.ceil(timeoutSecs));
      const settings = settingsOf(plan, row, { ...given, timeout }, supervisor.machine);
      try {
        const ending = await throttleRetry.outlast(() =>
          ownAnswer(
            () => supervisor.measure(row, settings, { params, keepsSetUp: true, comingParams, signal }),
            sayLate,
          ),
        );
        if (ending.status !== 'measured') return failureOf(ending);
        if (ending.figures.throttled) {
          sayOnce('Warning: the GPU stays throttled, so the search may drop good variants. Tune again when it is not.');
        }
        const measured = { status: 'measured', ns: ending.figures.time_ns.median } as const;
        if (ending.figures.verified && ending.resets) return measured;
        const entries = mapBoth([baseline, params], (each) => ({ id, plugin: row.plugin, settings, params: each }));
        return (
          objectionTo(await ownAnswer(() => supervisor.outputs(entries, { tolerance }, signal), sayLate)) ?? measured
        );
      } catch (error) {
        throw signal.aborted ? new Stopped() : error;
      }
    },
  };
}
