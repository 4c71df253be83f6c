import { refuseExtra } from '../../primitives/src/support/argument-checks.js';
import { UsageError } from '../base/errors.js';

const MAX_RANGE_VALUES = 1_000_000;

// Enough to absorb float32 rounding in the arguments, and too little to add a value past the end.
const TOLERANCE_IN_STRIDES = 0.01;

/** The numbers from `start` to `end`, both included, `stride` apart. Empty if `start` is past `end`. */
export function range(start: number, end: number, stride?: number): number[];
export function range(start: number, end: number, stride = 1, ...extra: unknown[]): number[] {
  refuseExtra('range(start, end, stride)', extra);
  const call = `range(${start}, ${end}, ${stride})`;
  const parts = [start, end, stride];
  if (!parts.every(Number.isFinite)) throw new UsageError(`${call} needs finite numbers.`);
  if (stride <= 0) throw new UsageError(`${call} needs a stride above zero.`);
  if (start > end) return [];

  const whole = parts.every(Number.isInteger);
  const length = Math.floor((end - start) / stride + (whole ? 0 : TOLERANCE_IN_STRIDES)) + 1;
  if (length > MAX_RANGE_VALUES) {
    throw new UsageError(`${call} has ${length} values, and the limit is 1,000,000. Use a larger stride.`);
  }
  return Array.from({ length }, (_, index) => {
    const value = start + index * stride;
    return whole ? value : Math.min(end, withoutRoundingNoise(value, Math.max(Math.abs(start), index * stride)));
  });
}

/** Values name rows, so 0.1 + 2 * 0.1 must be 0.3. `scale` is the size of the terms that were added. */
function withoutRoundingNoise(value: number, scale: number): number {
  const decimals = 14 - Math.floor(Math.log10(scale));
  return decimals >= 1 && decimals <= 100 ? Number(value.toFixed(decimals)) + 0 : value;
}

/** Two to the power of each exponent: `pow2(range(16, 32, 4))`. */
export function pow2(exponents: readonly number[]): number[];
export function pow2(exponents: readonly number[], ...extra: unknown[]): number[] {
  refuseExtra('pow2(exponents)', extra);
  return exponents.map((exponent) => {
    if (Number.isInteger(exponent) && exponent >= 0 && exponent <= 63) return 2 ** exponent;
    throw new UsageError(`pow2 takes whole exponents from 0 to 63, not ${exponent}.`);
  });
}
