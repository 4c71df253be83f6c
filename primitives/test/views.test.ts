// Vectors in a user's buffer, at any word of it. Each call is held against the same call on vectors of their own.
import * as library from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { BEST_KERNELS_ONLY } from '../src/support/best-kernels.js';
import { disguised } from './support/devices.js';
import { ALL_CASES } from './support/all-cases.js';
import { randomVector, seeded, someOf, threeBytes, twelveBytes } from './support/elements.js';
import { freshDevice, testDevice } from './support/gpu.js';
import { mockDevice } from './support/mock-device.js';

const { DeviceVector, HostVector, f32, i16, u32, u64, u8, vec4u } = library;
const device = await testDevice();
const USAGE = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;

const range = (vector) => [vector.begin(), vector.end()];
const rising = (length, most) => Array.from({ length }, (_, index) => Math.floor((index * most) / (length - 1)));

/** For each family: the contents of its vectors, and the call. `items(type)` are random, and `runs` repeat. */
const FAMILIES = {
  fill: ({ items }) => [[items()], (a) => library.fill(...range(a), 7)],
  'fill of a count': ({ items, n }) => [
    [items(), new HostVector(u32, [n - 1])],
    (a, count) => library.fill(...range(a), 7, { deviceCount: count.begin() }),
  ],
  transform: ({ items }) => [
    [items(), items(), items(u32), items(u32)],
    (a, b, c, d) => {
      const { zipIterator } = library;
      const input = zipIterator(a.begin(), c.begin());
      library.transform(input, input.plus(a.length), zipIterator(b.begin(), d.begin()), 'x');
    },
  ],
  reduce: ({ items, type }) => [
    [items(), items(type, 1)],
    (a, total) => library.reduce(...range(a), total.begin(), library.maximum(type)),
  ],
  scan: ({ items, type }) => [
    [items(), items()],
    (a, b) => library.inclusiveScan(...range(a), b.begin(), library.minimum(type)),
  ],
  select: ({ items, runs }) => [
    [items(), runs(), items(), items(u32, 1)],
    (a, flags, b, count) => library.selectFlagged(...range(a), flags.begin(), b.begin(), count.begin()),
  ],
  partition: ({ items, runs }) => [
    [items(), runs(), items(), items(), items(u32, 1)],
    (a, ...others) => library.partitionFlagged(...range(a), ...others.map((vector) => vector.begin())),
  ],
  sort: ({ items }) => [
    [items(i16), items(), items(i16), items()],
    (keys, ...others) => library.sortPairs(...range(keys), ...others.map((vector) => vector.begin())),
  ],
  'reduce by key': ({ items, runs, type }) => [
    [runs(), items(), items(u8), items(), items(u32, 1)],
    (keys, ...others) =>
      library.reduceByKey(...range(keys), ...others.map((vector) => vector.begin()), library.maximum(type)),
  ],
  'scan by key': ({ items, runs, type }) => [
    [runs(), items(), items()],
    (keys, a, b) => library.inclusiveScanByKey(...range(keys), a.begin(), b.begin(), library.maximum(type)),
  ],
  'segmented reduce': ({ items, type, n }) => [
    [items(), new HostVector(u32, rising(8, n)), items(type, 7)],
    (a, offsets, b) => library.segmentedReduce(...range(a), ...range(offsets), b.begin(), library.maximum(type)),
  ],
  gather: ({ items, indices }) => [
    [indices(), items(), items()],
    (order, a, b) => library.gather(...range(order), ...range(a), b.begin()),
  ],
  scatter: ({ items, indices }) => [
    [items(), indices(), items()],
    (a, order, b) => library.scatter(...range(a), order.begin(), ...range(b)),
  ],
  histogram: ({ items }) => [
    [items(u8), items(u32, 5)],
    (a, bins) => library.histogramEven(...range(a), ...range(bins), 0, 250),
  ],
};

/** Lays the vectors out in random order, each after up to three words of guard, and then runs the call on both kinds. */
async function holdsInArena(on, family, type, n, seed) {
  const random = seeded(seed);
  const items = (of = type, length = n) => randomVector(of, length, random);
  const runs = () =>
    new HostVector(
      u8,
      Array.from({ length: n }, () => Number(random(4) > 0)),
    );
  // Backwards, and the first is out of range.
  const indices = () =>
    new HostVector(
      u32,
      Array.from({ length: n }, (_, index) => n - index),
    );
  const [contents, call] = FAMILIES[family]({ items, runs, indices, type, n });
  const offsets = [];
  let end = 4 + 4 * random(100);
  for (const [, index] of contents.map((_, index) => [random(100), index]).sort()) {
    offsets[index] = end + 4 * random(4);
    end = offsets[index] + 4 * Math.ceil(contents[index].bytes.length / 4);
  }
  const expected = randomVector(u8, end + 4 * random(2) * random(8), random).bytes;
  contents.forEach(({ bytes }, index) => expected.set(bytes, offsets[index]));
  const buffer = on.createBuffer({ size: expected.length, usage: USAGE });
  on.queue.writeBuffer(buffer, 0, expected);

  call(...contents.map((host, at) => new DeviceVector(on, host.type, host.length, { buffer, offset: offsets[at] })));
  const apart = contents.map((host) => new DeviceVector(device, host.type, host));
  call(...apart);
  for (const [index, vector] of apart.entries()) expected.set((await vector.read()).bytes, offsets[index]);
  const { bytes } = await new DeviceVector(on, u8, buffer.size, { buffer }).read();
  const firstWrong = bytes.findIndex((byte, at) => byte !== expected[at]);
  expect(firstWrong, `${n} of ${type.name} at ${offsets} of ${buffer.size} bytes`).toBe(-1);
}

