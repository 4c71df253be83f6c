import type { Run } from '../../results/model.js';

// Short of a day, so that a shard of last night's run stands out.
const MAX_HOURS_APART = 12;

/** What `context.outdated_since` means, to follow "is". */
export function outdatedText(since: string): string {
  return `outdated: a later run to its path, at ${since}, measured nothing`;
}

/** A phrase for each file that a later run was meant to replace. */
export function outdatedRuns(runs: readonly Run[]): string[] {
  return runs.flatMap(({ label, result: { context } }) =>
    context.outdated_since ? [`${label} is ${outdatedText(context.outdated_since)}`] : [],
  );
}

/** A part that is much older than another may be left from an earlier run. */
export function ageWarnings(parts: readonly Run[]): string[] {
  const dated = parts
    .map(({ label, result }) => ({ label, date: result.context.general.date }))
    .sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const newest = dated.at(-1);
  if (!newest) return [];
  const old = dated.filter(({ date }) => Date.parse(newest.date) - Date.parse(date) > MAX_HOURS_APART * 3_600_000);
  if (old.length === 0) return [];
  return [
    `${old.map(({ label, date }) => `${label} (${date})`).join(', ')} started more than ${MAX_HOURS_APART} hours ` +
      `before ${newest.label} (${newest.date}). Check that no part is left from an earlier run.`,
  ];
}
