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

it.each([
  ['a function', () => 0, () => 0, 'given a function'],
  ['nothing', undefined, undefined, 'not undefined'],
  ['an expected promise', [0], Promise.resolve([0]), 'Put "await"'],
  ['a bigint against a number that it rounds to', 2n ** 53n + 1n, 2 ** 53, 'is 9007199254740993'],
  ['such a number in an array', [2 ** 53], [2n ** 53n + 1n], 'expected 9007199254740993'],
  ['0 against null', [0], [null], 'is 0, expected null'],
  ['0 against an empty array', [0], () => [], 'expected an array'],
  ['0 against empty text', [0], [''], "expected ''"],
  ['items that are missing on both sides', { length: 2 }, () => undefined, 'index 0 is undefined'],
])('assertEqual refuses %s', (_, actual, expected, message) => {
  expect(() => assertEqual(actual, expected)).toThrow(message);
});

it('assertEqual takes a bigint for the same number, and a boolean for a flag', () => {
  expect(() => assertEqual([2n ** 53n, 3n, 1, 0], [2 ** 53, 3, true, false])).not.toThrow();
  expect(() => assertEqual(3n, 3.25, { tolerance: 0.5 })).not.toThrow();
});
