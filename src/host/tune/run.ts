import { count, safeLines, untouchedWarning } from '../../analysis/report/text.js';
import { ExitCode, Interrupted, PrimbenchError, UsageError } from '../../base/errors.js';
import type { GivenSettings } from '../../plan/settings.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import { type Destination, wasRead, writeStdout } from '../files/destination.js';
import type { Keep } from '../files/displaced.js';
import { commandSecs, discount } from '../run/command-clock.js';
import { interruptible } from '../run/interrupt.js';
import { codeOf } from '../run/plugin-code.js';
import { titleOf } from '../runtimes/display.js';
import type { Runtime } from '../runtimes/runtime.js';
import { Supervisor } from '../runtimes/supervisor.js';
import type { Colours } from '../terminal/colours.js';
import { keepIfReplaced, readEarlier, withEarlier } from './earlier.js';
import { formatTuned } from './file.js';
import { formatGroup, verdictText } from './format.js';
import type { TunedFile } from './generated/tuned.js';
import { gpuMeter, searchSettings } from './gpu-meter.js';
import { ProgressView } from './progress.js';
import { tasksOf, type TuneRequest } from './tasks.js';
import { tuneAll, type TuneProgress } from './tune-all.js';
import type { Task } from './tune-group.js';

export interface TuneOptions {
  readonly plan: LoadedPlan;
  readonly request: TuneRequest;
  readonly given: GivenSettings;
  readonly budgetSecs: number;
  /** For the outputs of rows without a check. */
  readonly tolerance: number;
  readonly outputs: readonly Destination[];
  /** Whether the file is not the one that the command line gives, because another search has that one. */
  readonly isRenamed?: boolean;
  readonly keep: Keep;
  readonly resume: boolean;
  readonly runtime: Runtime;
  readonly colours: Colours;
  readonly adapter?: string;
}

const SAVE_INTERVAL_SECS = 2;
// Kept back from the budget, to stop the worker and write the file.
const WIND_UP_SECS = 0.3;

/** With its plugin's version and fingerprint among its settings, a search is not resumed under others. One that recorded none stays so. */
function withIdentities(
  tasks: readonly Task[],
  { plan, request }: TuneOptions,
  fingerprints: ReadonlyMap<string, string>,
  resumed: TunedFile | undefined,
): Task[] {
  const searches = new Map(resumed?.groups.map(({ id, search }) => [id, search]));
  const plugins = new Map(request.groups.map(({ id, example }) => [id, example.plugin]));
  return tasks.map((task) => {
    const [before, plugin = ''] = [searches.get(task.id), plugins.get(task.id)];
    const identity = Object.entries({
      plugin_version: plan.plugins.find(({ name }) => name === plugin)?.version,
      plugin_fingerprint: fingerprints.get(plugin),
    }).filter(([key]) => !before || key in before.settings);
    return { ...task, settings: { ...task.settings, ...Object.fromEntries(identity) } };
  });
}

/** Saves the search as it goes, so that even a kill loses little, and prints each group when it ends. */
function reporter(
  { outputs, colours, runtime }: TuneOptions,
  view: ProgressView,
  earlier: TunedFile | undefined,
): (progress: TuneProgress) => Promise<void> {
  let lastSaved = commandSecs();
  return async (progress) => {
    if (progress.group.search && (progress.stage === 'done' || commandSecs() - lastSaved >= SAVE_INTERVAL_SECS)) {
      await outputs.find(({ kind }) => kind === 'file')?.writeInterim(formatTuned(withEarlier(progress.file, earlier)));
      lastSaved = commandSecs();
    }
    const { group, position, count: total } = progress;
    runtime.show?.({ part: 'progress', name: group.id, done: position - 1, total });
    if (progress.stage !== 'done') return view.update(progress);
    runtime.show?.({
      part: 'row',
      kind: 'row',
      name: group.id,
      figure: group.verdict ?? '',
      detail: verdictText(group),
    });
    view.clear();
    if (outputs.some(({ kind }) => kind === 'stdout')) view.note(formatGroup(progress.group, colours.stderr));
    else await wasRead(writeStdout(`${formatGroup(progress.group, colours.stdout)}\n`));
  };
}

