import {
  f32,
  f64,
  half,
  HostVector,
  huge,
  i128,
  i16,
  i32,
  i64,
  i8,
  struct,
  tuple,
  u128,
  u64,
  u8,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { kibibyte, padded, scalars } from '../support/elements.js';

test('scalars have their true sizes', () => {
  expect(scalars.map(({ name, size }) => `${name} ${size}`).join(', ')).toBe(
    'i8 1, u8 1, i16 2, u16 2, i32 4, u32 4, i64 8, u64 8, i128 16, u128 16, half 2, f32 4, f64 8',
  );
});

test("structs have C's layout and rocPRIM's names", () => {
  expect(padded).toMatchObject({
    name: 'custom<i32,f64>',
    size: 16,
    layout: { fields: [{ offset: 0 }, { offset: 8 }] },
  });
  expect(kibibyte).toMatchObject({ name: 'huge<1024,f32,f32>', size: 1024, alignment: 4 });
  expect(tuple(i8, struct({ a: i16, b: i8 }), i8)).toMatchObject({ name: 'tuple<i8,custom<i16,i8>,i8>', size: 8 });
  expect(() => huge(6, { x: i32 })).toThrow('a multiple of 4');
  expect(() => struct({})).toThrow('at least one field');
});

test('values are stored little-endian', () => {
  const hex = (type, value) => Buffer.from(new HostVector(type, [value]).bytes).toString('hex');
  expect(hex(i128, -2n)).toBe(`fe${'ff'.repeat(15)}`);
  expect(hex(u128, 2n ** 64n + 3n)).toBe('03000000000000000100000000000000');
  expect(hex(half, 6.35)).toBe('5a46');
  expect(hex(padded, { x: 1, y: -2 })).toBe('010000000000000000000000000000c0');
});

test('integers wrap around and compare by their sign', () => {
  expect([i8.add(127, 1), u8.add(255, 2), i64.add(2n ** 63n - 1n, 1n)]).toEqual([-128, 1, -(2n ** 63n)]);
  expect([i8.convert(200), u64.convert(-1), i32.convert(-2.9), i32.convert(NaN)]).toEqual([-56, 2n ** 64n - 1n, -2, 0]);
  expect(i128.less(-1n, 0n)).toBe(true);
});

test('a long integer is rounded to a float only once', () => {
  expect(f32.convert(2n ** 60n + 2n ** 36n + 1n)).toBe(2 ** 60 + 2 ** 37);
  expect(f32.convert(-(2n ** 60n) - 2n ** 36n - 1n)).toBe(-(2 ** 60) - 2 ** 37);
  expect(f32.convert(2n ** 60n + 2n ** 36n)).toBe(2 ** 60);
});

test('structs compare numerically, field by field', () => {
  expect(padded.equal({ x: 1, y: 0 }, { x: 1, y: -0 })).toBe(true);
  expect(padded.equal({ x: 1, y: NaN }, { x: 1, y: NaN })).toBe(false);
  expect(padded.less({ x: 1, y: 9 }, { x: 2, y: 0 })).toBe(true);
  expect(padded.less({ x: 1, y: 9 }, { x: 1, y: 9 })).toBe(false);
  expect(padded.from(true)).toEqual({ x: 1, y: 1 });
});

test('a value that the type cannot hold is refused, with the way to force it', () => {
  expect(() => i8.from(128)).toThrow('i8 holds the integers from -128 to 127, not 128. To wrap it, use i8.convert');
  expect(() => u8.from(-1)).toThrow('from 0 to 255');
  expect(() => i32.from(1.5)).toThrow('not 1.5');
  expect(() => i64.from(NaN)).toThrow('not NaN');
  expect(() => half.from(70000)).toThrow('too large for half');
  expect(() => f64.from('1')).toThrow('not a value of the type string');
  expect(() => padded.from({ x: 1 })).toThrow('has the fields x, y');
  expect([half.from(Infinity), f32.from(NaN), f32.from(0.1)]).toEqual([Infinity, NaN, Math.fround(0.1)]);
});
