import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pow2, range } from '../../src/index.js';

describe('range', () => {
  it.each([
    [
      [3, 7],
      [3, 4, 5, 6, 7],
    ],
    [
      [0, 10, 5],
      [0, 5, 10],
    ],
    [
      [0, 10, 6],
      [0, 6],
    ],
    [[0, 999, 1000], [0]],
    [
      [-4, 4, 4],
      [-4, 0, 4],
    ],
    [[2, 1], []],
    [
      [0, 1, 0.35],
      [0, 0.35, 0.7],
    ],
    [
      [0.1, 0.4, 0.1],
      [0.1, 0.2, 0.3, 0.4],
    ],
    [
      [-0.3, 0.1, 0.1],
      [-0.3, -0.2, -0.1, 0, 0.1],
    ],
  ])('turns %j into %j', ([start, end, stride], values) => {
    expect(range(start, end, stride)).toEqual(values);
  });

  it('keeps the last value when the arguments were rounded to float32', () => {
    const [start, stride] = [Math.fround(0.1), Math.fround(1e-4)];
    for (let steps = 0; steps < 1023; steps++) {
      const end = Math.fround(start + Math.fround(stride * steps));
      const values = range(start, end, stride);
      expect(values).toHaveLength(steps + 1);
      expect(values.at(-1)).toBeLessThanOrEqual(end);
    }
  });

  it('gives the same integers as a plain loop', () => {
    const bound = fc.integer({ min: -2000, max: 2000 });
    const property = fc.property(bound, bound, fc.integer({ min: 1, max: 500 }), (start, end, stride) => {
      const expected = [];
      for (let value = start; value <= end; value += stride) expected.push(value);
      expect(range(start, end, stride)).toEqual(expected);
    });
    fc.assert(property, { seed: 1 });
  });

  it('gives decimal steps exactly as they would be typed', () => {
    const thousandths = fc.integer({ min: -5000, max: 5000 });
    const property = fc.property(thousandths, fc.integer({ min: 1, max: 999 }), fc.nat(50), (start, stride, steps) => {
      const expected = Array.from({ length: steps + 1 }, (_, step) => (start + step * stride) / 1000);
      expect(range(start / 1000, expected[steps], stride / 1000)).toEqual(expected);
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });

  it('refuses a stride of zero or less, and numbers that are not finite', () => {
    expect(() => range(0, 5, 0)).toThrow('stride above zero');
    expect(() => range(5, 0, -1)).toThrow('stride above zero');
    expect(() => range(0, Infinity)).toThrow('finite');
    expect(() => range(NaN, 1)).toThrow('finite');
  });

  it('has at most a million values', () => {
    expect(range(1, 1e6)).toHaveLength(1e6);
    expect(() => range(0, 1e6)).toThrow('1,000,000');
    expect(() => range(0, 1e15)).toThrow('1,000,000');
  });
});

describe('pow2', () => {
  it('gives the powers of two', () => expect(pow2(range(16, 32, 8))).toEqual([65_536, 16_777_216, 4_294_967_296]));
  it.each([-1, 0.5, 64])('refuses the exponent %d', (exponent) => expect(() => pow2([exponent])).toThrow('0 to 63'));
});
