import { UsageError } from '../base/errors.js';
import { groupBy } from '../base/group-by.js';
import { MAX_DEPTH, TooDeep } from './depth.js';
import type { Meta, MetaValue } from './generated/result.js';

type MetaObject = Readonly<Record<string, MetaValue>>;

/** Bytewise order of UTF-8 text, as upstream sorts. It differs from `<` only beyond U+FFFF. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

const NUMERIC_VALUE = /(?<=: )(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)/;

/** By id, but with the values that are or start with numbers by size: 4, 8, 16, and 8x8, 16x16. */
export function inNumericOrder<T extends { readonly id: string }>(rows: readonly T[]): T[] {
  // The numbers are at the odd places.
  const compare = (a: readonly string[], b: readonly string[]): number => {
    const at = a.findIndex((part, index) => part !== b[index]);
    if (at < 0 || at >= b.length) return a.length - b.length;
    const [ours = '', theirs = ''] = [a[at], b[at]];
    return (at % 2 === 1 && Number(ours) - Number(theirs)) || compareText(ours, theirs);
  };
  return rows
    .map((row) => ({ row, parts: row.id.split(NUMERIC_VALUE) }))
    .sort((a, b) => compare(a.parts, b.parts))
    .map(({ row }) => row);
}

/** Safe integers in full, and other numbers as C's `%g` prints them: with six digits, or `inFull` with all. */
function numberText(value: number, inFull: boolean): string {
  if (Number.isSafeInteger(value)) return String(value);
  const [digits = '', power] = value.toExponential(inFull ? undefined : 5).split('e');
  const exponent = Number(power);
  if (exponent >= -4 && exponent < 6) return String(inFull ? value : Number(value.toPrecision(6)));
  const sign = exponent < 0 ? '-' : '+';
  return `${inFull ? digits : Number(digits)}e${sign}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** One meta value as a name shows it. */
export function valueText(value: MetaValue, inFull = false): string {
  if (typeof value === 'object') return `{ ${nameOf(value, inFull)} }`;
  if (typeof value === 'string') return value.replace(/rocprim::|common::/g, '');
  return typeof value === 'number' ? numberText(value, inFull) : String(value);
}

/** The entries of a meta that its name shows, in the name's order. */
export function namedEntries(meta: MetaObject): [string, MetaValue][] {
  return Object.entries(meta)
    .filter(([key, value]) => key !== 'algo' && key !== 'lvl' && !(key === 'cfg' && value === 'default'))
    .sort(([a], [b]) => compareText(a, b));
}

export function nameOf(meta: MetaObject, inFull = false): string {
  return namedEntries(meta)
    .map(([key, value]) => `${key}: ${valueText(value, inFull)}`)
    .join(', ');
}

export function idOf(meta: Meta, inFull = false): string {
  return `${meta.algo}/${nameOf({ ...meta, cfg: 'default' }, inFull)}`;
}

/** Gives each row its id. Rows that differ only beyond six digits have their numbers in full. */
export function tellApart<T extends { readonly meta: Meta }>(
  rows: readonly T[],
  spell: (meta: Meta, inFull: boolean) => string,
): { row: T; id: string; inFull: boolean }[] {
  const named = rows.map((row) => ({ row, id: spell(row.meta, false), inFull: false }));
  for (const close of groupBy(named, ({ id }) => id).values()) {
    if (close.length === 1 || new Set(close.map(({ row }) => spell(row.meta, true))).size === 1) continue;
    for (const each of close) Object.assign(each, { id: spell(each.row.meta, true), inFull: true });
  }
  return named;
}

/** Whether `tellApart` had to spell a row's numbers in full. */
export function isInFull({ id, meta }: { readonly id: string; readonly meta: Meta }): boolean {
  return id !== idOf(meta) && id === idOf(meta, true);
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return 'an array';
  if (value === null || value === undefined || typeof value === 'number') return String(value);
  return typeof value === 'object' ? `an instance of ${value.constructor.name}` : `a ${typeof value}`;
}

function checkValue(value: unknown, path: readonly string[], parents: readonly unknown[]): MetaValue {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number' && Number.isFinite(value)) return value + 0; // JSON has no negative zero
  if (!isPlainObject(value) || parents.includes(value)) {
    const problem = parents.includes(value) ? 'contains itself' : `is ${describe(value)}`;
    const fix = 'Use text, a finite number, a boolean or a plain object of those; for an element type, its .name.';
    throw new UsageError(`The meta key "${path.join('.')}" ${problem}. ${fix}`);
  }
  if (parents.length === MAX_DEPTH) {
    throw new TooDeep(`The meta key "${path[0]}" nests deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`);
  }
  const keys = Object.keys(value).sort(compareText);
  return Object.fromEntries(keys.map((key) => [key, checkValue(value[key], [...path, key], [...parents, value])]));
}

/** What `meta()` returned, as it is stored: a copy with sorted keys. Throws, naming the key, if JSON cannot hold it. */
export function checkMeta(value: unknown): Meta {
  if (!isPlainObject(value) || typeof value.algo !== 'string' || value.algo === '') {
    throw new UsageError('meta() must return a plain object whose key "algo" names the algorithm.');
  }
  return checkValue(value, [], []) as Meta;
}
