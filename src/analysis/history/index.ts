import { UsageError } from '../../base/errors.js';
import type { Run } from '../../results/model.js';
import { CONFIDENCE } from '../compare/statistics.js';
import { type Commit, commitsOf, type Logged } from './commits.js';
import { type Gap, gapsOf, type StatusChange, statusChanges } from './gaps.js';
import { type Line, linesOf } from './lines.js';
import { type Curve, curvesOf, timedRows } from './points.js';
import { type Moves, movesOf } from './steps.js';

/** One row on one line. A row that was never measured there has only gaps. */
export interface Series extends Curve, Moves {
  readonly line: number;
  readonly gaps: readonly Gap[];
  readonly statusChanges: readonly StatusChange[];
}

export interface History {
  readonly label: string;
  readonly thresholdPercent: number;
  readonly commits: readonly Commit[];
  readonly lines: readonly Line[];
  readonly series: readonly Series[];
  /** For each file that is not in it, a sentence that names the file and the cause. */
  readonly leftOut: readonly string[];
}

function saysSomething(run: Run): boolean {
  const { context, failed, skipped } = run.result;
  return (
    timedRows(run).length > 0 ||
    (!context.settings.dry && [failed, skipped, context.failed_plugins].some((list) => list?.length))
  );
}

/** Each row through the commits, with what changed in it. `log` is what git knows of them. */
export function historyOf(
  label: string,
  all: readonly Run[],
  log: readonly Logged[],
  thresholdPercent: number,
  unread: readonly string[] = [],
): History {
  const kept = new Set(all.filter(saysSomething));
  if (kept.size === 0) throw new UsageError(`No run in ${label} has a measured row. Dry runs have no times.`);
  const commits = commitsOf([...kept], log);
  const lines = linesOf(commits.flatMap(({ runs }) => runs));
  const byLine = lines.map((line) => {
    const own = new Set(line.runs);
    const runsByCommit = commits.map(({ runs }) => runs.filter((run) => own.has(run)));
    const [curves, gaps] = [curvesOf(runsByCommit), gapsOf(runsByCommit)];
    return { curves, gaps, newest: runsByCommit.findLastIndex(({ length }) => length > 0) };
  });
  // As in `compare`, the confidence holds for all of the tests together.
  const tests = byLine.flatMap(({ curves }) => curves).reduce((sum, { points }) => sum + points.length, 0);

  const series = byLine.flatMap(({ curves, gaps, newest }, line) => {
    const moves = movesOf(curves, (1 - CONFIDENCE) / tests, thresholdPercent);
    const measured = new Map(curves.map((curve, at) => [curve.id, { ...curve, ...(moves[at] as Moves) }]));
    return [...new Set([...measured.keys(), ...gaps.keys()])].map((id): Series => {
      const [own = { id, points: [], steps: [], creeps: [] }, ownGaps = []] = [measured.get(id), gaps.get(id)];
      const timed = own.points.map(({ commit }) => commit);
      return { ...own, line, gaps: ownGaps, statusChanges: statusChanges(timed, ownGaps, newest) };
    });
  });
  const untimed = all.filter((run) => !kept.has(run)).map((run) => `${run.label} has no times.`);
  return { label, thresholdPercent, commits, lines, series, leftOut: [...unread, ...untimed] };
}
