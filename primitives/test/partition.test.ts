import {
  countingIterator,
  DeviceVector,
  discardIterator,
  f32,
  half,
  i16,
  i32,
  i64,
  i8,
  partitionIf,
  u32,
  u8,
  Workspace,
  zipIterator,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { plainDevice } from './support/devices.js';
import { kibibyte, seeded, someOf, threeBytes } from './support/elements.js';
import { testDevice } from './support/gpu.js';
import { expectSelect, partitions } from './support/select.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
const small = { bs: 64, ipt: 4, swt: 1, lb: 4 };

test.each(
  someOf(
    [
      ['predicate', i8, undefined],
      ['predicate', i64, undefined],
      ['flag', half, u8],
      ['flag', threeBytes, i32],
      ['flag', kibibyte, i8],
    ],
    3,
    3,
  ),
)('by %s, both outputs keep their order, with late tiles too (%#)', async (name, type, flagType) => {
  const random = seeded(81);
  const config = type === kibibyte ? { bs: 64, lb: 4 } : small;
  for (const share of [0, 0.4, 1]) {
    const problem = partitions[name](type, flagType, type === kibibyte ? 150 : 1500 + random(300), share, random);
    await expectSelect(device, problem, random, { config, shift: 1, [SILENT_TILES]: 3 });
  }
});

test('no items, the edges of a tile, and the kept items in place', async () => {
  const [random, workspace] = [seeded(82), new Workspace()];
  for (const length of [0, 1, 256, 257, 1000]) {
    const problem = partitions.predicate(i32, undefined, length, 0.5, random);
    await expectSelect(device, problem, random, { config: small, workspace, inPlace: length === 1000 });
  }
});

test('each output finds its chunks, whatever share is kept and wherever a count from the device ends', async () => {
  const random = seeded(83);
  const settings = { config: small, chunkLength: 512, shift: 4, [SILENT_TILES]: 2 };
  for (const [share, limit] of [[0], [0.1], [0.5], [1], [0.5, 0], [0.3, 508], [0.7, 1500]]) {
    await expectSelect(device, partitions.flag(i16, i8, 2100, share, random), random, { ...settings, limit });
  }
});

test('a device with the default limits and no features partitions with its usual parameters', async () => {
  const random = seeded(84);
  await expectSelect(await plainDevice(), partitions.flag(f32, u8, 20_000, 0.5, random), random);
});

test.each([12, 40])('without subgroups, threads of %i items exchange their marks', async (ipt) => {
  const random = seeded(85);
  const config = { bs: 64, ipt, subgroups: 0 };
  await expectSelect(device, partitions.predicate(f32, undefined, 5201, 0.5, random), random, {
    config,
    [SILENT_TILES]: 2,
  });
});

test('the outputs may differ in type and shape', async () => {
  const [items, kept, places, count] = [vector(i8, [4, -1, 7, -3]), vector(f32, 4), vector(u32, 4), vector(u32, 1)];
  const first = zipIterator(items.begin(), countingIterator(u32));
  const outputs = [zipIterator(kept.begin(), discardIterator()), zipIterator(discardIterator(), places.begin())];
  partitionIf(first, first.plus(4), ...outputs, count.begin(), 'x.f0 > 0');
  expect([await kept.toArray(), await places.toArray(), await count.at(0)]).toEqual([[4, 7, 0, 0], [1, 3, 0, 0], 2]);
});

test('an output that is too short or overlaps the other is refused', () => {
  const [items, long, short, count] = [vector(i32, 4), vector(i32, 7), vector(i32, 3), vector(u32, 1)];
  const into =
    (...outputs) =>
    () =>
      partitionIf(items.begin(), items.end(), ...outputs, count.begin(), 'x > 0');
  expect(into(long.begin(), short.begin())).toThrow('Cannot write the elements from 0 to 4 of a vector of 3');
  expect(into(long.begin(), long.begin().plus(3))).toThrow('overlaps another output');
});

test.each([u8, i16])(
  '$name is right where a side ends around the edge of a window, from within a word',
  async (type) => {
    const [random, config] = [seeded(29), { ...small, ipt: 32 }];
    const [window, tile] = [(4 * config.bs) / type.size, config.bs * config.ipt];
    // A first tile of random flags moves the start of the second, which keeps a given number.
    for (let round = 0; round < 60; round++) {
      const problem = partitions.flag(type, u8, 2 * tile, 0.5, random);
      const kept = window * random(3) + random(7) - (round % 2) * 6;
      const [from, marks] = [tile + random(tile / 2), problem.inputs[1].bytes];
      marks.fill(0, tile).fill(1, from, from + Math.max(0, kept));
      await expectSelect(device, problem, random, { config });
    }
  },
);
