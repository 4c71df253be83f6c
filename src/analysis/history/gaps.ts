import { groupBy } from '../../base/group-by.js';
import type { Run } from '../../results/model.js';

/** A commit at which a row failed or was skipped. */
export interface Gap {
  /** Its place in `commits`. */
  readonly commit: number;
  readonly status: 'failed' | 'skipped';
  readonly reason: string;
}

/** A commit at which a row began to fail, to be skipped, or to be measured again. */
export interface StatusChange {
  /** The last commit with the old status. A row that failed from the start has none. */
  readonly from?: number;
  readonly to: number;
  readonly status: Gap['status'] | 'recovered';
  readonly reason?: string;
  /** It still holds at the line's newest commit. */
  readonly isOngoing: boolean;
}

type Cause = Omit<Gap, 'commit'>;

/** As in `compare`, a row that fails in any one run is broken. */
function causesIn(runs: readonly Run[], measured: ReadonlySet<string>): Map<string, Cause> {
  const causes = new Map<string, Cause>();
  for (const { id, reason } of runs.flatMap(({ result }) => result.skipped))
    if (!measured.has(id)) causes.set(id, { status: 'skipped', reason });
  for (const { id, reason } of runs.flatMap(({ result }) => result.failed))
    causes.set(id, { status: 'failed', reason });
  return causes;
}

/** Why a plugin gave no rows. One that did not even load is known only by its path. */
function pluginFailure(plugin: string, runs: readonly Run[], known: ReadonlySet<string>): string | undefined {
  const contexts = runs.map(({ result }) => result.context);
  const failures = contexts.flatMap(({ failed_plugins = [] }) => failed_plugins);
  const hasLoaded = contexts.some(({ plugins }) => plugins.some(({ name }) => name === plugin));
  const failure =
    failures.find(({ name }) => name === plugin) ?? failures.find(({ name }) => !hasLoaded && !known.has(name));
  return failure && `The plugin ${failure.name} gave no rows: ${failure.reason}`;
}

/** The gaps of each id, given the runs that one line has of each commit. */
export function gapsOf(runsByCommit: readonly (readonly Run[])[]): Map<string, Gap[]> {
  const gaps: (Gap & { id: string })[] = [];
  const pluginOf = new Map<string, string>();
  let expected: string[] = [];
  for (const [commit, runs] of runsByCommit.entries()) {
    if (runs.length === 0) continue;
    const rows = runs.flatMap(({ result }) => result.specializations);
    for (const { id, plugin } of rows) pluginOf.set(id, plugin);
    const [measured, known] = [new Set(rows.map(({ id }) => id)), new Set(pluginOf.values())];
    const causes = causesIn(runs, measured);
    for (const id of expected.filter((each) => pluginOf.has(each) && !measured.has(each) && !causes.has(each))) {
      const reason = pluginFailure(pluginOf.get(id) as string, runs, known);
      if (reason) causes.set(id, { status: 'failed', reason });
    }
    for (const [id, cause] of causes) gaps.push({ id, commit, ...cause });
    expected = [...measured, ...causes.keys()];
  }
  return groupBy(gaps, ({ id }) => id);
}

/** `measured` has the commits at which the row has a time, and `newest` is the last commit of its line. */
export function statusChanges(measured: readonly number[], gaps: readonly Gap[], newest: number): StatusChange[] {
  const gapAt = new Map(gaps.map((gap) => [gap.commit, gap]));
  const commits = [...new Set([...measured, ...gapAt.keys()])].sort((a, b) => a - b);
  const changes = commits.flatMap((to, at) => {
    const [from, gap] = [commits[at - 1], gapAt.get(to)];
    // A row that this device could never run is no news.
    const isNews = from === undefined ? gap?.status === 'failed' : gap?.status !== gapAt.get(from)?.status;
    return isNews ? [{ from, to, status: gap?.status ?? ('recovered' as const), reason: gap?.reason }] : [];
  });
  return changes.map((change) => ({ ...change, isOngoing: change === changes.at(-1) && gapAt.has(newest) }));
}
