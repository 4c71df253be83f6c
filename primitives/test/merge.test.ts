// Merges, and sorts by `less`, against the host's stable sort.
import * as library from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { disguised, plainDevice } from './support/devices.js';
import { padded, randomVector, seeded, sixBytes, someOf, threeBytes, twelveBytes } from './support/elements.js';
import { freshDevice, testDevice } from './support/gpu.js';
import { coarseOrder, expectMerge, picked } from './support/merge.js';
import { expectSort } from './support/sort.js';

const { countingIterator, DeviceVector, discardIterator, merge, mergePairs, sort, sortPairs, Workspace } = library;
const { f32, f64, half, i128, i16, i32, i64, i8, mat4x4f, u32, u8, vec3f } = library;
const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
/** Tiles of 160 items. */
const config = { bs: 64, ipt: 3, wgs: 5 };
const byFour = { ...config, ways: 4 };

/** Random keys, of which many repeat. */
function keysOf(type, length, random) {
  const indices = Array.from({ length }, () => random(1 + (length >> 1)));
  return picked(randomVector(type, length + 1, random), indices);
}

/** One for each way in which a slot holds its key and value. */
const COLUMNS = [
  [i8, undefined],
  [half, u8],
  [u8, i64],
  [i16, threeBytes],
  [f32, undefined],
  [i32, padded],
  [f64, sixBytes],
  [threeBytes, half],
  [twelveBytes, undefined],
  [vec3f, u32],
  [i128, i128],
  [mat4x4f, u8],
].map(([key, value]) => ({ key, value, name: `${key.name} with ${value?.name ?? 'no values'}` }));

describe('merge', () => {
  test('takes any two lengths, and puts A first among equals', async () => {
    const [random, workspace] = [seeded(1), new Workspace()];
    const lengths = [0, 1, 2, 79, 80, 81, 159, 160, 161, 321, 13_000];
    for (const inA of lengths) {
      for (const inB of someOf(lengths, 4, inA)) {
        const [keys, values] = [keysOf(u32, inA + inB, random), randomVector(u32, inA + inB, random)];
        await expectMerge(device, keys, values, inA, random, { config, workspace });
      }
    }
  });

  test.each(someOf(COLUMNS, 2, 2))('$name', async ({ key, value }) => {
    const random = seeded(key.size);
    const settings = { config, shift: random(5), descending: random(2) === 1 };
    const keys = keysOf(key, 900, random);
    await expectMerge(device, keys, value && randomVector(value, 900, random), random(900), random, settings);
  });

  test.each(someOf([half, f32, f64], 1, 4))('orders the NaNs and zeros of $name as sort does', async (type) => {
    const random = seeded(3);
    const keys = randomVector(type, 3000, random);
    [0, -0, NaN, Infinity, -Infinity, -0, 0].forEach((key, at) => keys.set(400 * at, key));
    await expectMerge(device, keys, undefined, 1500, random, { config });
  });

  test.each([
    { inPlace: true, shift: 3 },
    { limit: 0 },
    { limit: 300, inPlace: true },
    { limit: 5000 },
    { chunkLength: 1024, shift: 3 },
    { chunkLength: 256, shift: 1, limit: 1000 },
  ])('by less, with %j', async (settings) => {
    const random = seeded(4);
    const [keys, values] = [keysOf(i16, 3000, random), randomVector(u32, 3000, random)];
    await expectMerge(device, keys, values, 1400, random, { config, ...coarseOrder(keys), ...settings });
  });

  test('takes iterators, and converts for the output', async () => {
    const thirds = library.transformIterator(countingIterator(u32), 'x / 3u');
    const [b, keys, from] = [vector(u32, [0, 1, 9]), vector(f32, 8), vector(i64, 8)];
    const [inA, inB] = [countingIterator(u32), countingIterator(u32, 100)];
    mergePairs(thirds, thirds.plus(5), inA, b.begin(), b.end(), inB, keys.begin(), from.begin());
    expect(await keys.toArray()).toEqual([0, 0, 0, 0, 1, 1, 1, 9]);
    expect((await from.toArray()).map(Number)).toEqual([0, 1, 2, 100, 3, 4, 101, 102]);
  });

  test('refuses two types, and a short output', () => {
    const [a, b] = [vector(u32, 4), vector(i32, 4)];
    expect(() => merge(a.begin(), a.end(), b.begin(), b.end(), discardIterator())).toThrow(/one type, not u32 and i32/);
    expect(() => merge(a.begin(), a.end(), a.begin(), a.end(), b.begin())).toThrow(/elements from 0 to 8/);
  });
});

