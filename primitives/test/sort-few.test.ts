// The sort of a short range in one dispatch.
import {
  DeviceVector,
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
  sort,
  sortPairs,
  u32,
  u8,
  zipIterator,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { callsOn, deviceLike, plainDevice } from './support/devices.js';
import { padded, randomVector, seeded, someOf, threeBytes } from './support/elements.js';
import { expectSort, repeatingKeys } from './support/sort.js';

// A software driver would take the passes sooner.
const device = await deviceLike({ device: 'gpu', description: 'gpu', isFallbackAdapter: false });

const COLUMNS = [
  [i8, i16],
  [half, threeBytes],
  [i32, undefined],
  [f32, padded],
  [i64, u8],
  [f64, undefined],
  [i128, huge(48, { x: f32 })],
].map(([type, valueType]) => [type.name, valueType?.name ?? 'no', type, valueType]);

test.each(someOf(COLUMNS, 2, 3))('keys of %s with %s values, at any length', async (_, __, type, valueType) => {
  const random = seeded(81);
  for (const length of [1, 2, 62, 63, 64, 126, 127, 257, 4096, random(4096)]) {
    const [keys, values] = [repeatingKeys(type, length, random), valueType && randomVector(valueType, length, random)];
    const options = { shift: random(4), descending: !random(2), inPlace: !random(3) };
    await expectSort(device, keys, values, random, options);
  }
});

test('equal, extreme and ordered keys keep their values in order, up to a count from the device', async () => {
  const random = seeded(82);
  for (const key of [() => 0, () => 2 ** 32 - 1, (_, i) => i >> 2, (_, i) => 900 - i, () => random(2)]) {
    const keys = new HostVector(u32, Array.from({ length: 700 }, key));
    for (const limit of [0, 63, random(700), 9999])
      await expectSort(device, keys, randomVector(u32, 700, random), random, { limit, descending: !random(2) });
  }
});

test('only the given bits count, and a range may cross chunks', async () => {
  const random = seeded(83);
  const keys = repeatingKeys(i64, 400, random);
  for (const bits of [
    [27, 45],
    [59, 64],
    [3, 3],
  ])
    await expectSort(device, keys, undefined, random, { bits, descending: true, chunkLength: 256, shift: 1 });
  await expectSort(device, keys, undefined, random, { bits: [0, 8], chunkLength: 128 });
});

test('it takes one dispatch and no memory, unless a config asks for passes', async () => {
  const [keys, output] = [new DeviceVector(device, i16, 4096), new DeviceVector(device, i16, 4096)];
  const made = (config?) =>
    callsOn(device, (stream) => sort(stream, keys.begin(), keys.end(), output.begin(), { config }));
  expect(await made({})).toMatchObject({ dispatchWorkgroups: 1, clearBuffer: 0 });
  expect(await made({ ipt: 1 })).toMatchObject({ dispatchWorkgroups: 4 });
});

test('iterators that need too many bindings at once take the passes', async () => {
  const plain = await plainDevice();
  const vectors = Array.from({ length: 10 }, (_, at) => new DeviceVector(plain, u32, [at + 1, 0]));
  const [keys, sorted, ...others] = vectors.map((vector) => vector.begin());
  const [values, moved] = [zipIterator(...others.slice(0, 4)), zipIterator(...others.slice(4))];
  sortPairs(keys, keys.plus(2), values, sorted, moved);
  expect(await vectors[9].toArray()).toEqual([0, 6]);
});
