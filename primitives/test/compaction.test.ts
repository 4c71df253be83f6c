// What does not depend on the subgroup size: every type, the portable path, iterators and limits.
import {
  constantIterator,
  countingIterator,
  DeviceVector,
  discardIterator,
  f32,
  fill,
  HostVector,
  i128,
  i16,
  i32,
  i64,
  i8,
  predicateIterator,
  selectFlagged,
  selectIf,
  transformIterator,
  u32,
  u8,
  unique,
  Workspace,
  zipIterator,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { partitionsOf, writtenBy } from '../src/device/select/partitions.js';
import { SILENT_TILES } from '../src/launch/options.js';
import { ALL_CASES } from './support/all-cases.js';
import { allTypes, kibibyte, seeded, someOf } from './support/elements.js';
import { freshAdapter, testDevice } from './support/gpu.js';
import { algorithms, expectSelect } from './support/select.js';

const device = await testDevice();
const counter = () => new DeviceVector(device, u32, 1);

test.each(someOf(allTypes, 2, 5))('$name is selected by predicate, and as a key and a value', async (type) => {
  const random = seeded(17);
  const length = type.size > 16 ? 600 : 20_011;
  await expectSelect(device, algorithms.predicate(type, undefined, length, 0.5, random), random);
  await expectSelect(device, algorithms.uniqueByKey(type, type, length, 0.5, random), random, { shift: 1 });
});

test.each([
  ['predicate', i32],
  ['flag', i8, i128],
  ['unique', i16],
  ['uniqueByKey', i64, u8],
])('the portable path is right for %s, with silent tiles too', async (name, type, second) => {
  const random = seeded(18);
  const options = { config: { subgroups: 0, bs: 64, ipt: 16, lb: 8 }, [SILENT_TILES]: 5 };
  for (const length of [1, 1024, 1025, 20_000]) {
    for (const share of [0, 0.5, 1])
      await expectSelect(device, algorithms[name](type, second, length, share, random), random, options);
  }
});

test.each([
  { hold: 0, wif: 4, ipt: 12 },
  { ipt: 3, bs: 256, lb: 128 },
  { ipt: 48, bs: 128, swt: 1 },
])('the variant %j is right', async (config) => {
  const random = seeded(19);
  await expectSelect(device, algorithms.uniqueByKey(i32, i8, 30_000, 0.4, random), random, { config });
});

test('a large struct crosses chunk edges', async () => {
  const random = seeded(20);
  await expectSelect(device, algorithms.unique(kibibyte, undefined, 500, 0.8, random), random, { chunkLength: 100 });
});

test('a device with the default limits and no features runs it', async () => {
  const plain = await (await freshAdapter()).requestDevice();
  const random = seeded(21);
  await expectSelect(plain, algorithms.uniqueByKey(i16, i16, 30_000, 0.7, random), random, { chunkLength: 8192 });
});

test('iterators fuse on both sides', async () => {
  const [indices, halves, count] = [
    new DeviceVector(device, i16, 3000),
    new DeviceVector(device, f32, 3000),
    counter(),
  ];
  const numbers = countingIterator(i32);
  const first = zipIterator(numbers, transformIterator(numbers, { wgsl: 'f32(x) * 0.5', result: f32 }));
  const output = zipIterator(indices.begin(), predicateIterator(halves.begin(), numbers, 'x != 1'));
  selectIf(first, first.plus(3000), output, count.begin(), 'x.f0 % 1000 == 999');
  expect(await count.at(0)).toBe(3);
  expect((await indices.read(0, 4)).toArray()).toEqual([999, 1999, 2999, 0]);
  expect((await halves.read(0, 4)).toArray()).toEqual([499.5, 0, 1499.5, 0]);
});

test("unique takes a user's equality", async () => {
  const [input, output, count] = [
    new DeviceVector(device, i32, [1, 9, 12, 15, 3]),
    new DeviceVector(device, i64, 5),
    counter(),
  ];
  unique(input.begin(), input.end(), output.begin(), count.begin(), { equal: 'a / 10 == b / 10' });
  expect([await count.at(0), await output.toArray()]).toEqual([3, [1n, 12n, 3n, 0n, 0n]]);
});

test('calls that share a workspace in one stream do not see each other', async () => {
  const [counts, workspace, encoder] = [
    new DeviceVector(device, u32, 3),
    new Workspace(),
    device.createCommandEncoder(),
  ];
  const first = countingIterator(u32);
  [50_000, 200_000, 70_000].forEach((length, call) => {
    selectIf({ encoder }, first, first.plus(length), discardIterator(), counts.begin().plus(call), 'x % 10u == 0u', {
      workspace,
    });
  });
  device.queue.submit([encoder.finish()]);
  expect(await counts.toArray()).toEqual([5000, 20_000, 7000]);
});

// 2^30 items take lavapipe half a minute, and SwiftShader far longer. The smaller input still fills several dispatches.
const isSlow = !ALL_CASES || /swiftshader/i.test(device.adapterInfo.architecture);

test(`more than 2^${isSlow ? 20 : 30} items are kept`, async () => {
  const length = (isSlow ? 2 ** 20 : 2 ** 30) + 70_001;
  const chunks = isSlow ? { maxBindingSize: 2 ** 19 } : {};
  const [input, output, count] = [
    new DeviceVector(device, u8, length, chunks),
    new DeviceVector(device, u8, length, chunks),
    counter(),
  ];
  fill(input.begin().plus(3), input.end(), 1);
  fill(input.end().plus(-2), input.end(), 9);
  selectIf(input.begin(), input.end(), output.begin(), count.begin(), 'x != 0u');
  expect(await count.at(0)).toBe(length - 3);
  expect((await output.read(length - 6)).toArray()).toEqual([1, 9, 9, 0, 0, 0]);
  for (const vector of [input, output]) vector.destroy();
});

test('exactly one attempt takes each possible carry, and can reach all that it may write', () => {
  const leaf = (index, chunkLength) => ({ kind: 'device', index, vector: { chunkLength }, inputs: [] });
  const columns = [
    { input: leaf(5, 48), output: leaf(7, 32), side: 'kept' },
    { input: leaf(0, 64), output: leaf(30, 80), side: 'rejected' },
  ];
  for (const { start, count, attempts } of partitionsOf({ count: 500, decider: leaf(5, 48), columns }, Infinity)) {
    for (let carry = 0; carry <= start; carry++) {
      const takers = attempts.filter(({ leastCarry, mostCarry }) => leastCarry <= carry && carry <= mostCarry);
      expect(takers).toHaveLength(1);
      const kept = writtenBy({ start, count }, takers[0], 'kept');
      expect(kept.start + kept.count).toBeGreaterThanOrEqual(carry + count);
      const rejected = writtenBy({ start, count }, takers[0], 'rejected');
      expect(rejected.start).toBeLessThanOrEqual(start - carry);
      expect(rejected.start + rejected.count).toBeGreaterThanOrEqual(start - carry + count);
    }
  }
});

test('misuse is refused with its cause', () => {
  const [vector, count, ones] = [new DeviceVector(device, i32, 10), counter().begin(), constantIterator(u8, 1)];
  const [first, middle] = [vector.begin(), vector.begin().plus(5)];
  const host = new HostVector(u32, 2);
  expect(() => selectIf(first, middle, vector, count, 'true')).toThrow('takes iterators, such as vector.begin()');
  expect(() => selectIf(first, middle, first.plus(1), count, 'true')).toThrow(
    'overlaps an input (0 to 5). Write to exactly the input range or to a separate range',
  );
  expect(() => selectIf(first, middle, middle.plus(1), count, 'true')).toThrow(
    'Cannot write the elements from 6 to 11',
  );
  expect(() => selectFlagged(ones, ones.plus(2 ** 32), ones, discardIterator(), count)).toThrow(
    'at most 4294967295 items',
  );
  expect(() => unique(ones, ones.plus(1), host.begin(), host.end().plus(-1))).toThrow('A select runs on the device');
  expect(() => unique(first, middle, middle, count, { config: { bs: 100 } })).toThrow('bs is a multiple of');
  expect(() => unique(first, middle, middle, count, { config: { ipt: 4096 } })).toThrow('bytes of workgroup memory');
});