describe('a sort by less', () => {
  test.each([{}, { ways: 2 }])('is stable at any length, with %j', async (more) => {
    const [random, workspace] = [seeded(5), new Workspace()];
    for (const length of [0, 1, 2, 4, 159, 160, 161, 384, 481, 640, 641, 2561, 12_000]) {
      const [keys, values] = [keysOf(u32, length, random), randomVector(u32, length, random)];
      const settings = { config: { ...byFour, ...more }, workspace, inPlace: random(2) === 1 };
      await expectSort(device, keys, values, random, { ...settings, ...coarseOrder(keys) });
    }
  });

  test.each(someOf(COLUMNS, 2, 6))('$name', async ({ key, value }) => {
    const random = seeded(key.size + 1);
    const keys = keysOf(key, 1500, random);
    const settings = { shift: random(5), descending: random(2) === 1, config: byFour, ...coarseOrder(keys) };
    await expectSort(device, keys, value && randomVector(value, 1500, random), random, settings);
  });

  test.each([
    { limit: 0 },
    { limit: 700, inPlace: true },
    { chunkLength: 2048, shift: 3 },
    { chunkLength: 256, shift: 1, inPlace: true },
  ])('takes %j', async (settings) => {
    const random = seeded(7);
    const keys = keysOf(i16, 3000, random);
    await expectSort(device, keys, undefined, random, { config: byFour, ...coarseOrder(keys), ...settings });
  });

  test('sorts indices by what the order reads', async () => {
    const random = seeded(8);
    const depths = Array.from({ length: 1000 }, () => random(50));
    const [first, order] = [countingIterator(u32), vector(u32, 1000)];
    const less = { wgsl: 'depth(a) < depth(b)', reads: { depth: vector(f32, depths) } };
    sort(first, first.plus(1000), order.begin(), { less, config: byFour });
    expect(await order.toArray()).toEqual([...depths.keys()].sort((a, b) => depths[a] - depths[b]));
  });

  test('never shows an order that loops anything but items', async () => {
    const keys = Array.from({ length: 700 }, (_, at) => 1 + ((at * 37) % 101));
    // It never ends for a zero, which is what unused memory holds.
    const helpers =
      'fn low_zeros(x: u32) -> u32 { var n = 0u; for (var y = x; y % 2u == 0u; y /= 2u) { n++; } return n; }';
    const [items, zeros] = [vector(u32, keys), (key) => Math.log2(key & -key)];
    sort(items.begin(), items.end(), items.begin(), {
      less: { wgsl: 'low_zeros(a) < low_zeros(b)', helpers },
      config: byFour,
    });
    expect(await items.toArray()).toEqual(keys.toSorted((a, b) => zeros(a) - zeros(b)));
  });

  test('refuses bits beside less, and names less for a key with fields', () => {
    const [keys, points] = [vector(u32, 4), vector(vec3f, 4)];
    expect(() => sort(keys.begin(), keys.end(), keys.begin(), { less: 'a < b', bits: [0, 8] })).toThrow(/not both/);
    expect(() => sort(points.begin(), points.end(), points.begin())).toThrow(/less: /);
  });
});

describe('mergeSort', () => {
  const algorithms = [library.mergeSort, library.mergeSortPairs];

  test.each(someOf(COLUMNS, 1, 6))('sorts $name by less', async ({ key, value }) => {
    const random = seeded(key.size + 1);
    const keys = keysOf(key, 1500, random);
    const settings = { shift: random(5), descending: random(2) === 1, config: byFour, ...coarseOrder(keys) };
    await expectSort(device, keys, value && randomVector(value, 1500, random), random, { algorithms, ...settings });
  });

  test.each(someOf([half, f32, f64], 1, 3))(
    'without less, orders the NaNs and zeros of $name as sort does',
    async (type) => {
      const random = seeded(10);
      const keys = randomVector(type, 3000, random);
      [0, -0, NaN, Infinity, -Infinity, -0, 0].forEach((key, at) => keys.set(400 * at, key));
      await expectSort(device, keys, undefined, random, { algorithms, config: byFour, inPlace: true, limit: 2900 });
    },
  );

  test('without less, orders field by field', async () => {
    const points = vector(library.vec2i, Int32Array.of(2, -1, 1, 7, 2, -3, 1, 0));
    library.mergeSort(points.begin(), points.end(), points.begin());
    expect(await points.toTypedArray()).toEqual(Int32Array.of(1, 0, 1, 7, 2, -3, 2, -1));
  });
});

test.each([
  ['default limits', plainDevice],
  [
    'few threads and workgroups',
    async () =>
      disguised(await freshDevice(), {
        limits: { maxComputeInvocationsPerWorkgroup: 128, maxComputeWorkgroupsPerDimension: 4 },
      }),
  ],
])('the default tiles work with %s', async (_, open) => {
  const [other, random] = [await open(), seeded(9)];
  const keys = keysOf(u32, 20_000, random);
  await expectMerge(other, keys, undefined, 7000, random);
  await expectSort(other, keys, undefined, random, coarseOrder(keys, 255));
});

describe('bad input still gives every pair once, and nothing else', () => {
  const [length, random, workspace] = [5000, seeded(10), new Workspace()];
  const items = Array.from({ length }, () => random(2 ** 30));
  const [first, indices] = [vector(u32, items).begin(), countingIterator(u32)];

  async function expectPermuted(call) {
    const [keys, from] = [vector(u32, length + 2), vector(u32, length + 2)];
    call(keys.begin().plus(1), from.begin().plus(1));
    const order = (await from.toArray()).slice(1, -1);
    expect(order.toSorted((a, b) => a - b)).toEqual([...items.keys()]);
    expect(await keys.toArray()).toEqual([0, ...order.map((index) => items[index]), 0]);
    return order;
  }

  test.each([1, 150, 2500])('a merge of %i unsorted items with the others', async (inA) => {
    const [middle, last] = [first.plus(inA), first.plus(length)];
    await expectPermuted((...outputs) =>
      mergePairs(first, middle, indices, middle, last, indices.plus(inA), ...outputs, { config }),
    );
  });

  test('a sort whose order errs ever more rarely, and then not at all', async () => {
    let order;
    for (const share of [1, 0.5, 0.01, 0.001, 0]) {
      const constants = { errs: [u32, Math.floor(share * (2 ** 32 - 1))] };
      const less = { wgsl: '(a < b) != ((a * 0x9e3779b1u + b) * 0x85ebca6bu < errs)', constants };
      order = await expectPermuted((...outputs) =>
        sortPairs(first, first.plus(length), indices, ...outputs, { less, config: byFour, workspace }),
      );
    }
    expect(order).toEqual([...items.keys()].sort((a, b) => items[a] - items[b]));
  });
});
