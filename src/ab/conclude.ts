import { rowObjections } from '../compare/checks.js';
import { type Comparison, refuseEmpty, refuseObjections, summarise } from '../compare/index.js';
import { settle } from '../compare/pair.js';
import { UsageError } from '../base/errors.js';
import type { Machine } from '../measure/machine.js';
import type { Versions } from './base.js';
import type { Lineup } from './lineup.js';
import type { AbOptions } from './options.js';
import type { Played } from './pair.js';

function pluginNotes({ base, next }: Lineup, { base: snapshots }: Versions): string[] {
  const failures = Object.entries({ BASE: snapshots ? base.failures : [], NEW: next.failures });
  return failures.flatMap(([side, list]) =>
    list.map(({ name, reason }) => `The plugin ${name} gave no rows in ${side}: ${reason}`),
  );
}

/** No result file would tell of a failure that costs no row of BASE. */
function failureNotes(played: readonly Played[]): string[] {
  const notes = played
    .map(({ histories }) => histories.map((history) => history?.[0]))
    .flatMap(([base, next]) => [
      ...(base?.kind === 'failed' ? [`"${base.id}" fails in BASE: ${base.reason}`] : []),
      ...(next?.kind === 'failed' && base?.kind !== 'row' ? [`"${next.id}" fails in NEW: ${next.reason}`] : []),
    ]);
  return [...new Set(notes)];
}

/** Whether a plugin or a new row fails. A row that failed in BASE too is no regression. */
function hasNewFailure(played: readonly Played[], { next }: Lineup): boolean {
  return (
    next.failures.length > 0 ||
    played.some(
      ({ histories: [before, after] }) =>
        after?.[0].kind === 'failed' && [undefined, 'skipped'].includes(before?.[0].kind),
    )
  );
}

function explained(error: UsageError, notes: readonly string[], { respell = String }: Versions): UsageError {
  return new UsageError(respell([error.message, ...notes.slice(0, 10)].join('\n')));
}

/** Before anything is measured. */
export function refuseUnpaired(lineup: Lineup, versions: Versions): void {
  if (lineup.couples.some(([base, next]) => base && next)) return;
  const examples = ['BASE', 'NEW'].flatMap((name, side) => {
    const row = lineup.couples.find((couple) => couple[side])?.[side];
    return row ? [` "${row.id}" is only in ${name}.`] : [];
  });
  const error = new UsageError(`No rows pair, so there is nothing to compare.${examples.join('')}`);
  throw explained(error, [...versions.notes, ...pluginNotes(lineup, versions)], versions);
}

/** Rows that only one side has, or that fail, count as they do in `compare`. */
export function conclude(
  played: readonly Played[],
  lineup: Lineup,
  versions: Versions,
  machine: Machine,
  options: AbOptions,
): Comparison {
  const pairing = settle(
    played.map(({ histories }) => histories),
    1,
    () => true,
  );
  const notes = [...versions.notes, ...pluginNotes(lineup, versions), ...failureNotes(played)];
  try {
    // Under --watch, the table of the rows that a save has broken says more.
    if (!options.watch || pairing.lost.length === 0) refuseEmpty(pairing);
  } catch (error) {
    throw explained(error as UsageError, notes, versions);
  }
  const objections = rowObjections(pairing.pairs);
  refuseObjections(objections, options);
  notes.push(...objections.map((objection) => `Forced: ${objection}.`));
  const side = (label: string): Comparison['base'] => ({
    label,
    runs: 1,
    adapter: machine.name,
    is_software: machine.isSoftware,
  });
  const rows = played.flatMap(({ decision }) => decision?.row ?? []);
  const [base, next] = versions.labels;
  const comparison = summarise(
    { ...pairing, base: side(base), new: side(next), rows, notes: notes.map(versions.respell ?? String) },
    options,
  );
  return { ...comparison, passed: comparison.passed && !hasNewFailure(played, lineup) };
}
