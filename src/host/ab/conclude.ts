import { rowObjections } from '../../analysis/compare/checks.js';
import {
  type Comparison,
  type LostRow,
  refuseEmpty,
  refuseObjections,
  summarise,
} from '../../analysis/compare/index.js';
import { settle } from '../../analysis/compare/pair.js';
import { UsageError } from '../../base/errors.js';
import { groupBy } from '../../base/group-by.js';
import type { Machine } from '../../protocol/machine.js';
import type { PairResult } from './decide.js';
import type { AbOptions } from './options.js';
import type { PairPlan } from './pair-plan.js';
import type { Versions } from './versions/index.js';

function pluginNotes({ base, next }: PairPlan, { base: snapshots }: Versions): string[] {
  const failures = Object.entries({ BASE: snapshots ? base.failures : [], NEW: next.failures });
  return failures.flatMap(([side, list]) =>
    list.map(({ name, reason }) => `The plugin ${name} gave no rows in ${side}: ${reason}`),
  );
}

/** No result file would tell of a failure that costs no row of BASE. */
function failureNotes(results: readonly PairResult[]): string[] {
  const failures = results
    .map(({ histories }) => histories.map((history) => history?.[0]))
    .flatMap(([base, next]) => [
      ...(base?.kind === 'failed' ? [{ id: base.id, text: `in BASE: ${base.reason}` }] : []),
      ...(next?.kind === 'failed' && base?.kind !== 'row' ? [{ id: next.id, text: `in NEW: ${next.reason}` }] : []),
    ]);
  return [...groupBy(failures, ({ text }) => text)].map(([text, alike]) => {
    const ids = [...new Set(alike.map(({ id }) => `"${id}"`))];
    return `${ids.join(', ')} ${ids.length > 1 ? 'fail' : 'fails'} ${text}`;
  });
}

/** A row that BASE skips is not lost, so the table has no line for it. */
function skipNotes(results: readonly PairResult[]): string[] {
  const skips = results
    .map(({ histories }) => histories.map((history) => history?.[0]))
    .flatMap(([base, next]) => {
      if (next?.kind === 'skipped' && base?.kind !== 'row')
        return [{ id: next.id, text: `skipped${base?.kind === 'skipped' ? '' : ' in NEW'}: ${next.reason}` }];
      return base?.kind === 'skipped' ? [{ id: base.id, text: `skipped in BASE: ${base.reason}` }] : [];
    });
  return [...groupBy(skips, ({ text }) => text)].map(([text, alike]) => {
    const others = alike.length > 1 ? `and ${alike.length - 1} more are` : 'is';
    return `"${alike[0]?.id}" ${others} ${text}`;
  });
}

/** Whether a plugin or a new row fails. A row that failed in BASE too is no regression. */
function hasNewFailure(results: readonly PairResult[], { next }: PairPlan): boolean {
  return (
    next.failures.length > 0 ||
    results.some(
      ({ histories: [before, after] }) =>
        after?.[0].kind === 'failed' && [undefined, 'skipped'].includes(before?.[0].kind),
    )
  );
}

function changedRow({ histories: [, next], change }: PairResult): LostRow[] {
  if (!next || !change) return [];
  return [{ id: next[0].id, state: 'changed', reason: change.differences[0]?.message ?? '', outputs: change }];
}

function explained(error: UsageError, notes: readonly string[], { respell = String }: Versions): UsageError {
  return new UsageError(respell([error.message, ...notes.slice(0, 10)].join('\n')));
}

/** Before anything is measured. */
export function refuseUnpaired(pairPlan: PairPlan, versions: Versions): void {
  if (pairPlan.pairs.some(([base, next]) => base && next)) return;
  const examples = ['BASE', 'NEW'].flatMap((name, side) => {
    const row = pairPlan.pairs.find((pair) => pair[side])?.[side];
    return row ? [` "${row.id}" is only in ${name}.`] : [];
  });
  const error = new UsageError(`No rows pair, so there is nothing to compare.${examples.join('')}`);
  throw explained(error, [...versions.notes, ...pluginNotes(pairPlan, versions)], versions);
}

/** Rows that only one side has, or that fail, count as they do in `compare`. */
export function conclude(
  results: readonly PairResult[],
  pairPlan: PairPlan,
  versions: Versions,
  machine: Machine,
  options: AbOptions,
): Comparison {
  const pairing = settle(
    results.map(({ histories }) => histories),
    1,
    () => true,
  );
  const changed = results.flatMap(changedRow);
  pairing.lost.push(...changed);
  const notes = [
    ...versions.notes,
    ...pluginNotes(pairPlan, versions),
    ...failureNotes(results),
    ...skipNotes(results),
  ];
  const isBroken = hasNewFailure(results, pairPlan);
  try {
    // What NEW has broken is a regression, and not bad usage.
    if (pairing.lost.length === 0 && !isBroken) refuseEmpty(pairing);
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
  const rows = results.flatMap(({ decision }) => decision?.row ?? []);
  const [base, next] = versions.labels;
  const comparison = summarise(
    { ...pairing, base: side(base), new: side(next), rows, notes: notes.map(versions.respell ?? String) },
    options,
  );
  return { ...comparison, passed: comparison.passed && changed.length === 0 && !isBroken && pairing.pairs.length > 0 };
}
