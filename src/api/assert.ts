type Scalar = number | bigint;

export interface AssertOptions {
  /** The largest absolute difference that passes. */
  readonly tolerance?: number;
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
  { tolerance = 0, label = 'output' }: AssertOptions = {},
): void {
  if (actual instanceof Promise) throw new TypeError('assertEqual was given a promise. Put "await" before it.');
  if (isScalar(actual) || isScalar(expected)) {
    if (!isScalar(actual) || !isScalar(expected)) {
      throw new TypeError('assertEqual compares two numbers, two arrays, or an array and a function of the index.');
    }
    if (!isClose(actual, expected, tolerance)) throw new Error(`${label} is ${actual}, expected ${expected}`);
    return;
  }
  if (typeof actual.length !== 'number') throw new TypeError('assertEqual needs an array or a typed array.');
  if (typeof expected !== 'function' && expected.length !== actual.length) {
    throw new Error(`${label} has ${actual.length} items, expected ${expected.length}`);
  }
  for (let index = 0; index < actual.length; index++) {
    const found = actual[index] as Scalar;
    const wanted = typeof expected === 'function' ? expected(index) : (expected[index] as Scalar);
    if (found !== wanted && !isClose(found, wanted, tolerance)) {
      throw new Error(`${label} at index ${index} is ${found}, expected ${wanted}`);
    }
  }
}

function isScalar(value: unknown): value is Scalar {
  return typeof value === 'number' || typeof value === 'bigint';
}

function isClose(a: Scalar, b: Scalar, tolerance: number): boolean {
  if (a === b || Object.is(a, b)) return true;
  const difference = typeof a === 'bigint' && typeof b === 'bigint' ? Number(a - b) : Number(a) - Number(b);
  return Math.abs(difference) <= tolerance;
}
