import { groupBy } from '../../base/group-by.js';
import type { Run } from '../../results/model.js';

/** One place on the time axis. Runs of a dirty tree are not of their commit, and have a place beside it. */
export interface Commit {
  /** `1a2b3c4`, `1a2b3c4-dirty`, or the date of a run that names no commit. */
  readonly label: string;
  readonly hash?: string;
  /** The commit's if git knows it, or else that of its first run. */
  readonly date: string;
  readonly subject?: string;
  readonly runs: readonly Run[];
}

/** What git knows of a commit. */
export interface Logged {
  readonly hash: string;
  readonly date: string;
  readonly subject: string;
}

export const generalOf = ({ result }: Run): Run['result']['context']['general'] => result.context.general;

/** In git's order, so that an old commit may be measured late. Those that it lacks stay where their first run falls. */
export function commitsOf(runs: readonly Run[], log: readonly Logged[]): Commit[] {
  const placed = runs
    .map((run) => {
      const { commit_hash: named, dirty, date } = generalOf(run);
      const rank = named ? log.findIndex(({ hash }) => hash.startsWith(named.toLowerCase())) : -1;
      return { run, rank, date, suffix: dirty ? '-dirty' : '', hash: log[rank]?.hash ?? (named || undefined) };
    })
    .sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const groups = [...groupBy(placed, ({ hash, suffix, date }) => (hash ? hash + suffix : date)).values()].map(
    (group) => ({ ...(group[0] as (typeof placed)[number]), runs: group.map(({ run }) => run) }),
  );
  const hashes = new Set(groups.flatMap(({ hash }) => hash ?? []));
  let digits = 7;
  while (new Set([...hashes].map((hash) => hash.slice(0, digits))).size < hashes.size) digits++;
  const known = groups
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.suffix.length - b.suffix.length);
  return groups
    .map((group) => (group.rank < 0 ? group : (known.shift() ?? group)))
    .map(({ hash, suffix, date, rank, runs: own }) => ({
      hash,
      date,
      ...log[rank],
      runs: own,
      label: hash ? hash.slice(0, digits) + suffix : date.slice(0, 19),
    }));
}
