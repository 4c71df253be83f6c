import { distance } from 'fastest-levenshtein';
import { requireKnownKeys } from '../../primitives/src/support/known-keys.js';

const isPlain = (value: object): boolean => {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
};

/** Its fields and its methods, those of its classes too. No getter is called. */
function membersOf(value: object): [string, PropertyDescriptor][] {
  const own = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([name]) => name !== 'constructor');
  return isPlain(value) ? own : [...own, ...membersOf(Object.getPrototypeOf(value) as object)];
}

function isReadThroughThis(value: object, key: string): boolean {
  return membersOf(value).some(([name, { value: member, get }]) => {
    const method: unknown = get ?? member;
    if (name === key || typeof method !== 'function') return false;
    const words: string[] = String(method).match(/[\p{ID_Continue}$]+/gu) ?? [];
    return words.includes('this') && words.includes(key);
  });
}

function isMisspelling(typed: string, word: string): boolean {
  const [a, b] = [typed.toLowerCase(), word.toLowerCase()];
  return distance(a, b) <= b.length / 4 || (a.length === b.length && [...a].sort().join() === [...b].sort().join());
}

function refuseUnread(value: object, names: readonly string[], known: readonly string[], owner: string): void {
  const slip = names.find((name) => !known.includes(name) && !isReadThroughThis(value, name));
  if (slip !== undefined) requireKnownKeys({ [slip]: true }, known, owner);
}

/** For an object that may have members of its own. Throws for a misspelling of a known one that it lacks. */
export function refuseMisspellings(value: object, known: readonly string[], owner: string): void {
  const lacking = known.filter((word) => !(word in value));
  const names = isPlain(value) ? Object.keys(value) : membersOf(value).map(([name]) => name);
  const suspects = names.filter((name) => lacking.some((word) => isMisspelling(name, word)));
  refuseUnread(value, suspects, known, owner);
}

/**
 * Throws for a member of a plugin or a benchmark that would do nothing. A plain object may have those that its methods
 * read through `this`, and an instance of a class any but a misspelling.
 */
export function requireKnownMembers(value: object, known: readonly string[], owner: string): void {
  if (isPlain(value)) refuseUnread(value, Object.keys(value), known, owner);
  else refuseMisspellings(value, known, owner);
}
