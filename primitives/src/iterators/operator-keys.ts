import type { ElementType } from '../elements/element-type.js';
import { requireKind } from '../support/argument-checks.js';
import { requireKnownKeys } from '../support/known-keys.js';
import { show } from '../support/show.js';

export const OPERATOR_KEYS = ['wgsl', 'constants', 'reads', 'result', 'helpers', 'host'];
export const COMBINER_KEYS = ['wgsl', 'identity', 'constants', 'reads', 'result', 'helpers', 'host'];

const isType = (type: unknown): boolean => typeof (type as ElementType | undefined)?.read === 'function';

/** A vector, or an iterator from which the indices count. */
export type Indexed = { begin(): { readonly index: number } } | { readonly index: number };

/** The iterator at which the indices of `given` start, if it is a vector or an iterator. */
export function startOf(given: unknown): { readonly sequence?: unknown } | undefined {
  const vector = given as { begin?: () => object } | undefined;
  return typeof vector?.begin === 'function' ? vector.begin() : (given as object | undefined);
}

const isIndexed = (given: unknown): boolean => startOf(given)?.sequence !== undefined;

function checkReads(reads: unknown): void {
  const isRecord = typeof reads === 'object' && reads !== null && !Array.isArray(reads) && !isIndexed(reads);
  requireKind('reads', reads, isRecord, '{ name: vector }');
  for (const [name, given] of Object.entries(reads as object)) {
    if (!/^[\p{XIDS}_]\p{XIDC}*$/u.test(name)) {
      throw new TypeError(`An operator reads a vector by a WGSL identifier, not by ${show(name)}.`);
    }
    if (!isIndexed(given)) {
      throw new TypeError(`What an operator reads as '${name}' is a vector or an iterator, not ${show(given)}.`);
    }
  }
}

/** Checks an operator that is given as an object. */
export function checkOperatorKeys(operator: object, known: readonly string[]): void {
  if ('initial' in operator) {
    throw new TypeError("'initial' is no key of an operator. Put it into the options, which come after the operator.");
  }
  requireKnownKeys(operator, known, 'an operator');
  const { constants, reads, result, helpers, host } = operator as Readonly<Record<string, unknown>>;
  requireKind('result', result, isType(result), 'an element type, such as the exported u32');
  requireKind('helpers', helpers, typeof helpers === 'string', 'WGSL text');
  requireKind('host', host, typeof host === 'function', 'a function');
  requireKind('constants', constants, typeof constants === 'object' && constants !== null, '{ name: [type, value] }');
  if (reads !== undefined) checkReads(reads);
  for (const name in constants as object) {
    const pair: unknown = Reflect.get(constants as object, name);
    if (Array.isArray(pair) && pair.length === 2 && isType(pair[0])) continue;
    throw new TypeError(`The constant '${name}' of an operator is [type, value], such as [u32, 5].`);
  }
}
