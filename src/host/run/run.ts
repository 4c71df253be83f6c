import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatDuration } from '../../analysis/report/numbers.js';
import { count } from '../../analysis/report/text.js';
import type { Params } from '../../api/params.js';
import { Interrupted, PrimbenchError } from '../../base/errors.js';
import { type Planned, settingsOf } from '../../plan/plan.js';
import type { CommandSettings, GivenSettings } from '../../plan/settings.js';
import { withParams } from '../../plan/specialization.js';
import { isCapturePath } from '../../protocol/capture.js';
import { dryEnding, outcomeOf } from '../../protocol/ending.js';
import type { Machine } from '../../protocol/machine.js';
import { type Outcome, type Result, type Revision, withSharedRevision } from '../../results/model.js';
import { contextOf } from '../../sweep/context.js';
import { machineWarnings, Sweep } from '../../sweep/sweep.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import { isWithin } from '../discovery/paths.js';
import { revisionOf } from '../files/git.js';
import { displayOf, summaryOf, titleOf } from '../runtimes/display.js';
import type { Runtime } from '../runtimes/runtime.js';
import { Supervisor } from '../runtimes/supervisor.js';
import type { Colours } from '../terminal/colours.js';
import { LiveTable } from '../terminal/live-table.js';
import { interruptible } from './interrupt.js';
import type { Outputs } from './outputs.js';
import { codeOf } from './plugin-code.js';
import { fastestText, leastTimeText } from './remarks.js';
import { ResultWriter } from './result-writer.js';
import { keptRows, readEarlier } from './resume.js';

/** Measuring so many takes about as long as compiling one large kernel. */
const ROWS_AHEAD = 8;

export interface RunOptions {
  readonly plan: LoadedPlan;
  readonly given: GivenSettings;
  readonly command: Partial<CommandSettings>;
  readonly outputs: Outputs;
  readonly runtime: Runtime;
  readonly colours: Colours;
  readonly adapter?: string;
  readonly resume?: boolean;
  /** Tuned parameters. They reach `state.params`, and show in `meta.cfg`. */
  readonly paramsOf?: (row: Planned) => Params | undefined;
  /** Warnings that depend on the adapter. */
  readonly warningsFor?: (machine: Machine) => readonly string[];
}

/** `primbench run`: measures a plan, and shows and saves each row as it ends. */
export async function runPlan(options: RunOptions): Promise<Result> {
  const { plan, outputs, command, runtime, adapter, resume, colours } = options;
  const table = new LiveTable({
    onStdout: !outputs.usesStdout,
    outlivesStdout: outputs.outlivesStdout,
    skipHeader: command.skipHeader ?? false,
    colours,
  });
  const note = (message: string): void => table.note(message);
  const earlier = resume && outputs.resultFile ? await readEarlier(outputs.resultFile, note) : undefined;
  if (resume && !earlier) table.note(`There is no ${outputs.resultFile?.path} to resume, so the run starts afresh.`);
  runtime.show?.(titleOf('run', plan));
  const revision = revisionOf(foldersOf(plan));
  const { fingerprints, refuseEdits: beforeRestart } = codeOf(plan, runtime);
  const log = (line: string): void => table.relay(line);
  return interruptible(async (signal) => {
    const supervisor = await Supervisor.start(plan, { runtime, adapter, signal, log, beforeRestart });
    try {
      return await measureAll(options, {
        supervisor,
        table,
        earlier,
        signal,
        revision: await revision,
        fingerprints: await fingerprints,
      });
    } finally {
      await supervisor.stop();
      table.close();
    }
  });
}

/** Where the user's own plugins are, and the working folder. A repository within a capture could have git run a program. */
function foldersOf({ sources }: LoadedPlan): string[] {
  const own = sources.flatMap(({ kind, path }) => (kind === 'built-in' ? [] : kind === 'file' ? dirname(path) : path));
  const captures = sources.filter(({ path }) => isCapturePath(path)).map(({ path }) => realpathSync(dirname(path)));
  return [...own, process.cwd()].filter((folder) => !captures.some((each) => isWithin(each, realpathSync(folder))));
}

interface Parts {
  readonly revision: Revision;
  readonly supervisor: Supervisor;
  readonly fingerprints: ReadonlyMap<string, string>;
  readonly table: LiveTable;
  readonly earlier: Result | undefined;
  readonly signal: AbortSignal;
}

