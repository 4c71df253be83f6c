// Turns the bounds of a histogram into whole numbers of units, in which its kernel is exact.
import type { ElementType } from '../../elements/element-type.js';

export type Bound = number | bigint;

export interface Scale {
  /** The first and the last value of the type that count. Without any, the first is the greater. */
  readonly least: Bound;
  readonly greatest: Bound;
  readonly lower: bigint;
  readonly range: bigint;
  /** For floats: the biased exponent whose significands need no shift to count units. */
  readonly exponent: number;
}

/** The least value of an integer type, and the one after its greatest. */
export function limitsOf({ layout, size }: ElementType): [bigint, bigint] {
  const least = 'signed' in layout && layout.signed ? -(1n << BigInt(8 * size - 1)) : 0n;
  return [least, least + (1n << BigInt(8 * size))];
}

export function wholeBound(bound: Bound, { name }: ElementType): bigint {
  if (typeof bound === 'bigint' || Number.isInteger(bound)) return BigInt(bound);
  throw new RangeError(
    `The edges for items of ${name} are whole numbers, not ${bound}. Round it, or convert the items.`,
  );
}

function integerScale(type: ElementType, bounds: readonly [Bound, Bound]): Scale {
  const [lower, upper] = [wholeBound(bounds[0], type), wholeBound(bounds[1], type)];
  const [first, end] = limitsOf(type);
  const [least, greatest] =
    lower >= end || upper <= first ? [1n, 0n] : [lower < first ? first : lower, (upper > end ? end : upper) - 1n];
  return { least, greatest, lower: lower - first, range: upper - lower, exponent: 0 };
}

/** The neighbour of a float in its type: above it, or below. */
function stepped(type: ElementType, value: number, direction: 1 | -1): number {
  const view = new DataView(new ArrayBuffer(8));
  const from = value === 0 ? 0 * direction : value;
  type.write(view, 0, from);
  view.setBigUint64(0, view.getBigUint64(0, true) + (from * direction < 0 ? -1n : 1n), true);
  return type.read(view, 0) as number;
}

/** The least value of a float type that is not below `bound`. */
export function roundedUp(type: ElementType, bound: number): number {
  const nearest = type.convert(bound) as number;
  return nearest < bound ? stepped(type, nearest, 1) : nearest;
}

export const fractionBits = ({ size }: ElementType): number => (size === 2 ? 10 : size === 4 ? 23 : 52);

function floatScale(type: ElementType, [from, to]: readonly [number, number], bins: bigint): Scale {
  const bias = 2 ** (8 * type.size - fractionBits(type) - 2) - 1;
  // The larger bound is below 2^30 units, or 2^62 for f64.
  const top = Math.max(1 - bias, Math.floor(Math.log2(Math.max(-from, to))));
  const log = (type.size === 8 ? 61 : 29) - top;
  // 2^log alone may overflow, and a tiny bound must keep its sign.
  const inUnits = (bound: number): number => bound * 2 ** (log >> 1) * 2 ** (log - (log >> 1)) || Math.sign(bound) / 2;
  let lower = BigInt(Math.floor(inUnits(from)));
  let range = BigInt(Math.ceil(inUnits(to))) - lower;
  let exponent = top + bias;
  // Larger units are quicker, and as exact while every edge is a whole number of them.
  for (; range > 2 ** 30 && lower % 2n === 0n && range % (2n * bins) === 0n; exponent++)
    [lower, range] = [lower / 2n, range / 2n];
  return { least: roundedUp(type, from), greatest: stepped(type, roundedUp(type, to), -1), lower, range, exponent };
}

export function scaleOf(type: ElementType, lower: Bound, upper: Bound, bins: number): Scale {
  const isBound = (bound: Bound): boolean => typeof bound === 'bigint' || Number.isFinite(bound);
  if (!isBound(lower) || !isBound(upper) || !(lower < upper)) {
    throw new RangeError(`lower and upper are finite numbers, and lower is the less. They are ${lower} and ${upper}.`);
  }
  if (type.layout.kind === 'integer') return integerScale(type, [lower, upper]);
  return floatScale(type, [Number(lower), Number(upper)], BigInt(bins));
}
