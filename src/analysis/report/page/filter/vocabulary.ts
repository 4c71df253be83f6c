import { parseNumber, sizeIn } from '../../../../plan/parse-values.js';
import { formatSize } from '../../numbers.js';
import { compactNumber, mainType, RAISED_DIGITS } from '../axes.js';
import type { Named } from '../data.js';

/** A value that shortens a hash is also named by any other start of that hash. */
export type Facet = readonly [key: string, value: string, hash?: string];

export interface Value {
  readonly text: string;
  readonly hash?: string;
  /** The places of the items that have it. */
  readonly items: Set<number>;
}

export interface Key {
  readonly text: string;
  readonly values: Map<string, Value>;
}

/** All that can be asked of a list of items. Maps are keyed in lower case. */
export interface Vocabulary {
  readonly keys: Map<string, Key>;
  /** For each item, the text in which a plain word is looked for. */
  readonly texts: readonly string[];
  /** For each item, what it is a part of, as a row is of its pair. Items with one owner count once. */
  readonly owners: readonly unknown[];
}

function facetsOf(item: Named): Facet[] {
  const { id, algo, name, axes, marks, size } = item;
  const type = mainType(item);
  return [
    ['algo', algo],
    ...(type === undefined ? [] : [['type', type] as const]),
    ...axes,
    ...(size && !axes.some(([key]) => key === 'size') ? [['size', String(size)] as const] : []),
    ...marks.map((mark): Facet => ['is', mark]),
    ['id', id],
    ['id', `${algo}/${name}`],
  ];
}

export function vocabularyOf<T extends Named>(
  items: readonly T[],
  more: (item: T) => Facet[],
  ownerOf: (item: T) => unknown = (item) => item,
): Vocabulary {
  const keys = new Map<string, Key>();
  const texts = items.map((item, at) => {
    const facets = [...facetsOf(item), ...more(item)];
    for (const [keyText, text, hash] of facets) {
      const key = keys.get(keyText.toLowerCase()) ?? { text: keyText, values: new Map<string, Value>() };
      const value = key.values.get(text.toLowerCase()) ?? { text, hash, items: new Set<number>() };
      keys.set(keyText.toLowerCase(), key);
      key.values.set(text.toLowerCase(), value);
      value.items.add(at);
    }
    const states = facets.filter(([key]) => key === 'is').map(([, value]) => value);
    return [`${item.algo}/${item.name}`, ...states].join('\n').toLowerCase();
  });
  return { keys, texts, owners: items.map(ownerOf) };
}

export const countOf = (items: readonly number[], { owners }: Vocabulary): number =>
  new Set(items.map((item) => owners[item])).size;

/** `0.5`, `1e6`, `2^16`, `2¹⁶` or `64 KiB` */
function amountIn(text: string): number | undefined {
  const plain = text.replace(/[⁰¹²³⁴-⁹]+/, (raised) => `^${[...raised].map((c) => RAISED_DIGITS.indexOf(c)).join('')}`);
  return parseNumber(plain) ?? sizeIn(plain);
}

const squeezed = (text: string): string => text.replaceAll(' ', '').toLowerCase();

/** A result may hold less of a hash than was typed. A commit goes before the runs of its edited tree. */
function commitsNamed(commits: readonly Value[], typed: string): Value[] {
  const named = commits.filter(
    ({ text, hash = '' }) => text.startsWith(typed) || hash.toLowerCase().startsWith(typed.slice(0, hash.length)),
  );
  const clean = named.filter(({ text, hash }) => hash?.startsWith(text));
  return clean.length > 0 ? clean : named;
}

/** The values that some text names: by their letters, as the start of a hash, as numbers, or as an axis rounds them. */
export function valuesNamed({ text: key, values }: Key, typed: string): Value[] {
  const amount = amountIn(typed);
  const exact = values.get(typed.toLowerCase());
  const commits = [...values.values()].filter(({ hash }) => hash !== undefined);
  if (commits.length > 0) return exact ? [exact] : commitsNamed(commits, typed.toLowerCase());
  if (key === 'id' || !/^[+-]?[\d.]/.test(typed)) return exact ? [exact] : [];
  return [...values.values()].filter((value) => {
    const own = amountIn(value.text);
    if (value === exact || own === undefined) return value === exact;
    return (
      own === amount || (own >= 1024 && [formatSize(own), compactNumber(own)].map(squeezed).includes(squeezed(typed)))
    );
  });
}

/** A value as it is suggested. */
export function spelling(key: Key, { text }: Value): string {
  const size = key.text === 'size' ? parseNumber(text) : undefined;
  const short = size === undefined ? text : formatSize(size).replace(' ', '');
  return size !== undefined && sizeIn(short) === size ? short : text || '""';
}
