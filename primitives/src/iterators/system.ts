import { type AlgorithmName, OWN_OPTIONS } from './signatures.js';

/** Your own versions of some algorithms, with their arguments and results. The others run as usual. */
export type System = { readonly [Name in AlgorithmName]?: (...args: never[]) => unknown };

/** An array has a `fill`, a `reduce` and a `sort` too, and is none. */
export function isSystem(given: unknown): given is System {
  if (Object(given) !== given || Symbol.iterator in (given as object)) return false;
  return Object.keys(OWN_OPTIONS).some((name) => typeof Reflect.get(given as object, name) === 'function');
}
