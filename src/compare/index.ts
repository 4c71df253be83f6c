import { geometricMean, mean } from 'simple-statistics';
import { UsageError } from '../base/errors.js';
import type {
  ComparedFigures,
  ComparedRow,
  ComparedSide,
  Comparison,
  Verdict,
} from '../results/generated/comparison.js';
import { byId, type Run } from '../results/model.js';
import { refuseUnusable, rowObjections, runObjections, sameRunNotes } from './checks.js';
import { type Keep, type Pair, pairById, pairByKey, type Pairing } from './pair.js';
import { type Change, changesOf, CONFIDENCE, levelOf } from './statistics.js';
import { type Judged, throttleNotes, throttleObjections } from './throttling.js';

export type * from '../results/generated/comparison.js';

/** Changes in the time of a call that are smaller than this are the timer's, not the kernel's. */
const FLOOR_NS = 500;
const WORST_FIRST: readonly Verdict[] = ['slower', 'unsure', 'same', 'faster'];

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

const percent = (logRatio: number): number => Math.expm1(Math.min(logRatio, 100)) * 100;

function comparedFigures(rows: Pair['base']): ComparedFigures {
  const throttled_runs = rows.filter((row) => row.throttled).length;
  return {
    time_ns: geometricMean(rows.map((row) => (row.items / row.items_per_second) * 1e9)),
    ns_per_item: Math.exp(levelOf(rows)) * 1e9,
    verified: rows.every((row) => row.verified),
    noise_timeout: rows.some((row) => row.noise_timeout),
    ...(throttled_runs > 0 && { throttled_runs }),
    timer: rows[0].timer,
  };
}

function verdictOf({ difference, margin }: Change, leastPercent: number): Verdict {
  if (!margin) return 'unsure';
  const isLarge = (logRatio: number): boolean => Math.abs(percent(logRatio)) > leastPercent;
  if (isLarge(difference) && Math.abs(difference) > margin.joint) return difference > 0 ? 'slower' : 'faster';
  // `same` raises no alarm, so it needs no allowance for the number of rows.
  return isLarge(difference - margin.own) || isLarge(difference + margin.own) ? 'unsure' : 'same';
}

function judge(pair: Pair, change: Change, thresholdPercent: number): Judged {
  const [base, next] = [comparedFigures(pair.base), comparedFigures(pair.next)];
  const { difference, margin } = change;
  const interval = margin && { low: percent(difference - margin.joint), high: percent(difference + margin.joint) };
  const floorPercent = (100 * FLOOR_NS) / (base.ns_per_item * Math.max(pair.base[0].items, pair.next[0].items));
  const leastPercent = Math.max(thresholdPercent, floorPercent);
  const row = {
    id: pair.next[0].id,
    base_id: pair.base[0].id,
    verdict: verdictOf(change, leastPercent),
    change_percent: percent(difference),
    ...(interval && { interval_percent: interval }),
    base,
    new: next,
  };
  return { row, leastPercent };
}

function refuseEmpty({ pairs, lost, added }: Pairing): void {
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

function refuseObjections(objections: readonly string[], { force }: CompareOptions): void {
  if (objections.length === 0 || force) return;
  const list = objections.map((objection) => `\n  ${objection}`).join('');
  throw new UsageError(`These results cannot be compared as they are:${list}\nAdd --force to compare them anyway.`);
}

function conclude(base: Side, next: Side, pair: (keep: Keep) => Pairing, options: CompareOptions): Comparison {
  for (const side of [base, next]) refuseUnusable(side.runs);
  const objections = runObjections([...new Set([...base.runs, ...next.runs])]);
  refuseObjections(objections, options);
  const pairing = pair(options.keep ?? (() => true));
  refuseEmpty(pairing);

  const changes = changesOf(pairing.pairs);
  objections.push(...rowObjections(pairing.pairs));
  const blind = changes.filter(({ margin }) => margin === undefined).length;
  if (blind > 0) objections.push(`${blind} of the rows have a single batch, so no change in them can be significant`);
  const judged = pairing.pairs.map((each, at) => judge(each, changes[at] as Change, options.thresholdPercent));
  objections.push(...throttleObjections(judged, { base: base.runs, new: next.runs }));
  refuseObjections(objections, options);

  const rank = ({ verdict }: ComparedRow): number => WORST_FIRST.indexOf(verdict);
  const rows = judged
    .map(({ row }) => row)
    .sort((a, b) => rank(a) - rank(b) || b.change_percent - a.change_percent || byId(a, b));
  const tally = (verdict: Verdict): number => rows.filter((row) => row.verdict === verdict).length;
  const broken = next.runs.flatMap(({ result }) => result.context.failed_plugins ?? []);
  return {
    schema_version: 1,
    passed: tally('slower') === 0 && (pairing.lost.length === 0 || Boolean(options.allowMissing)),
    threshold_percent: options.thresholdPercent,
    floor_ns: FLOOR_NS,
    confidence: CONFIDENCE,
    base: describeSide(base),
    new: describeSide(next),
    geometric_mean_percent: percent(mean(changes.map(({ difference }) => difference))),
    counts: { slower: tally('slower'), faster: tally('faster'), same: tally('same'), unsure: tally('unsure') },
    rows,
    lost: pairing.lost.sort(byId),
    added: pairing.added,
    notes: [
      ...objections.map((objection) => `Forced: ${objection}.`),
      ...throttleNotes(rows),
      ...new Set(broken.map(({ name, reason }) => `The plugin ${name} gave no rows in NEW: ${reason}`)),
    ],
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
  return conclude(
    base,
    { label: `other values of ${key}`, runs },
    (keep) => pairByKey(runs, key, value, keep),
    options,
  );
}
