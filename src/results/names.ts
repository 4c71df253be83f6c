import { UsageError } from '../base/errors.js';
import type { Meta, MetaValue } from './generated/result.js';

type MetaObject = Readonly<Record<string, MetaValue>>;

/** Bytewise order of UTF-8 text, as upstream sorts. It differs from `<` only beyond U+FFFF. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Safe integers in full, and other numbers as C's `%g` prints them. */
function numberText(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  const [digits, exponent] = value.toExponential(5).split('e').map(Number) as [number, number];
  if (exponent >= -4 && exponent < 6) return String(Number(value.toPrecision(6)));
  return `${digits}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** One meta value as a name shows it. */
export function valueText(value: MetaValue): string {
  if (typeof value === 'object') return `{ ${nameOf(value)} }`;
  if (typeof value === 'string') return value.replace(/rocprim::|common::/g, '');
  return typeof value === 'number' ? numberText(value) : String(value);
}

/** The entries of a meta that its name shows, in the name's order. */
export function namedEntries(meta: MetaObject): [string, MetaValue][] {
  return Object.entries(meta)
    .filter(([key, value]) => key !== 'algo' && key !== 'lvl' && !(key === 'cfg' && value === 'default'))
    .sort(([a], [b]) => compareText(a, b));
}

export function nameOf(meta: MetaObject): string {
  return namedEntries(meta)
    .map(([key, value]) => `${key}: ${valueText(value)}`)
    .join(', ');
}

export function idOf(meta: Meta): string {
  return `${meta.algo}/${nameOf({ ...meta, cfg: 'default' })}`;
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
