import { compareValues } from '../../order.js';
import { matches } from './search.js';
import { termsOf } from './terms.js';
import { countOf, type Key, spelling, type Vocabulary } from './vocabulary.js';

const MOST = 30;

export interface Suggestion {
  readonly label: string;
  /** How many rows it would leave. A key has no count. */
  readonly count?: number;
  /** The filter up to the caret, once it is taken. */
  readonly filter: string;
}

/** Keys and values that complete the text before the caret, among the rows that the earlier terms leave. */
export function suggestions(filter: string, vocabulary: Vocabulary): Suggestion[] {
  const terms = termsOf(filter, vocabulary);
  const last = terms.at(-1)?.end === filter.length ? terms.pop() : undefined;
  const [head, typed] = [filter.slice(0, last?.start), last?.value?.toLowerCase() ?? ''];
  const narrowing = terms.filter(({ key }) => !key || key !== last?.key || key.text === 'is');
  const left = new Set(matches(narrowing, vocabulary));
  const valuesOf = (key: Key): Suggestion[] =>
    [...key.values.values()]
      .filter((value) => `${value.text} ${spelling(key, value)}`.toLowerCase().includes(typed))
      .sort((a, b) => compareValues(a.text, b.text))
      .map((value) => {
        const label = `${key.text}:${spelling(key, value)}`;
        const items = [...value.items].filter((item) => left.has(item));
        return { label, count: countOf(items, vocabulary), filter: `${head}${label} ` };
      })
      .filter(({ count }) => count > 0);

  if (last?.key) {
    const found = last.key.text === 'id' ? [] : valuesOf(last.key);
    // The list must not stand over the rows once there is nothing left to choose.
    return found.length === 1 && found[0]?.filter.toLowerCase() === `${filter.toLowerCase()} `
      ? []
      : found.slice(0, MOST);
  }
  const keys = [...vocabulary.keys.values()].filter(({ text }) => text !== 'id');
  const isInUse = ({ values }: Key): boolean =>
    [...values.values()].some(({ items }) => [...items].some((item) => left.has(item)));
  const named = keys
    .filter((key) => key.text.toLowerCase().includes(typed) && isInUse(key))
    .sort((a, b) => a.text.toLowerCase().indexOf(typed) - b.text.toLowerCase().indexOf(typed))
    .map(({ text }) => ({ label: `${text}:`, filter: `${head}${text}:` }));
  return [...named, ...(typed === '' ? [] : keys.flatMap(valuesOf))].slice(0, MOST);
}
