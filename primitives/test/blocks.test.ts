// Merges and merge sorts of more than two bindings, on a device that claims small ones.
import * as library from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { disguised } from './support/devices.js';
import { randomVector, seeded, someOf, threeBytes, twelveBytes } from './support/elements.js';
import { freshAdapter } from './support/gpu.js';
import { coarseOrder, expectMerge } from './support/merge.js';
import { expectSort, repeatingKeys } from './support/sort.js';

const { countingIterator, DeviceVector, discardIterator, transformIterator, Workspace } = library;
const { f32, i16, i64, u32, u8, vec4u } = library;
const BINDING = 4096;
const device = disguised(await (await freshAdapter()).requestDevice(), {
  limits: { maxStorageBufferBindingSize: BINDING },
});
const vector = (type, contents) => new DeviceVector(device, type, contents);
const ends = (items) => [items.begin(), items.end()];
const config = { bs: 64, ipt: 3, wgs: 5 };

const COLUMNS = [
  [u8, undefined],
  [f32, undefined],
  [i16, u32],
  [u32, twelveBytes],
  [i64, threeBytes],
].map(([key, value]) => ({ key, value, name: `${key.name} with ${value?.name ?? 'no values'}` }));

/** Random calls of two to six blocks. Half of the lengths and limits are at the edge of a block, or next to it. */
function* callsFor({ key, value }, seed) {
  const [random, workspace] = [seeded(seed), new Workspace()];
  const block = Math.min(...[key, value ?? key].map((type) => vector(type, 1).begin().sequence.vector.chunkLength));
  const upTo = (most) => {
    const any = random(most + 1);
    return random(2) ? any : Math.min(most, Math.max(0, any - (any % block) + random(3) - 1));
  };
  for (let round = 0; round < 12; round++) {
    const length = 2 * block + 1 + upTo(4 * block);
    const limit = round % 2 ? upTo(length + block) : undefined;
    const settings = { config, workspace, limit, inPlace: random(2) === 1, descending: seed % 2 === 1 };
    const [keys, values] = [repeatingKeys(key, length, random), value && randomVector(value, length, random)];
    yield { keys, values, random, upTo, settings };
  }
}

describe.each(someOf(COLUMNS, 1, 1))('$name', (columns) => {
  test('merge stably', async () => {
    for (const { keys, values, random, upTo, settings } of callsFor(columns, 1)) {
      await expectMerge(device, keys, values, upTo(keys.length), random, { ...settings, ...coarseOrder(keys) });
    }
  });

  test('sort stably by less', async () => {
    for (const { keys, values, random, settings } of callsFor(columns, 2)) {
      await expectSort(device, keys, values, random, { ...settings, ...coarseOrder(keys) });
    }
  });

  test('sort stably in segments that cross any number of blocks', async () => {
    for (const { keys, values, random, upTo, settings } of callsFor(columns, 3)) {
      const offsets = Array.from({ length: 1 + random(8) }, () => upTo(keys.length)).sort((a, b) => a - b);
      await expectSort(device, keys, values, random, { ...settings, offsets });
    }
  });
});

test.each([1, 900, 5000])('the offsets of %i items may fill many bindings', async (length) => {
  const random = seeded(length);
  const offsets = Array.from({ length: BINDING }, () => random(length + 1)).sort((a, b) => a - b);
  await expectSort(device, repeatingKeys(f32, length, random), undefined, random, { config, offsets });
});

test('keys may be computed from wider items, which alone exceed two bindings', async () => {
  const [random, length] = [seeded(4), 1000];
  const items = Array.from({ length }, () => [0, 0, random(100), 0]);
  const first = transformIterator(vector(vec4u, items).begin(), { wgsl: 'x.z', result: u32 });
  const pairs = [first, first.plus(length), countingIterator(u32)];
  const [byLess, inSegments] = [vector(u32, length), vector(u32, length)];
  library.sortPairs(...pairs, discardIterator(), byLess.begin(), { less: 'a < b', config });
  const offsets = ends(vector(u32, [0, length]));
  library.segmentedSortPairs(...pairs, ...offsets, discardIterator(), inSegments.begin(), { config });
  const expected = [...items.keys()].sort((a, b) => items[a][2] - items[b][2]);
  expect([await byLess.toArray(), await inSegments.toArray()]).toEqual([expected, expected]);
});

test('an inconsistent less still gives every item once', async () => {
  const items = vector(u32, [...Array(5000).keys()]);
  library.sort(...ends(items), items.begin(), { less: '(a * 0x9e3779b1u + b) * 0x85ebca6bu < 0x80000000u', config });
  expect((await items.toArray()).sort((a, b) => a - b)).toEqual([...Array(5000).keys()]);
});
