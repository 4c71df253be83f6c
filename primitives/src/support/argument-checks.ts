// An argument that is ignored gives a wrong result in silence, so the library's functions refuse what they do not know.
import { requireKnownKeys } from './known-keys.js';
import { show } from './show.js';

/** `usage` is the call as the manual writes it, and `extra` is what came after its last argument. */
export function refuseExtra(usage: string, extra: readonly unknown[]): void {
  // `types.map(sum)` passes an index and the array.
  if (extra.length === 0 || (extra.length === 2 && Array.isArray(extra[1]))) return;
  const given = extra.find((value) => value !== undefined);
  if (given !== undefined) throw new TypeError(`${usage} takes no more arguments, but got ${show(given)}.`);
}

/** Whether `given` is an object literal, or an instance that is used as one, as an encoder or a workspace is not. */
export function isOptions(given: unknown, known: readonly string[]): given is Readonly<Record<string, unknown>> {
  if (typeof given !== 'object' || given === null) return false;
  const prototype: unknown = Object.getPrototypeOf(given);
  return prototype === null || Object.getPrototypeOf(prototype) === null || known.some((key) => key in given);
}

/** Throws unless `given` is an object with only `known` keys. `owner` is as in "the options of struct". */
export function requireOptions(given: unknown, known: readonly string[], owner: string): void {
  if (!isOptions(given, known)) {
    throw new TypeError(`Write ${owner} in braces, as { ${known.join(', ')} }. Got ${show(given)}.`);
  }
  requireKnownKeys(given, known, owner);
}

/** Throws unless `value` is left out or `isRight`. `expected` completes "NAME is …". */
export function requireKind(name: string, value: unknown, isRight: boolean, expected: string): void {
  if (!isRight && value !== undefined) throw new TypeError(`'${name}' is ${expected}, not ${show(value)}.`);
}
