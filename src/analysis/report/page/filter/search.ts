import { closest, distance } from 'fastest-levenshtein';
import { groupBy } from '../../../../base/group-by.js';
import { compareValues } from '../../order.js';
import type { Named } from '../data.js';
import { type Term, termsOf } from './terms.js';
import { countOf, type Facet, type Key, spelling, valuesNamed, type Vocabulary, vocabularyOf } from './vocabulary.js';

const MOST_LISTED = 12;

function testOf({ key, value }: Term, { texts }: Vocabulary): (item: number) => boolean {
  if (!key) {
    const word = value?.toLowerCase() ?? '';
    return (item) => texts[item]?.includes(word) ?? false;
  }
  const values = value === undefined ? [...key.values.values()] : valuesNamed(key, value);
  const items = new Set(values.flatMap((each) => [...each.items]));
  return (item) => items.has(item);
}

/** A row has one value of a key, so two of them mean either. It can have many states. */
const alternatives = (terms: readonly Term[]): Term[][] => [
  ...groupBy(terms, (term) => (term.key && term.key.text !== 'is' && !term.isNegated ? term.key : term)).values(),
];

/** The places of the items that have all that the terms ask for. One that also has what they rule out takes its owner's others with it. */
export function matches(terms: readonly Term[], vocabulary: Vocabulary): number[] {
  const { texts, owners } = vocabulary;
  const testsOf = (group: readonly Term[]): ((item: number) => boolean)[] =>
    group.map((term) => testOf(term, vocabulary));
  const wanted = alternatives(terms.filter(({ isNegated }) => !isNegated)).map(testsOf);
  const unwanted = testsOf(terms.filter(({ isNegated }) => isNegated));
  const found = [...texts.keys()].filter((item) => wanted.every((tests) => tests.some((test) => test(item))));
  const ruledOut = new Set(found.filter((item) => unwanted.some((test) => test(item))).map((item) => owners[item]));
  return found.filter((item) => !ruledOut.has(owners[item]));
}

/** Some items, ready to be filtered. */
export interface Search<T> {
  readonly vocabulary: Vocabulary;
  find(filter: string): T[];
  /** How many pass the filter, and have these facets too. */
  count(filter: string, facets?: readonly Facet[]): number;
}

export function searchOf<T extends Named>(...args: Parameters<typeof vocabularyOf<T>>): Search<T> {
  const [[items], vocabulary] = [args, vocabularyOf(...args)];
  // Each count on the page asks for the same filter again.
  let last = { filter: '', found: [...items.keys()] };
  const placesOf = (filter: string): number[] => {
    if (filter !== last.filter) last = { filter, found: matches(termsOf(filter, vocabulary), vocabulary) };
    return last.found;
  };
  const count = (filter: string, facets: readonly Facet[] = []): number => {
    const holders = facets.map(([key, value]) => vocabulary.keys.get(key)?.values.get(value.toLowerCase())?.items);
    const found = placesOf(filter).filter((item) => holders.every((holder) => holder?.has(item)));
    return countOf(found, vocabulary);
  };
  return { vocabulary, count, find: (filter) => placesOf(filter).map((at) => items[at] as T) };
}

function list(names: readonly string[]): string {
  return names.slice(0, MOST_LISTED).join(', ') + (names.length > MOST_LISTED ? ' and more' : '');
}

const valuesOf = (key: Key): string[] =>
  [...key.values.values()].sort((a, b) => compareValues(a.text, b.text)).map((value) => spelling(key, value));

function hint(typed: string, names: readonly string[]): string {
  const near = names.length > 0 ? closest(typed, names) : '';
  return near && distance(typed, near) <= Math.min(2, typed.length / 3) ? ` Did you mean “${near}”?` : '';
}

function whyNoneHas({ key, value = '' }: Term, text: string, { keys }: Vocabulary): string {
  if (key?.text === 'id') return `No row has the id “${value}”.`;
  if (key && [...key.values.values()].some(({ hash }) => hash))
    return `No row changed at the commit “${value}”. Rows changed at: ${list(valuesOf(key))}.`;
  if (key) {
    const known = valuesOf(key);
    const [lack, others] = key.text === 'is' ? ['is', 'The states here'] : [`has the ${key.text}`, 'Its values'];
    return `No row ${lack} “${value}”.${hint(value, known)} ${others} are: ${list(known)}.`;
  }
  const [, name] = /^([^:=]+)[:=]/.exec(text) ?? [];
  const names = [...keys.values()].map((each) => each.text);
  if (name === 'is') return 'No row here has a mark.';
  if (name) return `No row has the key “${name}”.${hint(name, names)} The keys are: ${list(names)}.`;
  return `No row has “${value}” in its id.`;
}

/** Why a filter leaves nothing: the first term that fits no row, or else the fewest that exclude each other. */
export function whyEmpty(filter: string, vocabulary: Vocabulary): string {
  if (vocabulary.texts.length === 0) return 'There is nothing to show here.';
  const textOf = ({ start, end, isNegated }: Term): string => filter.slice(start - Number(isNegated), end);
  const isEmpty = (groups: readonly Term[][]): boolean => matches(groups.flat(), vocabulary).length === 0;
  let groups = alternatives(termsOf(filter, vocabulary));
  const [lone] = groups.find((group) => isEmpty([group])) ?? [];
  if (lone)
    return lone.isNegated ? `“${textOf(lone)}” leaves out every row.` : whyNoneHas(lone, textOf(lone), vocabulary);
  for (const group of groups) {
    const rest = groups.filter((other) => other !== group);
    if (isEmpty(rest)) groups = rest;
  }
  const quoted = groups.map((group) => `“${group.map(textOf).join(' ')}”`);
  return `${quoted.join(' and ')} each match some rows, but no row matches them together.`;
}
