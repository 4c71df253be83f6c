import { median } from 'simple-statistics';
import { UsageError } from '../../base/errors.js';
import { groupBy } from '../../base/group-by.js';
import { inSameUnit, type Row, type Run } from '../../results/model.js';
import { ASSUMED_DRIFT, CONFIDENCE } from '../compare/statistics.js';
import { FLOOR_NS, percent } from '../compare/verdict.js';
import { changePoints, noiseOf } from './change-points.js';
import { type Commit, commitsOf, type Logged } from './commits.js';
import { type Line, linesOf } from './lines.js';

/** With fewer points, a series' own moves say less of its noise than the other rows' do. */
const LEAST_FOR_OWN_NOISE = 10;

export interface Point {
  /** Its place in `commits`. */
  readonly commit: number;
  /** The median time per item of the commit's runs, times the items of the row's latest call. */
  readonly ns: number;
  readonly rows: readonly Row[];
  readonly runs: readonly Run[];
}

export interface Step {
  /** The last point of the old level, and the first of the new one. */
  readonly from: Point;
  readonly to: Point;
  readonly beforeNs: number;
  readonly afterNs: number;
  readonly changePercent: number;
  /** One side is a single commit, which may be a stray. */
  readonly isLone: boolean;
}

/** One row on one line. */
export interface Series {
  readonly line: number;
  readonly latest: Row;
  readonly points: readonly Point[];
  readonly steps: readonly Step[];
}

export interface History {
  readonly label: string;
  readonly thresholdPercent: number;
  readonly commits: readonly Commit[];
  readonly lines: readonly Line[];
  readonly series: readonly Series[];
  /** Runs with no time in them, such as dry ones. */
  readonly leftOut: readonly Run[];
}

const timedRows = ({ result }: Run): Row[] => result.specializations.filter((row) => row.items_per_second > 0);

function pointsOf(commits: readonly Commit[], line: Line): Omit<Series, 'line' | 'steps'>[] {
  const own = new Set(line.runs);
  const samples = commits.flatMap(({ runs }, commit) =>
    runs.flatMap((run) => (own.has(run) ? timedRows(run).map((row) => ({ commit, row, run })) : [])),
  );
  return [...groupBy(samples, ({ row }) => row.id).values()].map((all) => {
    const uncounted = all.map(({ row }) => row).filter((row) => row.uncounted);
    const latest = inSameUnit(all.at(-1)?.row as Row, uncounted);
    const points = [...groupBy(all, ({ commit }) => commit)].map(([commit, group]) => {
      const rows = group.map(({ row }) => inSameUnit(row, uncounted));
      const ns = median(rows.map((row) => ((latest.items || 1) * 1e9) / row.items_per_second));
      return { commit, rows, ns, runs: group.map(({ run }) => run) };
    });
    return { latest, points };
  });
}

/** Each row through the commits, with the steps in it. `log` is what git knows of them. */
export function historyOf(
  label: string,
  all: readonly Run[],
  log: readonly Logged[],
  thresholdPercent: number,
): History {
  const timed = new Set(all.filter((run) => timedRows(run).length > 0));
  if (timed.size === 0) throw new UsageError(`No run in ${label} has a measured row. Dry runs have no times.`);
  const commits = commitsOf([...timed], log);
  const lines = linesOf(commits.flatMap(({ runs }) => runs));
  const byLine = lines.map((line) => pointsOf(commits, line));
  // As in `compare`, the confidence holds for all of the tests together.
  const risk = (1 - CONFIDENCE) / byLine.flat().reduce((tests, { points }) => tests + points.length, 0);

  const series = byLine.flatMap((rows, line) => {
    const logs = rows.map(({ points }) => points.map(({ ns }) => Math.log(ns)));
    const noises = logs.map(noiseOf);
    // Over two or three commits, the moves of all rows may be one true step.
    const typical = median(logs.map(({ length }, at) => (length > 3 ? (noises[at] as number) : 0)));
    return rows.map(({ latest, points }, at): Series => {
      const noise = Math.max(ASSUMED_DRIFT, typical, points.length < LEAST_FOR_OWN_NOISE ? 0 : (noises[at] as number));
      const steps = changePoints(logs[at] as number[], { noise, risk })
        .map(({ at: place, before, after, support }) => ({
          from: points[place - 1] as Point,
          to: points[place] as Point,
          isLone: support === 1,
          beforeNs: Math.exp(before),
          afterNs: Math.exp(after),
          changePercent: percent(after - before),
        }))
        .filter((step) => Math.abs(step.changePercent) > thresholdPercent)
        .filter((step) => Math.abs(step.afterNs - step.beforeNs) > FLOOR_NS);
      return { line, latest, points, steps };
    });
  });
  return { label, thresholdPercent, commits, lines, series, leftOut: all.filter((run) => !timed.has(run)) };
}