async function measureAll(options: RunOptions, parts: Parts): Promise<Result> {
  const { plan, given, command, paramsOf, runtime } = options;
  const { supervisor, table, signal } = parts;
  const { shaders } = options.outputs;
  const sweep: Sweep = new Sweep(supervisor, plan, given, {
    record: (outcome) => record(outcome),
    warn: (message) => table.warn(message),
    onSources: (sources) => shaders?.save(sources),
    onRetry: (causes, secs) =>
      table.note(`The GPU is throttled (${causes.join(', ')}). Measuring again, for up to ${formatDuration(secs)}.`),
  });
  const rows = plan.specializations.map((row) => ({ ...withParams(row, paramsOf?.(row)), params: paramsOf?.(row) }));
  const writer = await startWriting(options, parts, sweep, rows);
  const ceiling = writer.context.general.gpu.copy_bytes_per_second;
  const done = new Set(writer.outcomes.map(({ id }) => id));
  const resumed = done.size;
  for (const outcome of writer.outcomes) runtime.show?.(displayOf(outcome));
  const record = async (outcome: Outcome): Promise<void> => {
    await writer.add(outcome);
    await table.add(outcome);
    runtime.show?.(displayOf(outcome));
  };
  try {
    await writer.start();
    const todo = rows.filter(({ id }) => !done.has(id));
    const leastTime = leastTimeText(
      todo.map((row) => settingsOf(plan, row, given, supervisor.machine).minSecs),
      new Set(todo.map(({ meta }) => meta.algo)).size,
    );
    if (leastTime && !command.dry) table.remark(leastTime);
    await table.start(writer.context, done.size);
    for (const [at, row] of todo.entries()) {
      await nextTurn(); // A dry run waits for nothing else, and would never hear a signal.
      signal.throwIfAborted();
      table.begin(row.name);
      runtime.show?.({ part: 'progress', name: row.id, done: done.size, total: rows.length });
      done.add(row.id);
      const later = todo.slice(at + 1, at + 1 + ROWS_AHEAD);
      if (command.dry)
        await record(outcomeOf(row, dryEnding(settingsOf(plan, row, given, supervisor.machine)), ceiling));
      else await sweep.measure(row, ceiling, { later, onProgress: (progress) => table.update(progress) });
    }
  } catch (error) {
    // The first error is the one to tell.
    await writer.finish(false).catch(() => {});
    throw error instanceof PrimbenchError ? withAdvice(error, writer, rows.length) : error;
  }
  const result = await writer.finish(true).catch((error: unknown) => {
    throw error instanceof PrimbenchError ? withAdvice(error, writer, rows.length) : error;
  });
  const files = options.outputs.documents.filter(({ destination }) => destination.kind === 'file');
  const untouched = files.map(({ destination }) => destination.path).filter((path) => !writer.saved.has(path));
  const saved = shaders?.count ? [`${count(shaders.count, 'shader')} in ${shaders.path}`] : [];
  table.summarise(result, [...writer.saved, ...saved], untouched);
  runtime.show?.(summaryOf(result, resumed));
  sweep.warnOfRows();
  const fastest = fastestText(result);
  if (fastest) table.remark(fastest);
  return result;
}

async function startWriting(
  options: RunOptions,
  parts: Parts,
  sweep: Sweep,
  rows: readonly Planned[],
): Promise<ResultWriter> {
  const { plan, given, command, outputs, warningsFor } = options;
  const { table, earlier, revision, fingerprints } = parts;
  const { machine } = parts.supervisor;
  const context = contextOf({ plan, given, machine, command, ceiling: 0, revision });
  for (const plugin of context.plugins)
    if (fingerprints.has(plugin.name)) plugin.fingerprint = fingerprints.get(plugin.name);
  const kept = earlier ? keptRows(earlier, outputs.resultFile?.path ?? '', context, rows) : [];
  if (earlier && kept.length > 0) context.general = withSharedRevision(context.general, [earlier.context.general]);
  for (const warning of [...machineWarnings(machine, given), ...(warningsFor?.(machine) ?? [])]) table.warn(warning);

  // A resumed run keeps its ceiling, so that all rows of a file are shares of the same one.
  const { gpu } = context.general;
  gpu.copy_bytes_per_second = earlier?.context.general.gpu.copy_bytes_per_second ?? 0;
  if (gpu.copy_bytes_per_second === 0 && !command.dry) gpu.copy_bytes_per_second = await sweep.copyCeiling();
  const rowSecs = earlier?.specializations.reduce((sum, row) => sum + row.elapsed_secs.host, 0) ?? 0;
  return new ResultWriter(outputs, context, kept, Math.max(rowSecs, earlier?.summary.elapsed_secs.host ?? 0));
}

function withAdvice(error: PrimbenchError, writer: ResultWriter, total: number): PrimbenchError {
  const state = error instanceof Interrupted ? ` ${writer.outcomes.length} of ${count(total, 'row')} had ended.` : '';
  const flags = writer.resumeFlags;
  const advice = flags ? ` To go on from the rows that are saved, repeat the command with ${flags}.` : '';
  return new PrimbenchError(error.message + state + advice, error.exitCode);
}
