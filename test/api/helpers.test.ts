import { describe, expect, it } from 'vitest';
import { assertEqual, randomF32, randomU32 } from '../../src/index.js';

describe('assertEqual', () => {
  it('names the first wrong index and both values', () => {
    expect(() => assertEqual([1, 5, 6], [1, 2, 3])).toThrow('output at index 1 is 5, expected 2');
    expect(() => assertEqual([0, 1, 9], (index) => index)).toThrow('index 2 is 9, expected 2');
    expect(() => assertEqual(3, 4, { label: 'count' })).toThrow('count is 3, expected 4');
    expect(() => assertEqual([1], [1, 2])).toThrow('has 1 items, expected 2');
  });

  it('lets no NaN through a tolerance, and compares big integers exactly', () => {
    expect(() => assertEqual([1.05, NaN], [1, NaN], { tolerance: 0.1 })).not.toThrow();
    expect(() => assertEqual([NaN], [1], { tolerance: 1e9 })).toThrow('is NaN');
    expect(() => assertEqual(2n ** 63n, 2n ** 63n + 1n)).toThrow('expected');
  });

  it('refuses what has no items to compare', () => {
    expect(() => assertEqual(Promise.resolve([1]), () => 2)).toThrow('"await"');
    expect(() => assertEqual(new ArrayBuffer(4), () => 2)).toThrow('typed array');
  });
});

describe('seeded data', () => {
  it('depends on the seed alone', () => {
    expect(randomU32(100, 1)).toEqual(randomU32(100, 1));
    expect(randomU32(100, 1).filter((value) => randomU32(100, 2).includes(value))).toHaveLength(0);
  });

  it('covers its range evenly', () => {
    const rolls = randomU32(60_000, 7, { min: 1, max: 6 });
    for (const face of [1, 2, 3, 4, 5, 6])
      expect(rolls.filter((roll) => roll === face).length / 10_000).toBeCloseTo(1, 1);
    const floats = randomF32(10_000, 7, { min: -2, max: 2 });
    expect([Math.min(...floats), Math.max(...floats)].map((value) => Number(value.toFixed(2)))).toEqual([-2, 2]);
  });
});
