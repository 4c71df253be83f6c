import type { Run } from '../../results/model.js';
import { differences } from './match.js';

interface Holder {
  readonly run: Run;
  /** No two measurements agree in all digits of these figures. */
  readonly rows: ReadonlySet<string>;
  readonly unmeasured: number;
}

function holderOf(run: Run): Holder {
  const { specializations, skipped, failed } = run.result;
  const keys = specializations.map((row) => [row.id, row.items_per_second, row.noise_percent, row.elapsed_secs.host]);
  return { run, rows: new Set(keys.map(String)), unmeasured: skipped.length + failed.length };
}

/** Whether `part` is the run of `whole` again, an earlier state of it, or a shard that was merged into it. */
function isIn(part: Holder, whole: Holder): boolean {
  for (const row of part.rows) if (!whole.rows.has(row)) return false;
  const [a, b] = [part.run.result.context, whole.run.result.context];
  if (differences(a, b).length > 0) return false;
  // A file that was resumed or merged has another date, and names no commit if its rows are of several.
  if (b.general.commit_hash !== undefined && a.general.commit_hash !== b.general.commit_hash) return false;
  if (part.rows.size > 0 && part.rows.size < whole.rows.size) return true;
  return a.general.date === b.general.date && a.general.host_name === b.general.host_name && part.rows.size > 0;
}

/** Of two files of one run, the one that says more comes first. A copy must not hide that its original is outdated. */
function fullestFirst(a: Holder, b: Holder): number {
  const [first, second] = [a.run.result.context, b.run.result.context];
  return (
    b.rows.size - a.rows.size ||
    b.unmeasured - a.unmeasured ||
    Number('outdated_since' in second) - Number('outdated_since' in first) ||
    Number(second.complete) - Number(first.complete)
  );
}

/** For each run whose measurements are all in another file, that file's run. */
export function copiesAmong(runs: readonly Run[]): Map<Run, Run> {
  const originals: Holder[] = [];
  const copies = new Map<Run, Run>();
  for (const holder of runs.map(holderOf).sort(fullestFirst)) {
    const original = originals.find((whole) => isIn(holder, whole));
    if (original) copies.set(holder.run, original.run);
    else originals.push(holder);
  }
  return copies;
}

/** Each run once, however many files hold it. */
export function withoutCopies(runs: readonly Run[]): Run[] {
  const copies = copiesAmong(runs);
  return runs.filter((run) => !copies.has(run));
}

/** For `merge`, where a file that is named twice, or that holds a part of another, may well stand for one that is missing. */
export function withoutTwins(parts: readonly Run[]): Run[] {
  const copies = copiesAmong(parts);
  const size = ({ result }: Run): number => result.specializations.length;
  return parts.filter((part) => {
    const original = copies.get(part);
    return !original || original.label === part.label || size(original) > size(part);
  });
}

/** A run that both sides have says nothing of the change, and pulls them together. A side that has no other keeps it. */
export function apart(base: readonly Run[], next: readonly Run[]): [readonly Run[], readonly Run[]] {
  const shared = new Set([...copiesAmong([...base, ...next])].flat());
  const own = (runs: readonly Run[]): readonly Run[] =>
    runs.every((run) => shared.has(run)) ? runs : runs.filter((run) => !shared.has(run));
  return [own(base), own(next)];
}
