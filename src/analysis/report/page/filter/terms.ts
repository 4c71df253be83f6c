import type { Key, Vocabulary } from './vocabulary.js';

/** A word, or a key and a value. */
export interface Term {
  /** Where it stands in the filter, without its minus. */
  readonly start: number;
  readonly end: number;
  readonly isNegated: boolean;
  readonly key?: Key;
  /** Absent after a key that stands alone. */
  readonly value?: string;
}

type Reading = Pick<Term, 'key' | 'value'> & { readonly length: number };

const QUOTED = /^(["`])(.*?)(?:\1|$)/s;
const WORD = /^(?:[\d.]+ (?:[kmgt]i?)?b(?=[\s,]|$)|\S*?(?=,?(?:\s|$)))/i;

/** The longest of some names that the text starts with, and that `after` follows. */
function longest<T extends { text: string }>(
  names: Map<string, T> | undefined,
  text: string,
  after: RegExp,
): T | undefined {
  let best: T | undefined;
  for (const [lower, name] of names ?? []) {
    const { length } = name.text;
    if (length <= (best?.text.length ?? 0) || text.slice(0, length).toLowerCase() !== lower) continue;
    if (after.test(text.slice(length))) best = name;
  }
  return best;
}

/** A value that the rows have needs no quotes, whatever is in it. */
function readValue(text: string, key?: Key): Reading {
  const known = longest(key?.values, text, /^,?(\s|$)|^,\w+:/)?.text;
  if (known !== undefined) return { key, value: known, length: known.length };
  if (/^\s/.test(text)) {
    const { length, ...rest } = readValue(text.trimStart(), key);
    return { ...rest, length: length + text.length - text.trimStart().length };
  }
  const [quoted, , inside] = QUOTED.exec(text) ?? [];
  const word = WORD.exec(text)?.[0] ?? '';
  return quoted
    ? { key, value: inside, length: quoted.length }
    : { key, value: word || undefined, length: word.length };
}

function readTerm(text: string, { keys }: Vocabulary): Reading {
  const [ids, algos] = [keys.get('id'), keys.get('algo')];
  const id = longest(ids?.values, text, /^(\s|$)/)?.text;
  if (id) return { key: ids, value: id, length: id.length };
  const algo = longest(algos?.values, text, /^\//)?.text;
  if (algo) return { key: algos, value: algo, length: algo.length + 1 };
  const key = longest(keys, text, /^[:=]/);
  if (key) {
    const reading = readValue(text.slice(key.text.length + 1), key);
    return { ...reading, length: reading.length + key.text.length + 1 };
  }
  const word = readValue(text);
  return ids?.values.has(word.value?.toLowerCase() ?? '') ? { ...word, key: ids } : word;
}

/** Splits a filter into its terms. The vocabulary tells where a value with spaces ends. */
export function termsOf(filter: string, vocabulary: Vocabulary): Term[] {
  const terms: Term[] = [];
  for (let at = 0; ;) {
    const [lead = '', minus] = /^[\s,]*(-(?![\s,]))?/.exec(filter.slice(at)) ?? [];
    const start = at + lead.length;
    if (start >= filter.length) return terms;
    const { length, ...reading } = readTerm(filter.slice(start), vocabulary);
    at = start + length;
    terms.push({ ...reading, start, end: at, isNegated: minus !== undefined });
  }
}
