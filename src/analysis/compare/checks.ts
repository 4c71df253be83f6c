import { UsageError } from '../../base/errors.js';
import type { Run } from '../../results/model.js';
import { outdatedRuns } from './age.js';
import { codeDifferences, describeDifference, differences } from './match.js';
import type { Pair } from './pair.js';

/** Refuses what no flag can make comparable. */
export function refuseUnusable(repeats: readonly Run[]): void {
  for (const { label, result } of repeats) {
    if (result.context.settings.dry)
      throw new UsageError(`${label} is a dry run, with no times. Run it without --dry.`);
    const empty = result.specializations.findIndex((row) => row.items_per_second === 0 || row.items === 0);
    if (empty >= 0) throw new UsageError(`${label} has a row without a time per item: .specializations[${empty}].`);
  }
  if (new Set(repeats.map(({ result: { context } }) => `${context.shard.index}/${context.shard.count}`)).size > 1) {
    const labels = repeats.slice(0, 2).map(({ label }) => label);
    throw new UsageError(
      `${labels.join(', ')}: this folder holds shards, not repeats. Join them with primbench merge.`,
    );
  }
}

/** One card's copy ceiling repeats within about 1%. Far beyond that, it is the card that changed, not the kernels. */
export const MOST_CEILING_RATIO = 1.1;

function ceilingObjections(runs: readonly Run[]): string[] {
  const [slowest, ...others] = runs
    .map(({ label, result }) => ({ label, ...result.context.general.gpu }))
    .filter((gpu) => !gpu.is_software && gpu.copy_bytes_per_second > 0)
    .sort((a, b) => a.copy_bytes_per_second - b.copy_bytes_per_second);
  const fastest = others.at(-1);
  if (!slowest || fastest?.name !== slowest.name) return [];
  const ratio = fastest.copy_bytes_per_second / slowest.copy_bytes_per_second;
  if (ratio <= MOST_CEILING_RATIO) return [];
  return [
    `the copy ceiling is ${Math.round(100 - 100 / ratio)}% lower in ${slowest.label} than in ${fastest.label}, ` +
      'so the GPU itself was slower: throttled, or shared. Repeat that run',
  ];
}

/** The reasons not to trust a comparison of these runs. */
export function runObjections(runs: readonly Run[]): string[] {
  const [first] = runs;
  const incomplete = runs.filter(({ result }) => !result.context.complete).map(({ label }) => `${label} is incomplete`);
  const mismatches = runs.flatMap(({ label, result }) =>
    first ? differences(first.result.context, result.context).map((found) => ({ found, label })) : [],
  );
  // A folder of repeats would give the same difference for each of its files.
  const distinct = new Map(mismatches.toReversed().map((entry) => [JSON.stringify(entry.found), entry]));
  const described = [...distinct.values()]
    .reverse()
    .map(({ found, label }) => describeDifference(found, first?.label ?? '', label));
  return [...new Set([...incomplete, ...outdatedRuns(runs)]), ...described, ...ceilingObjections(runs)];
}

/** A file that is left in a folder from before an edit would thin out the change, or hide it in the spread. */
export function mixedCodeObjections(repeats: readonly Run[]): string[] {
  for (const [at, a] of repeats.entries()) {
    for (const b of repeats.slice(at + 1)) {
      const [found] = codeDifferences(a.result.context, b.result.context);
      if (found)
        return [`${describeDifference(found, a.label, b.label)}, so they are not repeats. Remove the older runs`];
    }
  }
  return [];
}

/** A benchmark can choose its own stream mode, and with it its clock, so rows differ where their runs match. */
export function rowObjections(pairs: readonly Pair[]): string[] {
  return (['timer', 'stream'] as const).flatMap((what) => {
    const pair = pairs.find(({ base, next }) => base[0][what] !== next[0][what]);
    if (!pair) return [];
    const [base, next] = [pair.base[0], pair.next[0]];
    return [describeDifference({ what: `the ${what} of "${next.id}"`, a: base[what], b: next[what] }, 'BASE', 'NEW')];
  });
}

/** A run that never started leaves an earlier file in place, unmarked, and that may be a copy of BASE. */
export function sameRunNotes(base: readonly Run[], next: readonly Run[]): string[] {
  const keyOf = ({ result }: Run): string =>
    JSON.stringify([result.context.general.date, result.specializations.map((row) => row.items_per_second)]);
  const labels = new Map(base.map((run) => [keyOf(run), run.label]));
  return next.flatMap((run) => {
    const twin = labels.get(keyOf(run));
    return twin === undefined
      ? []
      : [`${run.label} holds the very same run as ${twin}, so it shows no change. Is it out of date?`];
  });
}
