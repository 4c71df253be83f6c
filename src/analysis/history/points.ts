import { median } from 'simple-statistics';
import { groupBy } from '../../base/group-by.js';
import { inSameUnit, type Row, type Run } from '../../results/model.js';

export interface Point {
  /** Its place in `commits`. */
  readonly commit: number;
  /** The median time per item of the commit's runs, times the items of the row's latest call. */
  readonly ns: number;
  readonly rows: readonly Row[];
  readonly runs: readonly Run[];
}

/** The times of one row on one line. */
export interface Curve {
  readonly id: string;
  readonly points: readonly Point[];
}

export const timedRows = ({ result }: Run): Row[] => result.specializations.filter((row) => row.items_per_second > 0);

/** A curve for each id, given the runs that one line has of each commit. */
export function curvesOf(runsByCommit: readonly (readonly Run[])[]): Curve[] {
  const samples = runsByCommit.flatMap((runs, commit) =>
    runs.flatMap((run) => timedRows(run).map((row) => ({ commit, row, run }))),
  );
  return [...groupBy(samples, ({ row }) => row.id)].map(([id, all]) => {
    const uncounted = all.map(({ row }) => row).filter((row) => row.uncounted);
    const latest = inSameUnit(all.at(-1)?.row as Row, uncounted);
    const points = [...groupBy(all, ({ commit }) => commit)].map(([commit, group]) => {
      const rows = group.map(({ row }) => inSameUnit(row, uncounted));
      const ns = median(rows.map((row) => ((latest.items || 1) * 1e9) / row.items_per_second));
      return { commit, rows, ns, runs: group.map(({ run }) => run) };
    });
    return { id, points };
  });
}
