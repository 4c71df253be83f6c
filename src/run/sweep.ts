import { setImmediate as nextTurn } from 'node:timers/promises';
import { bytesPerSecondOf, dryAttempt, outcomeOf } from '../core/attempt.js';
import type { Params } from '../core/benchmark.js';
import { contextOf, type OutputSettings } from '../core/context.js';
import type { Machine } from '../core/machine.js';
import { type Planned, settingsOf } from '../core/plan.js';
import type { GivenSettings } from '../core/settings.js';
import { withParams } from '../core/specialization.js';
import { Patience } from '../core/throttling.js';
import { Interrupted, PrimbenchError } from '../base/errors.js';
import { LiveTable } from '../report/live-table.js';
import { formatDuration } from '../report/numbers.js';
import { count } from '../report/text.js';
import type { Result } from '../results/model.js';
import { DISABLED_TOGGLES } from '../worker/dawn.js';
import type { LoadedPlan } from '../worker/load-plan.js';
import { Supervisor } from '../worker/supervisor.js';
import { interruptible } from './interrupt.js';
import type { Outputs } from './outputs.js';
import { Recorder } from './recorder.js';
import { keptRows, readEarlier } from './resume.js';

export interface SweepOptions {
  readonly plan: LoadedPlan;
  readonly given: GivenSettings;
  readonly output: OutputSettings;
  readonly outputs: Outputs;
  readonly dataDir: string;
  readonly adapter?: string;
  readonly resume?: boolean;
  /** Tuned parameters. They reach `state.params`, and show in `meta.cfg`. */
  readonly paramsOf?: (row: Planned) => Params | undefined;
  /** Warnings that depend on the adapter. */
  readonly warningsFor?: (machine: Machine) => readonly string[];
}

/** `primbench run`: measures a plan, and shows and saves each row as it ends. */
export async function sweep(options: SweepOptions): Promise<Result> {
  const { plan, outputs, output, dataDir, adapter, resume } = options;
  const earlier = resume && outputs.resultFile ? await readEarlier(outputs.resultFile) : undefined;
  const table = new LiveTable({ onStdout: !outputs.usesStdout, skipHeader: output.skip_header });
  if (resume && !earlier) table.note(`There is no ${outputs.resultFile?.path} to resume, so the run starts afresh.`);
  const patience = new Patience(options.given.retryThrottled, (causes, secsLeft) =>
    table.note(`The GPU is throttled (${causes.join(', ')}). Measuring again, for up to ${formatDuration(secsLeft)}.`),
  );
  return interruptible(async (signal) => {
    const supervisor = await Supervisor.start(plan, { dataDir, adapter, signal, log: (line) => table.relay(line) });
    try {
      return await measureAll(options, { supervisor, table, patience, earlier, signal });
    } finally {
      await supervisor.stop();
      table.close();
    }
  });
}

interface Parts {
  readonly supervisor: Supervisor;
  readonly table: LiveTable;
  readonly patience: Patience;
  readonly earlier: Result | undefined;
  readonly signal: AbortSignal;
}

async function measureAll(options: SweepOptions, parts: Parts): Promise<Result> {
  const { plan, given, output, paramsOf } = options;
  const { supervisor, table, patience, signal } = parts;
  const rows = plan.specializations.map((row) => ({ ...withParams(row, paramsOf?.(row)), params: paramsOf?.(row) }));
  const recorder = await startRecording(options, parts, rows);
  const ceiling = recorder.context.general.gpu.copy_bytes_per_second;
  const done = new Set(recorder.outcomes.map(({ id }) => id));
  const unreset = new Set<string>();
  try {
    await recorder.start();
    await table.start(recorder.context, done.size);
    for (const row of rows.filter(({ id }) => !done.has(id))) {
      await nextTurn(); // A dry run waits for nothing else, and would never hear a signal.
      signal.throwIfAborted();
      table.begin(row.name);
      const attempt = output.dry
        ? dryAttempt(settingsOf(plan, row, given, supervisor.machine))
        : await patience.outlast(() =>
            supervisor.measure(row, given, { params: row.params, onProgress: (progress) => table.update(progress) }),
          );
      if (attempt.status === 'measured' && attempt.figures.verified && !attempt.resets) unreset.add(row.plugin);
      const outcome = outcomeOf(row, attempt, ceiling);
      await recorder.add(outcome);
      await table.add(outcome);
    }
  } catch (error) {
    await recorder.finish(false).catch(() => {}); // The first error is the one to tell.
    throw error instanceof PrimbenchError ? withAdvice(error, recorder, rows.length) : error;
  }
  const result = await recorder.finish(true).catch((error: unknown) => {
    throw error instanceof PrimbenchError ? withAdvice(error, recorder, rows.length) : error;
  });
  const files = options.outputs.documents.filter(({ destination }) => destination.kind === 'file');
  const untouched = files.map(({ destination }) => destination.path).filter((path) => !recorder.saved.has(path));
  table.summarise(result, [...recorder.saved], untouched);
  for (const plugin of unreset) {
    table.warn(
      `The plugin ${plugin} has a check without a reset, which a call that does nothing may pass. Use state.test(check, { reset }).`,
    );
  }
  return result;
}

async function startRecording(options: SweepOptions, parts: Parts, rows: readonly Planned[]): Promise<Recorder> {
  const { plan, given, output, outputs, warningsFor } = options;
  const { supervisor, table, patience, earlier } = parts;
  const { machine } = supervisor;
  const context = contextOf({ plan, given, machine, output, ceiling: 0, disabledToggles: DISABLED_TOGGLES });
  const kept = earlier ? keptRows(earlier, outputs.resultFile?.path ?? '', context, rows) : [];

  const lacksSensor = context.settings.temperature_gate && !machine.thermometer;
  const isBlind = Boolean(given.retryThrottled) && !machine.reportsThrottling;
  const warnings = [
    machine.timer.note,
    lacksSensor && 'No temperature sensor was found, so the limits have no effect.',
    isBlind && 'Nothing tells when this adapter is throttled, so --retry-throttled has no effect.',
  ];
  for (const warning of [...warnings, ...(warningsFor?.(machine) ?? [])]) if (warning) table.warn(warning);

  // A resumed run keeps its ceiling, so that all rows of a file are shares of the same one.
  const { gpu } = context.general;
  gpu.copy_bytes_per_second = earlier?.context.general.gpu.copy_bytes_per_second ?? 0;
  if (gpu.copy_bytes_per_second === 0 && !output.dry) {
    const attempt = await patience.outlast(() => supervisor.copyCeiling());
    if (attempt.status !== 'measured') table.warn(`The copy ceiling could not be measured. ${attempt.reason}`);
    gpu.copy_bytes_per_second = bytesPerSecondOf(attempt);
  }
  const rowSecs = earlier?.specializations.reduce((sum, row) => sum + row.elapsed_secs.host, 0) ?? 0;
  return new Recorder(outputs, context, kept, Math.max(rowSecs, earlier?.summary.elapsed_secs.host ?? 0));
}

function withAdvice(error: PrimbenchError, recorder: Recorder, total: number): PrimbenchError {
  const state = error instanceof Interrupted ? ` ${recorder.outcomes.length} of ${count(total, 'row')} had ended.` : '';
  const advice = recorder.canResume ? ' To go on from the rows that are saved, repeat the command with --resume.' : '';
  return new PrimbenchError(error.message + state + advice, error.exitCode);
}