async function search(
  options: TuneOptions,
  view: ProgressView,
  earlier: TunedFile | undefined,
  interrupt: AbortSignal,
): Promise<TunedFile> {
  const { plan, request, outputs, runtime } = options;
  const target = outputs.find(({ kind }) => kind === 'file');
  const log = (line: string): void => view.note(safeLines(line));
  if (options.resume && !target) throw new UsageError('--resume needs a file to go on from. Name it with --out.');
  if (options.resume && !earlier) log(`There is no ${target?.path} to resume, so the search starts afresh.`);
  const resumed = options.resume ? earlier : undefined;
  const { fingerprints, refuseEdits: beforeRestart } = codeOf(plan, runtime);
  runtime.show?.(titleOf('tune', plan));
  const supervisor = await Supervisor.start(plan, {
    runtime,
    adapter: options.adapter,
    log,
    signal: interrupt,
    beforeRestart,
  });

  discount(supervisor.waitedSecs);

  const budgetSecs = options.budgetSecs - WIND_UP_SECS;
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), Math.max(0, budgetSecs - commandSecs()) * 1000);
  try {
    const { machine } = supervisor;
    if (machine.isSoftware) log(`Warning: ${machine.name} is a software adapter. These figures are a CPU's.`);
    if (machine.timer.note) log(`Warning: ${machine.timer.note}`);
    const given = searchSettings(options.given);
    const signal = AbortSignal.any([interrupt, timeUp.signal]);
    const meter = gpuMeter(supervisor, plan, {
      given,
      budgetSecs,
      signal,
      log,
      baseline: request.baseline,
      tolerance: options.tolerance,
    });
    const tasks = withIdentities(tasksOf(request, plan, given, machine), options, await fingerprints, resumed);
    const adapter = machine.name;
    if (target && earlier && !resumed)
      await keepIfReplaced(earlier, target.path, { adapter, ids: tasks.map(({ id }) => id) }, options.keep);
    const onProgress = reporter(options, view, earlier);
    return await tuneAll(tasks, { meter, adapter, budgetSecs, earlier: resumed, onProgress });
  } finally {
    clearTimeout(timer);
    view.clear();
    await supervisor.stop();
  }
}

/** `primbench tune`. Says whether every default could be measured. */
export function tune(options: TuneOptions): Promise<boolean> {
  const { request, outputs, budgetSecs } = options;
  const view = new ProgressView(budgetSecs, options.colours);
  return interruptible(async (signal) => {
    const target = outputs.find(({ kind }) => kind === 'file');
    const earlier = await readEarlier(target);
    const file = await search(options, view, earlier, signal);
    const verdicts = request.groups.map(({ id }) => file.groups.find((group) => group.id === id)?.verdict);
    // A search that measured nothing must not replace an earlier file.
    const measured = file.groups.some(({ search }) => search);
    const written = outputs.filter(({ kind }) => measured || kind === 'stdout');
    for (const output of written) await wasRead(output.write(formatTuned(withEarlier(file, earlier))));

    const saved = written.find(({ kind }) => kind === 'file');
    if (saved)
      view.note(
        safeLines(
          `Saved to ${saved.path}. To use it, give primbench run the same plugins and rows, and --tuned ${saved.path}`,
        ),
      );
    if (target && earlier && !measured) view.note(safeLines(`Warning: ${untouchedWarning(target.path)}`));
    const open = verdicts.filter((verdict) => verdict === undefined || verdict === 'unfinished').length;
    const state = `${open} of ${count(verdicts.length, 'group')} ${open === 1 ? 'is' : 'are'} unfinished.`;
    const flags = options.isRenamed ? `--resume --out ${saved?.path}` : '--resume';
    const advice = saved ? ` To go on, repeat the command with ${flags}.` : '';
    if (signal.aborted) throw new Interrupted(`Interrupted. ${state}${advice}`);
    if (open > 0 && !measured) {
      throw new PrimbenchError(
        `--budget ${budgetSecs} is too short to measure a default. Raise it, or select fewer rows.`,
        ExitCode.failed,
      );
    }
    if (open > 0) view.note(`Warning: the budget ran out, and ${state}${advice}`);
    return !verdicts.includes('failed');
  });
}
