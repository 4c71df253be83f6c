import { setMaxListeners } from 'node:events';
import { fileURLToPath } from 'node:url';
import { ExitCode, PrimbenchError } from '../../base/errors.js';
import { type Planned, settingsOf } from '../../plan/plan.js';
import type { GivenSettings } from '../../plan/settings.js';
import { type Ending, ownAnswer } from '../../protocol/ending.js';
import type { Machine } from '../../protocol/machine.js';
import { type LoadedPlan, loadPlan } from '../discovery/load-plan.js';
import type { Runtime } from '../runtimes/runtime.js';
import { Supervisor } from '../runtimes/supervisor.js';

const PLUGIN = fileURLToPath(new URL('../../../plugins/selftest/plugin.js', import.meta.url));

/** The times are of no interest. A few calls between the two checks show what one leaves behind for the next. */
const UNTIMED: GivenSettings = {
  hot: true,
  minSecs: 0,
  maxCallsPerBatch: 1,
  batchWindowSize: 1,
  noiseTolerancePercent: 1e9,
};

export interface Tried {
  readonly number: number;
  /** The call and its vectors. */
  readonly text: string;
  readonly ending: Ending;
}

export interface SelftestOptions {
  readonly seed: number;
  readonly numbers: readonly number[];
  readonly runtime: Runtime;
  readonly adapter: string | undefined;
  /** Workers at once. Most of a case's time is one core's, in the driver's compiler. */
  readonly jobs: number;
  /** Seconds for a case. */
  readonly timeout: number;
  readonly signal: AbortSignal;
  log(line: string): void;
  onStart(machine: Machine): unknown;
  onCase(tried: Tried): unknown;
}

async function planOf({ seed, numbers, runtime }: SelftestOptions): Promise<LoadedPlan> {
  const selection = { set: [`seed=${seed}`, `cases=[${numbers.join()}]`] };
  const plan = await loadPlan([{ kind: 'built-in', label: 'selftest', path: PLUGIN }], selection, runtime);
  const [failure] = plan.failures;
  if (failure) throw new PrimbenchError(`The cases could not be made: ${failure.reason}`, ExitCode.failed);
  return plan;
}

/** Takes each case through a worker as a row, so that a crash or a hang costs only that case. */
export async function runSelftest(options: SelftestOptions): Promise<void> {
  const { runtime, adapter, timeout, log } = options;
  const plan = await planOf(options);
  const waiting = plan.specializations.toSorted((a, b) => Number(b.meta.case) - Number(a.meta.case));
  const byId = new Map(waiting.map((row) => [row.id, row]));
  const report = ({ meta }: Planned, ending: Ending): unknown =>
    options.onCase({ number: Number(meta.case), text: String(meta.cfg), ending });
  const trouble = new AbortController();
  const signal = AbortSignal.any([options.signal, trouble.signal]);
  // Every worker listens to it.
  setMaxListeners(0, signal);
  const start = (): Promise<Supervisor> => Supervisor.start(plan, { runtime, adapter, signal, log });

  async function work(supervisor: Supervisor): Promise<void> {
    try {
      for (let row = waiting.pop(); row; row = waiting.pop()) {
        const settings = settingsOf(plan, row, { ...UNTIMED, timeout }, supervisor.machine);
        const measure = supervisor.measure.bind(supervisor, row, settings);
        await report(row, await ownAnswer(measure, ({ id, ending }) => report(byId.get(id) as Planned, ending)));
      }
    } finally {
      await supervisor.stop();
    }
  }

  const first = await start();
  await options.onStart(first.machine);
  // A software driver has all cores at work already.
  const others = first.machine.isSoftware ? 0 : Math.min(options.jobs, waiting.length) - 1;
  const workers = [work(first), ...Array.from({ length: others }, () => start().then(work))];
  await Promise.all(workers.map((worker) => worker.catch((error: unknown) => trouble.abort(error))));
  signal.throwIfAborted();
}
