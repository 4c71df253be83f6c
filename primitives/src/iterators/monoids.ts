// The operators of reduces and scans.
import { struct, tuple } from '../elements/composites.js';
import {
  type ElementType,
  fieldsOf,
  isNative,
  isSameType,
  type Scalar,
  withoutAssignment,
} from '../elements/element-type.js';
import { f32 } from '../elements/floats.js';
import { i32, u32 } from '../elements/integers.js';
import { memoized } from '../elements/memoized.js';
import { scalarParts } from '../elements/words.js';
import { refuseExtra } from '../support/argument-checks.js';
import { checkType } from '../vectors/host-vector.js';
import { checkOperatorKeys, COMBINER_KEYS } from './operator-keys.js';
import { type Operator, total } from './operators.js';

/**
 * An associative operator on `a` and `b`, the earlier and the later. It works in the type `result`, or else in the
 * input's, and `identity` is the value that changes nothing.
 */
export type Combiner<T> = Operator<[a: T, b: T], T> & { readonly identity: NoInfer<T> | Scalar };

/** A combiner as kernels run it: items of `type` are lifted to a carrier that is quicker to combine, and lowered again. */
export interface Monoid {
  readonly type: ElementType;
  readonly carrier: ElementType;
  readonly combine: Operator;
  /** A value of the carrier. Absent if it is all zeros. */
  readonly identity?: unknown;
  readonly lift?: Operator;
  readonly lower?: Operator;
  /** Whether the order of items cannot show in the result, but for rounding. */
  readonly commutes: boolean;
}

const monoids = new WeakMap<object, Monoid>();

export function monoidOf(operator: Combiner<unknown>, inputType: ElementType): Monoid {
  const known = monoids.get(operator);
  if (known) return known;
  if (typeof operator?.wgsl === 'string') checkOperatorKeys(operator, COMBINER_KEYS);
  if (typeof operator?.wgsl !== 'string' || operator.identity === undefined) {
    throw new TypeError(
      "The operator is sum(type), minimum(type), maximum(type) or one like { wgsl: 'a * b', identity: 1 }. " +
        'Options come after it. Pass undefined for a default operator.',
    );
  }
  const type = operator.result ?? inputType;
  return { type, carrier: withoutAssignment(type), combine: operator, identity: operator.identity, commutes: false };
}

const made = new WeakMap<ElementType, Map<string, Combiner<unknown>>>();

/** Makes an operator once for each type, so that a call need not. It is frozen, since kernels use the monoid. */
function readyMade<T>(name: string, type: ElementType, make: () => [Combiner<T>, Monoid]): Combiner<T> {
  checkType(type);
  const ofType = made.get(type) ?? new Map<string, Combiner<unknown>>();
  if (!ofType.has(name)) {
    const [operator, monoid] = make();
    monoids.set(Object.freeze(operator), monoid);
    made.set(type, ofType.set(name, operator));
  }
  return ofType.get(name) as Combiner<T>;
}

/** How a scalar is summed. Those of 1 and 2 bytes are wrapped or rounded once, at the end. */
interface Summing {
  readonly carrier: ElementType;
  lift(x: string): string;
  lower(x: string): string;
}

// pack2x16float may give anything for a value that half cannot hold.
const TO_HALF = `fn pb_to_half(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  let size = bits & 0x7fffffffu;
  let beyond = select(((bits >> 16u) & 0x8000u) | 0x7c00u, 0x7e00u, size > 0x7f800000u);
  return select(beyond, pack2x16float(vec2f(x, 0.0)), size < 0x477ff000u);
}`;

function summingOf(type: ElementType): Summing {
  const same = (x: string): string => x;
  if (type.size >= 4) return { carrier: type, lift: same, lower: same };
  if (type.layout.kind === 'float') {
    return { carrier: f32, lift: (x) => `unpack2x16float(${x}).x`, lower: (x) => `pb_to_half(${x})` };
  }
  const carrier = type.wgsl.type === 'i32' ? i32 : u32;
  return { carrier, lift: same, lower: (x) => type.wgsl.convert(carrier, x) };
}

/** The WGSL for a value of `type`, from that for each of its scalars by their number. */
function assembled(type: ElementType, scalars: string[]): string {
  const fields = fieldsOf(type)?.map((field) => assembled(field.type, scalars));
  return fields ? `${type.wgsl.type}(${fields})` : (scalars.shift() as string);
}

