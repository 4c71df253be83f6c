// Runs at each subgroup size that the driver offers.
import { f32, f64, half, HostVector, i128, i16, i32, i64, i8, u8, unique } from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { kibibyte, seeded, someOf, threeBytes } from './support/elements.js';
import { testDevice } from './support/gpu.js';
import { algorithms, expectSelect } from './support/select.js';

const device = await testDevice();
const smallTiles = { bs: 128, ipt: 8, lb: 4 };
const TILE = smallTiles.bs * smallTiles.ipt;

const cases = [
  ['predicate', i32],
  ['predicate', i8],
  ['flag', i128, i8],
  ['predicatedFlag', i16, i64],
  ['unique', f64],
  ['uniqueByKey', i8, i32],
  ['uniqueByKey', f32, half],
].map(([name, type, second]) => ({
  label: [name, type.name, second?.name].join(' '),
  make: (length, share, random) => algorithms[name](type, second, length, share, random),
}));

describe.each(someOf(cases, 3, 1))('$label', ({ make }) => {
  const random = seeded(12);

  test('is right around the edges of words and tiles, from none kept to all', async () => {
    for (const length of [0, 1, 2, 31, 33, TILE - 1, TILE, TILE + 1, 11 * TILE + 5]) {
      for (const share of [0, 0.001, 0.5, 1])
        await expectSelect(device, make(length, share, random), random, { config: smallTiles });
    }
  });

  test('counts silent tiles itself', async () => {
    await expectSelect(device, make(13 * TILE + 1, 0.5, random), random, { config: smallTiles, [SILENT_TILES]: 3 });
  });
});

test.each(cases.filter((_, index) => index % 3 === 0))(
  '$label crosses chunk edges inside tiles, at any offset',
  async ({ make }) => {
    const random = seeded(13);
    for (const share of [0.3, 0.9, 1]) {
      await expectSelect(device, make(7000, share, random), random, {
        config: smallTiles,
        chunkLength: 1536,
        shift: 3,
      });
    }
  },
);

test('a run of equal keys spans many tiles while every tile is silent', async () => {
  const random = seeded(14);
  const problem = algorithms.unique(i16, undefined, 9 * TILE, 0.0001, random);
  expect(await expectSelect(device, problem, random, { config: smallTiles, [SILENT_TILES]: 1 })).toBeLessThan(5);
});

test.each([half, f32, f64])('as keys of $name, no NaN repeats another, and the two zeros are equal', async (type) => {
  const keys = new HostVector(type, Array(200).fill([NaN, NaN, 0, -0, 0, Infinity, Infinity]).flat());
  const call = ([first], [out], ...rest) => unique(first, first.plus(keys.length), out, ...rest);
  const problem = { inputs: [keys], moved: 1, keeps: (i) => [0, 1, 2, 5].includes(i % 7), call };
  expect(await expectSelect(device, problem, seeded(15), { config: smallTiles })).toBe(800);
});

test.each([
  { name: 'flag', type: kibibyte, length: 700 },
  { name: 'unique', type: threeBytes, length: 9000 },
  { name: 'unique', type: i32, length: 70_000 },
])('$name of $type.name is right with the default parameters', async ({ name, type, length }) => {
  const random = seeded(16);
  await expectSelect(device, algorithms[name](type, u8, length, 0.5, random), random);
});