const TYPES = [u8, i16, u32, u64, threeBytes, twelveBytes, vec4u];
const casesOf = (seed) =>
  Object.keys(FAMILIES).flatMap((family, index) => {
    const seeded = TYPES.map((type, at) => [family, type.name, type, 1000 * seed + 10 * index + at]);
    // These compile long on items that are no whole words.
    const isDear = ([, , type]) => !ALL_CASES && /sort|select|partition/.test(family) && type === threeBytes;
    const cases = seeded.filter((each) => !isDear(each));
    return someOf(cases, /fill|transform/.test(family) ? 3 : 1, seed + index);
  });

test.each(casesOf(1))('%s of %s changes no byte of a buffer but its outputs', async (family, _, type, seed) => {
  await holdsInArena(device, family, type, 1 + seeded(seed)(3000), seed);
});

describe('on the kernels that stand in for a first call', async () => {
  const first = await freshDevice();
  Reflect.deleteProperty(first, BEST_KERNELS_ONLY);

  test.each(someOf(casesOf(3), 3, 4))('%s of %s changes no byte but its outputs', async (family, _, type, seed) => {
    await holdsInArena(first, family, type, 1 + seeded(seed)(3000), seed);
  });
});

describe('in a buffer of many bindings', async () => {
  const small = disguised(await freshDevice(), { limits: { maxStorageBufferBindingSize: 8192 } });

  test.each(someOf(casesOf(2), 5, 3))('%s of %s changes no byte but its outputs', async (family, _, type, seed) => {
    await holdsInArena(small, family, type, Math.floor(9000 / type.size) + seeded(seed)(50), seed);
  });

  test('a select that cannot bind two chunks of each output writes them in turns', async () => {
    const limits = { maxStorageBufferBindingSize: 4096, maxStorageBuffersPerShaderStage: 6 };
    await holdsInArena(disguised(await freshDevice(), { limits }), 'partition', u32, 1500, 5);
  });
});

test('vectors of two types whose chunks overlap beyond 128 MiB work in one call', async () => {
  const plain = disguised(await freshDevice(), { limits: { maxStorageBufferBindingSize: 2 ** 27 } });
  const buffer = plain.createBuffer({ size: 135_000_000, usage: USAGE });
  const points = new DeviceVector(plain, twelveBytes, buffer.size / 12, { buffer });
  const floats = new DeviceVector(plain, f32, buffer.size / 4, { buffer });
  plain.queue.writeBuffer(buffer, buffer.size - 24, Float32Array.of(1, 2, 3));
  library.transform(points.end().plus(-2), points.end().plus(-1), floats.end().plus(-1), { wgsl: 'x.y', result: f32 });
  expect(await floats.at(floats.length - 1)).toBe(2);
  buffer.destroy();
});

test.each([1, 3, 5, 1001])('a buffer of just %i words is filled and scanned to its end', async (length) => {
  const vector = new DeviceVector(device, u32, length, {
    buffer: device.createBuffer({ size: 4 * length, usage: USAGE }),
  });
  library.fill(...range(vector), 1);
  library.exclusiveScan(...range(vector), vector.begin());
  expect(await vector.toArray()).toEqual([...Array(length).keys()]);
});

// A race with a neighbour's writer seldom shows in a result, so this looks at the kernels.
test('no kernel stores a whole unit of which a neighbour has a part', () => {
  const { device: mock, shaders } = mockDevice();
  const buffer = { size: 4096, usage: USAGE, mapAsync() {} };
  const view = new DeviceVector(mock, u32, 101, { buffer, offset: 20 });
  library.fill(...range(view), 1);
  library.transform(...range(view), view.begin(), 'x + 1');
  expect(shaders).toHaveLength(2);
  for (const { code } of shaders) {
    expect(code).toMatch(/pb_chunk0: array<(array<u32, 4>|u32)>/);
    expect(code).not.toMatch(/_load16\([^;]*& ~mask/);
  }
});

test('overlaps are found by bytes, and bad offsets are refused', () => {
  const buffer = device.createBuffer({ size: 64, usage: USAGE });
  const at = (offset, length = 4) => new DeviceVector(device, u32, length, { buffer, offset });
  expect(() => library.transform(...range(at(4)), at(16).begin(), 'x')).toThrow('overlaps an input');
  for (const offset of [2, -4, 0.5, '4', NaN]) expect(() => at(offset)).toThrow('a multiple of 4');
  expect(() => at(52)).toThrow('need 16 bytes after the offset of 52; the buffer has 64');
  expect(() => new DeviceVector(device, u32, 1, { offset: 4 })).toThrow("a place in a 'buffer'");
  expect(at(64, 0).length).toBe(0);
});

test.each([0, 8])('a long view with %i bytes after it is filled and transformed to its very ends', async (after) => {
  const [length, offset] = [2 ** 22 + 2, 4];
  const words = 1 + length + after / 4;
  const buffer = device.createBuffer({ size: 4 * words, usage: USAGE });
  const [view, whole] = [
    new DeviceVector(device, u32, length, { buffer, offset }),
    new DeviceVector(device, u32, words, { buffer }),
  ];
  const counted = library.countingIterator(u32, 1);
  library.fill(...range(view), 7);
  const filled = await whole.toTypedArray();
  library.transform(counted, counted.plus(length), view.begin());
  library.transform(...range(view), view.begin(), 'x + 1');
  const transformed = await whole.toTypedArray();
  const isInside = (at) => at >= 1 && at <= length;
  expect(filled.findIndex((word, at) => word !== (isInside(at) ? 7 : 0))).toBe(-1);
  expect(transformed.findIndex((word, at) => word !== (isInside(at) ? at + 1 : 0))).toBe(-1);
});
