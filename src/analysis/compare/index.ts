import { mean } from 'simple-statistics';
import { UsageError } from '../../base/errors.js';
import type { ComparedRow, ComparedSide, Comparison, Verdict } from '../../results/generated/comparison.js';
import { byId, type Run } from '../../results/model.js';
import { inNumericOrder } from '../../results/names.js';
import { mixedCodeObjections, refuseUnusable, rowObjections, runObjections, sameRunNotes } from './checks.js';
import { type Keep, pairById, pairByKey, type Pairing } from './pair.js';
import { type Change, changesOf, CONFIDENCE } from './statistics.js';
import { allowingForThrottling, throttleNotes, throttleObjections } from './throttling.js';
import { FLOOR_NS, judge, percent } from './verdict.js';

export type * from '../../results/generated/comparison.js';

const WORST_FIRST: readonly Verdict[] = ['slower', 'unsure', 'same', 'faster'];

const ORDER_NOTE =
  'These rows were measured one after another, so whatever the machine did in between is part of the change. ' +
  '"primbench ab --by" measures them in turns.';

/** A file, or the repeats in a folder. */
export interface Side {
  readonly label: string;
  readonly runs: readonly Run[];
}

export interface CompareOptions {
  readonly thresholdPercent: number;
  readonly allowMissing?: boolean;
  readonly force?: boolean;
  readonly keep?: Keep;
}

export function refuseEmpty({ pairs, lost, added }: Pairing): void {
  if (pairs.length > 0) return;
  const [loss] = lost;
  const hints = [
    ...(loss ? [`"${loss.id}" is measured in BASE, but ${loss.state} in NEW${loss.reason && `: ${loss.reason}`}`] : []),
    ...(added[0] ? [`"${added[0]}" is measured only in NEW`] : []),
  ];
  const otherwise = 'No row was measured, or none passes the filters';
  throw new UsageError(`No rows pair, so there is nothing to compare. ${hints.join('; ') || otherwise}.`);
}

function describeSide({ label, runs }: Side): ComparedSide {
  const gpu = runs[0]?.result.context.general.gpu;
  return { label, runs: runs.length, adapter: gpu?.name ?? '', is_software: gpu?.is_software ?? false };
}

export function refuseObjections(objections: readonly string[], { force }: CompareOptions): void {
  if (objections.length === 0 || force) return;
  const list = objections.map((objection) => `\n  ${objection}`).join('');
  throw new UsageError(`These results cannot be compared as they are:${list}\nAdd --force to compare them anyway.`);
}

function conclude(base: Side, next: Side, pair: (keep: Keep) => Pairing, options: CompareOptions): Comparison {
  for (const side of [base, next]) refuseUnusable(side.runs);
  const objections = runObjections([...new Set([...base.runs, ...next.runs])]);
  objections.push(...new Set([base, next].flatMap(({ runs }) => mixedCodeObjections(runs))));
  refuseObjections(objections, options);
  const pairing = pair(options.keep ?? (() => true));
  refuseEmpty(pairing);

  const changes = changesOf(pairing.pairs);
  objections.push(...rowObjections(pairing.pairs));
  const blind = changes.filter(({ margin, isNoisy }) => margin === undefined && !isNoisy).length;
  if (blind > 0) objections.push(`${blind} of the rows have a single batch, so no change in them can be significant`);
  const judged = pairing.pairs.map((each, at) => judge(each, changes[at] as Change, options.thresholdPercent));
  const repeats = { base: base.runs, new: next.runs };
  objections.push(...throttleObjections(judged, repeats));
  refuseObjections(objections, options);

  const rows = judged.map(({ row }) => allowingForThrottling(row, repeats));
  const broken = next.runs.flatMap(({ result }) => result.context.failed_plugins ?? []);
  const notes = [
    ...objections.map((objection) => `Forced: ${objection}.`),
    ...throttleNotes(rows),
    ...new Set(broken.map(({ name, reason }) => `The plugin ${name} gave no rows in NEW: ${reason}`)),
  ];
  return summarise({ ...pairing, base: describeSide(base), new: describeSide(next), rows, notes }, options);
}

/** Sorts the rows, worst first, and adds them up. */
export function summarise(
  parts: Pick<Comparison, 'base' | 'new' | 'rows' | 'lost' | 'added' | 'notes'>,
  options: CompareOptions,
): Comparison {
  const rank = ({ verdict }: ComparedRow): number => WORST_FIRST.indexOf(verdict);
  const rows = parts.rows.toSorted((a, b) => rank(a) - rank(b) || b.change_percent - a.change_percent || byId(a, b));
  const tally = (verdict: Verdict): number => rows.filter((row) => row.verdict === verdict).length;
  const logs = rows.map(({ change_percent }) => Math.log1p(change_percent / 100));
  return {
    schema_version: 1,
    passed: tally('slower') === 0 && (parts.lost.length === 0 || Boolean(options.allowMissing)),
    threshold_percent: options.thresholdPercent,
    floor_ns: FLOOR_NS,
    confidence: CONFIDENCE,
    base: parts.base,
    new: parts.new,
    geometric_mean_percent: logs.length > 0 ? percent(mean(logs)) : 0,
    counts: { slower: tally('slower'), faster: tally('faster'), same: tally('same'), unsure: tally('unsure') },
    rows,
    lost: inNumericOrder(parts.lost),
    added: parts.added,
    notes: parts.notes,
  };
}

/** Which rows of `next` got faster or slower than the rows of `base` with the same id. */
export function compare(base: Side, next: Side, options: CompareOptions): Comparison {
  const comparison = conclude(base, next, (keep) => pairById(base.runs, next.runs, keep), options);
  return { ...comparison, notes: [...comparison.notes, ...sameRunNotes(base.runs, next.runs)] };
}

/** Compares within one side: the rows whose meta has `key: value` are the base of those with another value. */
export function compareBy({ runs }: Side, key: string, value: string, options: CompareOptions): Comparison {
  const base = { label: `${key}=${value}`, runs };
  const comparison = conclude(
    base,
    { label: `other values of ${key}`, runs },
    (keep) => pairByKey(runs, key, value, keep),
    options,
  );
  return { ...comparison, notes: [...comparison.notes, ORDER_NOTE] };
}
