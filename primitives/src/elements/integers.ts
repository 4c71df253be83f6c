import type { ElementType, ElementWgsl } from './element-type.js';
import { named } from './named.js';
import { numeric, scalarWgsl } from './scalar.js';

const above = (word: string, signed: boolean): string => (signed ? `pb_sign_word(${word})` : '0u');

function smallWgsl(name: string, bits: number, signed: boolean): ElementWgsl {
  const carrier = signed ? 'i32' : 'u32';
  const wrap = (value: string): string => `return (${value} << ${32 - bits}u) >> ${32 - bits}u;`;
  return scalarWgsl(name, {
    carrier,
    equal: 'return a == b;',
    less: 'return a < b;',
    add: wrap('(a + b)'),
    via: 'wide',
    to: `return vec4u(u32(x), vec3u(${above('u32(x)', signed)}));`,
    from: wrap(`${carrier}(x.x)`),
  });
}

function longWgsl(name: string, bits: number, signed: boolean): ElementWgsl {
  const widen = (value: string): string => (bits === 64 ? `vec4u(${value}, 0u, 0u)` : value);
  const narrow = bits === 64 ? '.xy' : '';
  const carrier = bits === 64 ? 'vec2u' : 'vec4u';
  // Flipping the sign bit turns signed order into unsigned order.
  const flip = `let flip = ${carrier}(${'0u, '.repeat(bits / 32 - 1)}${signed ? '0x80000000u' : '0u'});`;
  return scalarWgsl(name, {
    carrier,
    equal: 'return all(a == b);',
    less: `${flip} return pb_wide_less(${widen('a ^ flip')}, ${widen('b ^ flip')});`,
    add: `return pb_wide_add(${widen('a')}, ${widen('b')})${narrow};`,
    via: 'wide',
    to: bits === 64 ? `return vec4u(x, vec2u(${above('x.y', signed)}));` : 'return x;',
    from: `return x${narrow};`,
  });
}

interface Codec<T> {
  read(view: DataView, at: number): T;
  write(view: DataView, at: number, value: T): void;
}

function integer<T extends number | bigint>(
  name: string,
  toHost: (value: bigint) => T,
  wgslOf: typeof smallWgsl,
  codec: Codec<T>,
): ElementType<T> {
  const signed = name.startsWith('i');
  const bits = Number(name.slice(1));
  const wrap = (value: bigint): T => toHost(signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
  const convert = (value: unknown): T => {
    const given = numeric(value, name);
    // JavaScript's shifts cut and wrap as a cast does, and are many times faster than a bigint.
    if (bits <= 32 && typeof given === 'number') {
      return (signed ? (given << (32 - bits)) >> (32 - bits) : (given << (32 - bits)) >>> (32 - bits)) as T;
    }
    return wrap(typeof given === 'bigint' ? given : BigInt(Number.isFinite(given) ? Math.trunc(given) : 0));
  };
  return named({
    name,
    size: bits / 8,
    alignment: bits / 8,
    layout: { kind: 'integer', signed },
    wgsl: wgslOf(name, bits, signed),
    ...codec,
    convert,
    from(value) {
      const given = numeric(value, name);
      const held = convert(given);
      if (held <= given && held >= given) return held;
      const least = signed ? -(1n << BigInt(bits - 1)) : 0n;
      const most = least + (1n << BigInt(bits)) - 1n;
      throw new RangeError(
        `${name} holds the integers from ${least} to ${most}, not ${given}. To wrap it, use ${name}.convert(value).`,
      );
    },
    equal: (a, b) => a === b,
    less: (a, b) => a < b,
    add: (a, b) => wrap(BigInt(a) + BigInt(b)),
    assign: (value) => value,
  });
}

function small(name: string, access: `${'Int' | 'Uint'}${8 | 16 | 32}`): ElementType<number> {
  return integer(name, Number, smallWgsl, {
    read: (view, at) => view[`get${access}`](at, true),
    write: (view, at, value) => view[`set${access}`](at, value, true),
  });
}

function long(name: string, access: 'BigInt64' | 'BigUint64'): ElementType<bigint> {
  return integer(name, BigInt, longWgsl, {
    read: (view, at) => view[`get${access}`](at, true),
    write: (view, at, value) => view[`set${access}`](at, value, true),
  });
}

function doubleLong(name: string, high: ElementType<bigint>): ElementType<bigint> {
  return integer(name, BigInt, longWgsl, {
    read: (view, at) => (high.read(view, at + 8) << 64n) | view.getBigUint64(at, true),
    write(view, at, value) {
      view.setBigUint64(at, value, true);
      high.write(view, at + 8, value >> 64n);
    },
  });
}

// The marks let a bundler leave out those that a page does not use.
export const i8 = /* @__PURE__ */ small('i8', 'Int8');
export const u8 = /* @__PURE__ */ small('u8', 'Uint8');
export const i16 = /* @__PURE__ */ small('i16', 'Int16');
export const u16 = /* @__PURE__ */ small('u16', 'Uint16');
export const i32 = /* @__PURE__ */ small('i32', 'Int32');
export const u32 = /* @__PURE__ */ small('u32', 'Uint32');
export const i64 = /* @__PURE__ */ long('i64', 'BigInt64');
export const u64 = /* @__PURE__ */ long('u64', 'BigUint64');
export const i128 = /* @__PURE__ */ doubleLong('i128', i64);
export const u128 = /* @__PURE__ */ doubleLong('u128', u64);
