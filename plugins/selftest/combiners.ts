// Associative operators. Those that do not commute show an item out of its place.
import type { ElementType } from 'primbench';
import { maximum, minimum, struct, sum, u16, u32, u8, vec4u } from 'primbench/primitives';
import type { Dice } from './dice.js';
import type { Operator } from './operators.js';
import { anyType, NARROW, SCALARS, textOf } from './types.js';

export interface Combiner extends Operator {
  readonly type: ElementType;
  readonly identity: unknown;
}

function own<T>(type: ElementType<T>, wgsl: string, identity: T, host: (a: T, b: T) => unknown): Combiner {
  return {
    text: `{ wgsl: '${wgsl}', identity: ${textOf(identity)} }`,
    type,
    identity,
    on: () => ({ wgsl, identity }),
    host: (a, b) => type.convert(host(a as T, b as T)),
  };
}

/** Without rounding or wrapping, which the library does once for each result. */
function add(a: unknown, b: unknown): unknown {
  if (typeof a !== 'object' || a === null) return (a as number) + (b as number);
  const others = Object.values(b as object);
  return Object.values(a).map((part, at) => add(part, others[at]));
}

function summing(dice: Dice): Combiner {
  const type = anyType(dice);
  return { text: `sum(${type.name})`, type, identity: type.from(0), on: () => sum(type), host: add };
}

function extreme(dice: Dice): Combiner {
  const [type, isLeast] = [dice.pick(SCALARS), dice.oneIn(2)];
  const operator = (isLeast ? minimum : maximum)(type);
  return {
    text: `${isLeast ? 'minimum' : 'maximum'}(${type.name})`,
    type,
    identity: operator.identity,
    on: () => operator,
    host: (a, b) => ((isLeast ? type.less(b, a) : type.less(a, b)) ? b : a),
  };
}

const xor = (dice: Dice): Combiner => own(dice.pick(NARROW) as ElementType<number>, 'a ^ b', 0, (a, b) => a ^ b);

function lastNonZero(dice: Dice): Combiner {
  const type = anyType(dice);
  const zero = type.from(0);
  const wgsl = `if ${type.wgsl.equal}(b, ${type.wgsl.type}()) { return a; } return b;`;
  return own(type, wgsl, zero, (a, b) => (type.equal(b, zero) ? a : b));
}

/** Composes the maps x → (2m + 1) x + c, whose odd factors lose nothing. */
function affine(dice: Dice): Combiner {
  const scalar = dice.pick([u8, u16, u32]);
  const type = struct({ m: scalar, c: scalar });
  const wgsl = `${type.wgsl.type}(2u * a.m * b.m + a.m + b.m, a.c * (2u * b.m + 1u) + b.c)`;
  return own(type, wgsl, { m: 0, c: 0 }, (a, b) => ({
    m: 2 * Math.imul(a.m, b.m) + a.m + b.m,
    c: Math.imul(a.c, 2 * b.m + 1) + b.c,
  }));
}

/** Multiplies triangular matrices with ones on their diagonals, beside a plain sum. */
function triangular(): Combiner {
  const wgsl = 'a + b + vec4u(0u, 0u, a.x * b.y, 0u)';
  return own(vec4u, wgsl, [0, 0, 0, 0], (a, b) => add(add(a, b), [0, 0, Math.imul(Number(a[0]), Number(b[1])), 0]));
}

export const combiner = (dice: Dice): Combiner =>
  dice.pick([summing, summing, summing, extreme, extreme, xor, lastNonZero, affine, triangular])(dice);
