import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../base/errors.js';
import { byId } from '../../results/model.js';
import type { TunedFile, TunedGroup } from './generated/tuned.js';
import type { Meter } from './meter.js';
import { paramsText } from './space.js';
import { type Stage, type Task, tuneGroup } from './tune-group.js';

export interface TuneProgress {
  /** From 1, among the groups that this command tunes. */
  readonly position: number;
  readonly count: number;
  readonly stage: Stage | 'done';
  readonly group: TunedGroup;
  readonly file: TunedFile;
}

export interface TuneAllOptions {
  readonly meter: Meter;
  readonly adapter: string;
  readonly budgetSecs: number;
  readonly earlier?: TunedFile;
  onProgress?(progress: TuneProgress): unknown;
}

function difference(task: Task, { search }: TunedGroup): string | undefined {
  if (!search) return undefined;
  const show = (value: unknown): string => JSON.stringify(value) ?? 'not set';
  const setting = Object.keys({ ...search.settings, ...task.settings }).find(
    (key) => show(search.settings[key]) !== show(task.settings[key]),
  );
  if (setting) return `${setting} was ${show(search.settings[setting])} and is now ${show(task.settings[setting])}`;
  const [before, now] = [search.baseline, task.baseline].map((params) => paramsText(params) || 'not set');
  if (before !== now) return `--baseline was ${before} and is now ${now}`;
  const [then, selected] = [search.rows, task.rows].map((rows) => rows.map(({ id }) => id)) as [string[], string[]];
  const row = [...then, ...selected].find((id) => then.includes(id) !== selected.includes(id));
  return row && `the row ${row} ${then.includes(row) ? 'is no longer' : 'was not'} selected`;
}

function refuseOtherConditions(tasks: readonly Task[], earlier: TunedFile, adapter: string): void {
  const refuse = (cause: string): never => {
    throw new UsageError(
      `Cannot resume: ${cause}. Use the same options and plugins as before, or another --out, or start afresh without --resume.`,
    );
  };
  if (earlier.adapter !== adapter) refuse(`the file was tuned on ${earlier.adapter}, and this is ${adapter}`);
  for (const task of tasks) {
    const cause = earlier.groups.filter(({ id }) => id === task.id).map((group) => difference(task, group))[0];
    if (cause) refuse(`for ${task.id}, ${cause}`);
  }
}

/** The groups without a verdict; or, when all have one, those with variants left to try. */
function pending(tasks: readonly Task[], groups: ReadonlyMap<string, TunedGroup>): Task[] {
  const open = tasks.filter(({ id, space }) => {
    const { verdict = '', search } = groups.get(id) ?? {};
    return !['tuned', 'default'].includes(verdict) || !isDeepStrictEqual(search?.ranges, space.ranges);
  });
  return open.length > 0 ? open : tasks.filter(({ id }) => !groups.get(id)?.search?.exhausted);
}

/** Tunes group after group. Each gets an equal share of the time that is left, so what one saves goes to the rest. */
export async function tuneAll(tasks: readonly Task[], options: TuneAllOptions): Promise<TunedFile> {
  const { meter, adapter, budgetSecs, earlier } = options;
  if (earlier) refuseOtherConditions(tasks, earlier, adapter);
  const groups = new Map(earlier?.groups.map((group) => [group.id, group]));
  const file = (): TunedFile => ({ schema_version: 1, adapter, groups: [...groups.values()].sort(byId) });

  const todo = pending(tasks, groups);
  for (const [at, task] of todo.entries()) {
    if (meter.stopped()) break;
    const before = groups.get(task.id);
    const onProgress = (stage: TuneProgress['stage'], group: TunedGroup): unknown => {
      // A default that fails today must not wipe out an earlier search.
      if (group.search || !before?.search) groups.set(group.id, group);
      return options.onProgress?.({ position: at + 1, count: todo.length, stage, group, file: file() });
    };
    const deadline = meter.now() + (budgetSecs - meter.now()) / (todo.length - at);
    const group = await tuneGroup(task, { meter, deadline, earlier: before?.search, onProgress });
    if (group) await onProgress('done', group);
  }
  return file();
}
