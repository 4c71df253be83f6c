import type { ElementType, ElementWgsl } from './element-type.js';
import exact from './exact.wgsl';
import sum from './f64-pack.wgsl';
import running from './f64-running.wgsl';
import f64Sum from './f64.wgsl';
import { named } from './named.js';
import { numeric, scalarWgsl } from './scalar.js';

const exactSum = (name: string): string =>
  `return pb_${name}_from_exact(pb_exact_add(pb_${name}_to_exact(a), pb_${name}_to_exact(b)));`;

// Comparisons go by bits, since WGSL's own may assume that there is no NaN. The floats below `b` are two ranges of bit
// patterns, one of each sign. Worked out from `b` alone, they cost nothing where it is a constant.

export function oneWordWgsl(
  name: string,
  carrier: string,
  exponentBits: number,
  fractionBits: number,
  add = '',
): ElementWgsl {
  const sign = 2 ** (exponentBits + fractionBits);
  const infinity = `${sign - 2 ** fractionBits}u`;
  const split = `let bits = vec2u(bitcast<u32>(a), bitcast<u32>(b)); let size = bits & vec2u(${sign - 1}u);`;
  return scalarWgsl(name, {
    carrier,
    equal: `${split} return ((bits.x == bits.y) & (size.x <= ${infinity})) | ((size.x | size.y) == 0u);`,
    less: `${split}
      let positive_end = select(0u, bits.y, bits.y <= ${infinity});
      let negative_start = select(${sign}u, ${sign + 1}u + size.y, positive_end == 0u);
      let negative_count = select(0u, ${sign + 1}u + ${infinity} - negative_start, size.y <= ${infinity});
      return (bits.x < positive_end) | (bits.x - negative_start < negative_count);`,
    add: add + exactSum(name),
    helpers: [exact],
    via: 'exact',
    to: `return pb_exact_from_float(vec2u(bitcast<u32>(x), 0u), ${exponentBits}u, ${fractionBits}u);`,
    from: `return bitcast<${carrier}>(pb_exact_to_float(x, ${exponentBits}u, ${fractionBits}u).x);`,
  });
}

// Between these exponents a sum is never subnormal or infinite, so the hardware's is exact.
const nativeSum = `
  let exponents = (vec2u(bitcast<u32>(a), bitcast<u32>(b)) >> vec2u(23u)) & vec2u(255u);
  if (all(exponents > vec2u(24u)) && all(exponents < vec2u(253u))) { return a + b; }`;

// The low word is folded into the lowest bit of the high one, which is zero in an infinity.
const f64IsNumber = (value: string): string => `((${value}.y & 0x7fffffffu) | u32(${value}.x != 0u)) <= 0x7ff00000u`;

const f64Wgsl = (): ElementWgsl => ({
  packs: { sum, running },
  ...scalarWgsl('f64', {
    carrier: 'vec2u',
    equal: `return (all(a == b) & (${f64IsNumber('a')})) | ((a.x | b.x | ((a.y | b.y) << 1u)) == 0u);`,
    less: `
    let is_number = ${f64IsNumber('b')};
    let is_positive = is_number & (b.y < 0x80000000u) & any(b != vec2u());
    let positive_end = select(vec2u(), b, is_positive);
    let before_negative = select(b | vec2u(0u, 0x80000000u), vec2u(0xffffffffu, 0x7fffffffu), is_positive | !is_number);
    let negative_top = select(0u, 0xfff00000u, is_number);
    let is_smaller_positive = a.y < positive_end.y + u32(a.x < positive_end.x);
    let is_smaller_negative = a.y >= before_negative.y + u32(a.x <= before_negative.x);
    return is_smaller_positive | (is_smaller_negative & ((a.y | u32(a.x != 0u)) <= negative_top));`,
    add: 'return pb_f64_sum(a, b);',
    helpers: [exact, f64Sum],
    via: 'exact',
    to: 'return pb_exact_from_float(x, 11u, 52u);',
    from: 'return pb_exact_to_float(x, 11u, 52u);',
  }),
});

/** Keeps a trace of the bits that a double has no room for, so that a narrower float is rounded only once. */
function roundedToOdd(value: bigint): number {
  const excess = BigInt(Math.max(0, value.toString(2).length - 52));
  const kept = value >> excess;
  return Number((kept << excess === value ? kept : kept | 1n) << excess);
}

export function float(
  name: string,
  size: number,
  round: (value: number) => number,
  parts: Pick<ElementType<number>, 'wgsl' | 'read' | 'write'>,
): ElementType<number> {
  const convert = (value: unknown): number => {
    const given = numeric(value, name);
    return round(typeof given === 'bigint' && size < 8 ? roundedToOdd(given) : Number(given));
  };
  return named({
    name,
    size,
    alignment: size,
    layout: { kind: 'float' },
    ...parts,
    convert,
    from(value) {
      const held = convert(value);
      if (Number.isFinite(held) || Object.is(held, value)) return held;
      throw new RangeError(`${value} is too large for ${name}. To get an infinity, use ${name}.convert(value).`);
    },
    equal: (a, b) => a === b,
    less: (a, b) => a < b,
    add: (a, b) => round(a + b),
    assign: (value) => value,
  });
}

export const f32 = float('f32', 4, Math.fround, {
  wgsl: oneWordWgsl('f32', 'f32', 8, 23, nativeSum),
  read: (view, at) => view.getFloat32(at, true),
  write: (view, at, value) => view.setFloat32(at, value, true),
});

// The marks let a bundler leave it out of a page that does not use it.
export const f64 = /* @__PURE__ */ float('f64', 8, Number, {
  wgsl: /* @__PURE__ */ f64Wgsl(),
  read: (view, at) => view.getFloat64(at, true),
  write: (view, at, value) => view.setFloat64(at, value, true),
});