function sumMonoid(type: ElementType): Monoid {
  const parts = scalarParts(type).map(({ type: scalar, path }) => ({ path, ...summingOf(scalar) }));
  const carriers = parts.map(({ carrier }) => carrier);
  const carrier = fieldsOf(type) ? tuple(...carriers) : (carriers[0] as ElementType);
  const member = (index: number): string => (fieldsOf(type) ? `.f${index}` : '');
  const sums = carriers.map((scalar, index) => {
    const [a, b] = [`a${member(index)}`, `b${member(index)}`];
    return isSameType(scalar, f32) ? `${a} + ${b}` : `${scalar.wgsl.add}(${a}, ${b})`;
  });
  const lifts = parts.map(({ lift, path }) => lift(`x${path}`));
  const lowers = parts.map(({ lower }, index) => lower(`x${member(index)}`));
  return {
    type,
    carrier,
    combine: total({ wgsl: assembled(carrier, sums) }),
    lift: total({ wgsl: assembled(carrier, lifts) }),
    lower: total({ wgsl: assembled(type, lowers), helpers: TO_HALF }),
    commutes: true,
  };
}

/** `a + b`. Integers wrap around, and `half` is summed as `f32`. */
export function sum<T>(type: ElementType<T>, ...extra: []): Combiner<T> {
  refuseExtra('sum(type)', extra);
  return readyMade('sum', type, () => [
    { wgsl: `${type.wgsl.add}(a, b)`, identity: 0, result: type, host: type.add },
    sumMonoid(type),
  ]);
}

export type Extreme = 'minimum' | 'maximum';

/** The value that every other beats. */
function worst(type: ElementType, extreme: Extreme): unknown {
  const { layout, size } = type;
  if ('fields' in layout) return type.from(layout.fields.map((field) => worst(field.type, extreme)));
  if (layout.kind === 'float') return extreme === 'minimum' ? Infinity : -Infinity;
  const least = layout.signed ? -(1n << BigInt(8 * size - 1)) : 0n;
  return type.convert(extreme === 'minimum' ? least - 1n : least);
}

const beats = ({ wgsl }: ElementType, extreme: Extreme, a: string, b: string): string =>
  extreme === 'minimum' ? `${wgsl.less}(${a}, ${b})` : `${wgsl.less}(${b}, ${a})`;

const hasFloats = /* @__PURE__ */ memoized((type: ElementType): boolean =>
  scalarParts(type).some((part) => part.type.layout.kind === 'float'),
);

/** Whether the way in which items are grouped can show in the result. Only the library's own operators are known. */
export const mayRound = ({ carrier, commutes }: Monoid): boolean => !commutes || hasFloats(carrier);

/** A NaN is in no order, so an item that has one is lifted to the identity. */
function choosing(type: ElementType, compared: string, identity: unknown, bWins: string, commutes: boolean): Monoid {
  const carrier = withoutAssignment(type);
  const lift = total({
    wgsl: `if (${compared}) { return x; } return none;`,
    constants: { none: [carrier, identity] } as const,
  });
  const combine = total({ wgsl: `if (${bWins}) { return b; } return a;` });
  return { type, carrier, combine, identity, lift: hasFloats(type) ? lift : undefined, commutes };
}

/** The operator that takes each scalar of `type` on its own, to the extreme that `extremeAt` gives for its path. */
function byComponent<T>(
  type: ElementType<T>,
  identity: T,
  extremeAt: (path: string) => Extreme,
  host: (a: T, b: T) => T,
): [Combiner<T>, Monoid] {
  const each = (scalar: (type: ElementType, path: string) => string): string =>
    assembled(
      type,
      scalarParts(type).map((part) => scalar(part.type, part.path)),
    );
  const wgsl = each((scalar, at) => `select(a${at}, b${at}, ${beats(scalar, extremeAt(at), `b${at}`, `a${at}`)})`);
  const numbers = each((scalar, at) => `select(none${at}, x${at}, ${scalar.wgsl.equal}(x${at}, x${at}))`);
  const lift = hasFloats(type) ? total({ wgsl: numbers, constants: { none: [type, identity] } as const }) : undefined;
  return [
    { wgsl, identity, result: type, host },
    { type, carrier: type, combine: total({ wgsl }), identity, lift, commutes: !lift },
  ];
}

