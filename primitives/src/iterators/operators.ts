import type { ElementType, Scalar } from '../elements/element-type.js';
import { refuseExtra } from '../support/argument-checks.js';
import { checkOperatorKeys, type Indexed, OPERATOR_KEYS } from './operator-keys.js';

/** Outside of a call TypeScript infers an array for this pair, so an operator takes that too, and the call checks it. */
export type Constant = readonly [type: ElementType, value: unknown];

/** A pure function of elements, for kernels and optionally for the host. */
export interface Operator<Inputs extends readonly unknown[] = readonly unknown[], Result = unknown> {
  /** An expression, or a function body with `return`. It sees `x`, or `a` and `b` if it takes two. */
  readonly wgsl: string;
  /** Values that `wgsl` sees by name. They are passed at dispatch, so a new value costs no compile. */
  readonly constants?: Readonly<Record<string, Constant | readonly unknown[]>>;
  /** Vectors or iterators that `wgsl` reads as `NAME(index)`. An index outside of one gives zero. */
  readonly reads?: Readonly<Record<string, Indexed>>;
  /** Module-scope WGSL that `wgsl` calls. */
  readonly helpers?: string;
  /** The type that a transforming operator returns. Default: that of its input. */
  readonly result?: ElementType<Result>;
  /** The same function in JavaScript. Only host vectors need it. */
  host?(...inputs: Inputs): Result;
}

/** A string is short for `{ wgsl }`. */
export type Mapping<T, R = T> = Operator<[x: T], R> | string;
export type Predicate<T> = Operator<[x: T], boolean> | string;
export type Equality<T> = Operator<[a: T, b: T], boolean> | string;

export function toOperator(given: Operator | string): Operator {
  if (typeof given === 'string') return { wgsl: given };
  if (typeof given?.wgsl !== 'string') {
    throw new TypeError(
      'An operator is WGSL text, or an object with that text as "wgsl". Options come after it. Pass undefined for a default operator.',
    );
  }
  checkOperatorKeys(given, OPERATOR_KEYS);
  return given;
}

/** A test that kernels can apply to all the items of a word at once. */
export interface KnownTest {
  readonly kind: 'nonZero' | 'less' | 'equal';
  readonly type: ElementType;
}

const totalOperators = new WeakMap<Operator, KnownTest | undefined>();

/** Marks one of the library's own operators, which is harmless on any bits and so needs no guard. */
export function total<Given extends Operator>(operator: Given, test?: KnownTest): Given {
  totalOperators.set(operator, test);
  return operator;
}

export const isTotal = (operator: Operator): boolean => totalOperators.has(operator);
export const knownTestOf = (operator: Operator): KnownTest | undefined => totalOperators.get(operator);

/** `x < limit`. */
export function lessThan<T>(type: ElementType<T>, limit: NoInfer<T> | Scalar, ...extra: []): Predicate<T> {
  refuseExtra('lessThan(type, limit)', extra);
  const held = type.from(limit);
  return total(
    {
      wgsl: `${type.wgsl.less}(x, limit)`,
      constants: { limit: [type, held] },
      host: (x: T) => type.less(x, held),
    },
    { kind: 'less', type },
  );
}

/** `x + amount`. */
export function plus<T>(type: ElementType<T>, amount: NoInfer<T> | Scalar, ...extra: []): Mapping<T> {
  refuseExtra('plus(type, amount)', extra);
  const held = type.from(amount);
  return total({
    wgsl: `${type.wgsl.add}(x, amount)`,
    constants: { amount: [type, held] },
    host: (x: T) => type.add(x, held),
  });
}

/** `x != 0`, which is how C turns a value into a boolean. */
export function nonZero<T>(type: ElementType<T>, ...extra: []): Predicate<T> {
  refuseExtra('nonZero(type)', extra);
  return total(
    { wgsl: `!${type.wgsl.equal}(x, ${type.wgsl.type}())`, host: (x: T) => !type.equal(x, type.from(0)) },
    { kind: 'nonZero', type },
  );
}
