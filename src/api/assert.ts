import { refuseExtra } from '../../primitives/src/support/argument-checks.js';
import { show } from '../../primitives/src/support/show.js';
import { requireOptions } from './arguments.js';
import { witness } from './witness.js';

type Scalar = number | bigint;

export interface AssertOptions {
  /** The largest absolute difference that passes. */
  readonly tolerance?: number;
  /** The same as a share of the expected value, such as 1e-5. The two add up. */
  readonly relativeTolerance?: number;
  /** What the failure calls the values. */
  readonly label?: string;
}

/**
 * Throws unless the values are equal, naming the first wrong index and both values. `expected` may be a function
 * of the index. NaN equals only NaN.
 */
export function assertEqual(actual: Scalar, expected: Scalar, options?: AssertOptions): void;
export function assertEqual(
  actual: ArrayLike<Scalar>,
  expected: ArrayLike<Scalar> | ((index: number) => Scalar),
  options?: AssertOptions,
): void;
export function assertEqual(
  actual: Scalar | ArrayLike<Scalar>,
  expected: Scalar | ArrayLike<Scalar> | ((index: number) => Scalar),
  options?: AssertOptions,
  ...extra: unknown[]
): void {
  refuseExtra('assertEqual(actual, expected, options)', extra);
  requireOptions('assertEqual', options, ['tolerance', 'relativeTolerance', 'label']);
  const { tolerance: absolute = 0, relativeTolerance: relative = 0, label = 'output' } = options ?? {};
  const tolerance = { absolute, relative };
  refuseSlips(actual, expected);
  witness.comparisons++;
  if (isScalar(actual) || isScalar(expected)) {
    if (!isScalar(actual) || !isScalar(expected)) throw new TypeError(USAGE);
    if (!isClose(actual, expected, tolerance)) throw new Error(`${label} is ${actual}, expected ${expected}`);
    witness.valuesCompared++;
    return;
  }
  if (typeof expected !== 'function' && expected.length !== actual.length) {
    throw new Error(`${label} has ${actual.length} items, expected ${expected.length}`);
  }
  for (let index = 0; index < actual.length; index++) {
    const found: unknown = actual[index];
    const wanted: unknown = typeof expected === 'function' ? expected(index) : expected[index];
    const isSame = found === wanted && found !== undefined;
    if (!isSame && !isClose(found, wanted, tolerance)) {
      throw new Error(`${label} at index ${index} is ${textOf(found)}, expected ${textOf(wanted)}`);
    }
  }
  if (actual !== expected) witness.valuesCompared += actual.length;
}

const USAGE = 'assertEqual compares two numbers, two arrays, or an array and a function of the index.';

function refuseSlips(actual: unknown, expected: unknown): void {
  if (typeof actual === 'function') {
    throw new TypeError('assertEqual was given a function as the output. Call it, and await it if it reads a buffer.');
  }
  for (const value of [actual, expected]) {
    if (value instanceof Promise) throw new TypeError('assertEqual was given a promise. Put "await" before it.');
    if (!isScalar(value) && !Number.isInteger((value as ArrayLike<unknown> | undefined)?.length)) {
      throw new TypeError(`assertEqual needs an array or a typed array, not ${show(value)}.`);
    }
  }
}

function isScalar(value: unknown): value is Scalar {
  return typeof value === 'number' || typeof value === 'bigint';
}

const textOf = (value: unknown): string => (isScalar(value) ? String(value) : show(value));

/** A boolean stands for 0 or 1, as flags do. Nothing else is turned into a number. */
function isClose(
  found: unknown,
  wanted: unknown,
  { absolute, relative }: Record<'absolute' | 'relative', number>,
): boolean {
  const a = typeof found === 'boolean' ? Number(found) : found;
  const b = typeof wanted === 'boolean' ? Number(wanted) : wanted;
  if (!isScalar(a) || !isScalar(b)) return false;
  if (a === b || Object.is(a, b)) return true;
  // A bigint must not be rounded to the number that it is compared with.
  const isExact = (typeof a === 'bigint' || typeof b === 'bigint') && isWhole(a) && isWhole(b);
  const share = Number.isFinite(Number(b)) ? relative * Math.abs(Number(b)) : 0;
  return Math.abs(isExact ? Number(BigInt(a) - BigInt(b)) : Number(a) - Number(b)) <= absolute + share;
}

const isWhole = (value: Scalar): boolean => typeof value === 'bigint' || Number.isInteger(value);