function extremeNumbers<T>(extreme: Extreme, a: T, b: T): T {
  return (a as number[]).map((first, index) => {
    const second = (b as number[])[index] as number;
    return Number.isNaN(first) || (extreme === 'minimum' ? second < first : second > first) ? second : first;
  }) as T;
}

function extremeOf<T>(type: ElementType<T>, extreme: Extreme, extra: []): Combiner<T> {
  refuseExtra(`${extreme}(type)`, extra);
  return readyMade(extreme, type, () => {
    const identity = worst(type, extreme) as T;
    if (isNative(type))
      return byComponent(
        type,
        identity,
        () => extreme,
        (a, b) => extremeNumbers(extreme, a, b),
      );
    const bWins = beats(type, extreme, 'b', 'a');
    // The two zeros are equal, and the earlier stays.
    const monoid = choosing(type, `${type.wgsl.equal}(x, x)`, identity, bWins, !hasFloats(type));
    const host = (a: T, b: T): T => ((extreme === 'minimum' ? type.less(b, a) : type.less(a, b)) ? b : a);
    return [{ wgsl: monoid.combine.wgsl, identity, result: type, host }, monoid];
  });
}

/** The least item, and of equal ones the first. Items with a NaN are left out. Vectors go by component. */
export const minimum = <T>(type: ElementType<T>, ...extra: []): Combiner<T> => extremeOf(type, 'minimum', extra);

/** The greatest item, and of equal ones the first. Items with a NaN are left out. Vectors go by component. */
export const maximum = <T>(type: ElementType<T>, ...extra: []): Combiner<T> => extremeOf(type, 'maximum', extra);

export interface Box<T> {
  min: T;
  max: T;
}

/** The `minimum` and the `maximum` of vectors at once, as a `struct({ min: type, max: type })`. Items may be boxes too. */
export function boundingBox<T>(
  type: ElementType<T>,
  ...extra: []
): Combiner<Box<T>> & { readonly result: ElementType<Box<T>> } {
  refuseExtra('boundingBox(type)', extra);
  const make = (): [Combiner<Box<T>>, Monoid] => {
    if (type.layout.kind !== 'vector')
      throw new TypeError(`A bounding box is of vectors, such as vec3f, not of ${type.name}.`);
    const pair = struct({ min: type, max: type }) as ElementType<Box<T>>;
    const convert = (from: ElementType, value: string): string => {
      const isPoint = !fieldsOf(from)?.some((field) => fieldsOf(field.type));
      const point = isPoint && type.wgsl.convert(from, value);
      return point ? `${pair.wgsl.type}(${point}, ${point})` : pair.wgsl.convert(from, value);
    };
    const identity = { min: worst(type, 'minimum') as T, max: worst(type, 'maximum') as T };
    const [operator, monoid] = byComponent(
      pair,
      identity,
      (path) => (path.startsWith('.min') ? 'minimum' : 'maximum'),
      (a, b) => ({
        min: extremeNumbers('minimum', a.min, b.min),
        max: extremeNumbers('maximum', a.max, b.max),
      }),
    );
    return [operator, { ...monoid, type: { ...pair, wgsl: { ...pair.wgsl, convert } } }];
  };
  return readyMade('bounding box', type, make) as ReturnType<typeof boundingBox<T>>;
}

/** The index that stands for no item. */
export const NO_INDEX = 0xffff_ffff;

/** The same choice among tuples of an item and its index. */
export function indexedExtreme(type: ElementType, extreme: Extreme): Monoid {
  const make = (): [Combiner<unknown>, Monoid] => {
    const identity = [worst(type, extreme), NO_INDEX];
    const bWins = `${beats(type, extreme, 'b.f0', 'a.f0')} | (${type.wgsl.equal}(a.f0, b.f0) & (b.f1 < a.f1))`;
    const monoid = choosing(tuple(type, u32), `${type.wgsl.equal}(x.f0, x.f0)`, identity, bWins, true);
    return [{ wgsl: monoid.combine.wgsl, identity }, monoid];
  };
  return monoidOf(readyMade(`indexed ${extreme}`, type, make), type);
}

/** The same operator for values that are already lifted, and stay so. */
export function onCarrier<Kind extends Pick<Monoid, 'type' | 'carrier'>>(monoid: Kind): Kind {
  return { ...monoid, type: monoid.carrier, lift: undefined, lower: undefined };
}
