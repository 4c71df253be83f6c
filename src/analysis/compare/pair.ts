import { UsageError } from '../../base/errors.js';
import type { LostRow } from '../../results/generated/comparison.js';
import { inSameUnit, type MetaValue, type Outcome, outcomesOf, type Row, type Run } from '../../results/model.js';
import { isInFull, nameOf, valueText } from '../../results/names.js';

/** A row of BASE and its row of NEW, each once for every repeat that measured it. */
export interface Pair {
  readonly base: readonly [Row, ...Row[]];
  readonly next: readonly [Row, ...Row[]];
}

export interface Pairing {
  readonly pairs: Pair[];
  readonly lost: LostRow[];
  readonly added: string[];
}

/** The outcomes of one id over the repeats of a side. */
export type History = [Outcome, ...Outcome[]];

type Named = Pick<Outcome, 'id' | 'name' | 'meta'>;

/** The user's filters. A pair goes by its row of NEW. */
export type Keep = (row: Outcome) => boolean;

function historiesOf(runs: readonly Run[]): Map<string, History> {
  const histories = new Map<string, History>();
  for (const outcome of runs.flatMap(({ result }) => outcomesOf(result))) {
    histories.set(outcome.id, [outcome, ...(histories.get(outcome.id) ?? [])]);
  }
  return histories;
}

const measured = (history: readonly Outcome[]): Row[] => history.filter((outcome) => outcome.kind === 'row');

/** A row is lost if any one repeat loses it: a kernel that fails now and then is broken. */
function lossOf(base: readonly Row[], next: readonly Outcome[], repeats: number): Omit<LostRow, 'id'> | undefined {
  const unmeasured =
    next.find((outcome) => outcome.kind === 'failed') ?? next.find((outcome) => outcome.kind === 'skipped');
  if (unmeasured) return { state: unmeasured.kind, reason: unmeasured.reason };
  if (next.length < repeats) {
    return { state: 'missing', reason: next.length > 0 ? `in only ${next.length} of ${repeats} repeats` : '' };
  }
  const lostItsCheck = base.some((row) => row.verified) && measured(next).some((row) => !row.verified);
  return lostItsCheck ? { state: 'unverified', reason: '' } : undefined;
}

export function settle(couples: readonly [base?: History, next?: History][], repeats: number, keep: Keep): Pairing {
  const pairing: Pairing = { pairs: [], lost: [], added: [] };
  for (const [baseHistory = [], nextHistory = []] of couples) {
    const subject = nextHistory[0] ?? baseHistory[0];
    if (!subject || !keep(subject)) continue;
    const all = measured([...baseHistory, ...nextHistory]);
    const [base, ...moreBase] = measured(baseHistory).map((row) => inSameUnit(row, all));
    const [next, ...moreNext] = measured(nextHistory).map((row) => inSameUnit(row, all));
    if (!base) {
      if (next) pairing.added.push(next.id);
      continue;
    }
    if (next) pairing.pairs.push({ base: [base, ...moreBase], next: [next, ...moreNext] });
    const loss = lossOf([base, ...moreBase], nextHistory, repeats);
    if (loss) pairing.lost.push({ id: subject.id, ...loss });
  }
  return pairing;
}

export function pairById(baseRuns: readonly Run[], nextRuns: readonly Run[], keep: Keep): Pairing {
  const [base, next] = [historiesOf(baseRuns), historiesOf(nextRuns)];
  const ids = [...new Set([...base.keys(), ...next.keys()])];
  return settle(
    ids.map((id) => [base.get(id), next.get(id)]),
    nextRuns.length,
    keep,
  );
}

/** `0.5` names the probability that prints as `0.50`. */
function isValue(text: string, typed: string): boolean {
  return text === typed || (text.trim() !== '' && Number(text) === Number(typed));
}

/** Pairs each row that has another value of the key with the row that has the given one, and is otherwise the same. */
export function couplesByKey<T extends readonly [Named, ...unknown[]]>(
  all: readonly T[],
  key: string,
  baseValue: string,
): [base?: T, next?: T][] {
  const valueIn = ([row]: T): string => valueText(row.meta[key] as MetaValue, isInFull(row));
  const keyed = all.filter(([{ meta }]) => Object.hasOwn(meta, key));
  const spellRest = ([{ meta }]: T, inFull: boolean): string => {
    const rest = { ...meta, cfg: 'default', [key]: '' };
    return JSON.stringify([rest.algo, nameOf(rest, inFull)]);
  };
  // Where one row needs all its digits, so do its possible partners.
  const close = new Set(keyed.filter(([row]) => isInFull(row)).map((row) => spellRest(row, false)));
  const restOf = (row: T): string => spellRest(row, close.has(spellRest(row, false)));
  const bases = new Map(keyed.filter((row) => isValue(valueIn(row), baseValue)).map((row) => [restOf(row), row]));
  if (bases.size === 0) {
    const known = keyed.length > 0 ? keyed.map(valueIn) : all.flatMap(([{ meta }]) => Object.keys(meta));
    const list = `${keyed.length > 0 ? `values of ${key}` : 'meta keys'} are: ${[...new Set(known)].slice(0, 30).join(', ')}`;
    throw new UsageError(`--by: no row has ${key}=${baseValue}. The ${list}.`);
  }
  const others = keyed.filter((row) => !isValue(valueIn(row), baseValue));
  const partnered = new Set(others.map(restOf));
  const alone = [...bases].filter(([rest]) => !partnered.has(rest)).map(([, row]): [T] => [row]);
  return [...others.map((row): [T | undefined, T] => [bases.get(restOf(row)), row]), ...alone];
}

export function pairByKey(runs: readonly Run[], key: string, baseValue: string, keep: Keep): Pairing {
  return settle(couplesByKey([...historiesOf(runs).values()], key, baseValue), runs.length, keep);
}

/** `--by KEY=VALUE` */
export function parseBy(text: string): [key: string, value: string] {
  const [, key, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!key || !value) throw new UsageError(`--by takes KEY=VALUE, such as impl=luma, not ${JSON.stringify(text)}.`);
  return [key.trim(), value.trim()];
}
