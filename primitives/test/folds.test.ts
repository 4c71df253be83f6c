// Reduces and scans against host code. A kernel takes long to compile and little to run, so each runs many times.
import {
  argMax,
  argMin,
  countingIterator,
  DeviceVector,
  discardIterator,
  exclusiveScan,
  f32,
  f64,
  half,
  HostVector,
  i128,
  i16,
  i32,
  i64,
  i8,
  inclusiveScan,
  maximum,
  minimum,
  predicateIterator,
  reduce,
  struct,
  sum,
  transformIterator,
  tuple,
  u16,
  u32,
  u64,
  u8,
  Workspace,
  zipIterator,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { plainDevice } from './support/devices.js';
import { allTypes, kibibyte, onDevice, padded, randomVector, seeded, someOf } from './support/elements.js';
import { affine, expectFold, summands } from './support/folds.js';
import { testDevice } from './support/gpu.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
const small = { bs: 64, ppt: 2, ipp: 2 };
const TILE = 256;

const seededTypes = allTypes.map((type, seed) => ({ type, seed }));

test.each(someOf(seededTypes, 3, 8))('$type.name is summed and scanned', async ({ type, seed }) => {
  const random = seeded(seed);
  const items = summands(type, type === kibibyte ? 2100 : 40_000 + random(999), random);
  const options = { shift: 1 + 2 * random(8), initial: 3 };
  await expectFold(device, 'reduce', items, sum(type), random, options);
  await expectFold(device, random(2) ? 'exclusiveScan' : 'inclusiveScan', items, sum(type), random, options);
});

describe.each(['reduce', 'inclusiveScan', 'exclusiveScan'])('%s by an operator that does not commute', (name) => {
  const { operator, items } = affine(name === 'inclusiveScan' ? u8 : u32);
  const random = seeded(31);
  const config = name === 'reduce' ? { ...small, wgs: 5 } : { ...small, lb: 4 };
  const initial = { m: 7, c: 5 };
  const run = (length, options?) =>
    expectFold(device, name, items(length, random), operator, random, { config, initial, shift: 3, ...options });

  test('is right around the edges of packs and tiles', async () => {
    for (const length of [0, 1, 2, 3, TILE - 2, TILE - 1, TILE, TILE + 1, 23 * TILE + 5]) await run(length);
  });

  test('crosses chunk edges, and stops at any count from the device', async () => {
    for (const limit of [0, 1, 764, 765, 766, 2999, 3000, 2 ** 32 - 1, ...[1, 2, 3].map(() => random(3000))]) {
      await run(3000, { chunkLength: 768, limit });
    }
  });

  test('works in place', async () => {
    for (const length of [TILE / 2, 2000, name === 'reduce' ? 9000 : 300 * TILE]) await run(length, { inPlace: true });
    await run(3000, { inPlace: true, chunkLength: 768, limit: 1700 });
  });

  test.each([1, 3])('does the work of late tiles itself: one in %d', async (silent) => {
    await run(17 * TILE + 9, { [SILENT_TILES]: silent, workspace: silent === 3 ? new Workspace() : undefined });
  });
});

test('long packs are stored through workgroup memory, from any start and up to any end', async () => {
  const [random, { operator, items }] = [seeded(36), affine(u32)];
  const config = { bs: 64, ppt: 2, ipp: 8, stage: 1 };
  for (const limit of [0, 1, 1021, 2047, 2500 + random(500), 9999])
    await expectFold(device, 'exclusiveScan', items(3001, random), operator, random, { config, shift: 3, limit });
});

test('a workspace serves calls of any length and type in turn, in whatever order they are submitted', async () => {
  const [random, workspace, ones] = [seeded(32), new Workspace(), vector(u32, Array(9000).fill(1))];
  const calls = Array.from({ length: 12 }, (_, call) => {
    const [length, limit, encoder] = [TILE + 1 + random(8000), random(9000), device.createCommandEncoder()];
    const output = vector(u32, length);
    const options = { workspace, config: small, initial: call, deviceCount: vector(u32, [limit]).begin() };
    exclusiveScan({ encoder }, ones.begin(), ones.begin().plus(length), output.begin(), sum(u32), options);
    const expected = Uint32Array.from({ length }, (_, i) => (i < limit ? call + i : 0));
    return { commands: encoder.finish(), output, expected, order: random(100) };
  });
  // Two are recorded and never submitted.
  const submitted = calls.slice(2).sort((a, b) => a.order - b.order);
  device.queue.submit(submitted.map(({ commands }) => commands));
  for (const { output, expected } of submitted) expect(await output.toTypedArray()).toEqual(expected);
  for (const round of [0, 1, 2]) {
    await expectFold(device, 'inclusiveScan', summands(i128, 3000 + round, random), sum(i128), random, {
      workspace,
      config: small,
    });
  }
});

test('a device with the default limits and no features runs them all', async () => {
  const [plain, random, { operator, items }] = [await plainDevice(), seeded(33), affine(u16)];
  await expectFold(plain, 'reduce', items(70_001, random), operator, random, { shift: 1, chunkLength: 32_768 });
  await expectFold(plain, 'inclusiveScan', items(70_001, random), operator, random, { shift: 1, [SILENT_TILES]: 4 });
  const options = { deterministic: true, workspace: new Workspace(), limit: 8000 };
  await expectFold(plain, 'exclusiveScan', summands(i64, 9001, random), sum(i64), random, options);
});

test('a value of many words shrinks the workgroup until it fits', async () => {
  const [type, random] = [tuple(...Array(18).fill(u32)), seeded(34)];
  const options = { config: { ppt: 1, subgroups: 0 }, [SILENT_TILES]: 3 };
  await expectFold(await plainDevice(), 'inclusiveScan', summands(type, 1000, random), sum(type), random, options);
});

test.each(someOf([i8, u64, half, f64, padded], 3, 1))(
  'the extremes of $name are the first ones, without NaNs',
  async (type) => {
    const random = seeded(35);
    const [isMinimum, items] = [type.size % 8 === 0, randomVector(type, 9001, random)];
    const operator = (isMinimum ? minimum : maximum)(type);
    const host = (a, b) => (type.equal(b, b) ? operator.host(a, b) : a);
    const best = items.toArray().reduce(host, operator.identity);
    const [input, found, index] = [onDevice(device, items, 4096), vector(type, 2), vector(i64, 1)];
    reduce(input.begin(), input.end(), found.begin(), operator);
    (isMinimum ? argMin : argMax)(input.begin(), input.end(), found.begin().plus(1), index.begin());
    expect(await found.toArray()).toEqual([best, best]);
    expect(await index.at(0)).toBe(BigInt(items.toArray().findIndex((item) => type.equal(item, best))));
  },
);

test('without a number among the items, the extreme is the identity and the index is all ones', async () => {
  const [input, values, indices] = [vector(f32, [NaN, NaN, Infinity, -0, 0]), vector(f32, 5), vector(i32, 5)];
  for (const length of [0, 2, 3, 5]) {
    const slot = Math.min(length, 4);
    argMin(input.begin(), input.begin().plus(length), values.begin().plus(slot), indices.begin().plus(slot));
  }
  expect(await values.toArray()).toEqual([Infinity, 0, Infinity, Infinity, -0]);
  expect(await indices.toArray()).toEqual([-1, 0, -1, 2, 3]);
  inclusiveScan(input.begin(), input.end(), values.begin(), minimum(f32));
  expect(await values.toArray()).toEqual([Infinity, Infinity, Infinity, -0, -0]);
});

test('iterators fuse on both sides, and the operator sets the type to work in', async () => {
  const [bytes, odd, totals] = [vector(u8, Array(3000).fill(200)), vector(i16, 3000), vector(u32, 3000)];
  reduce(bytes.begin(), bytes.end(), totals.begin(), sum(u8));
  reduce(bytes.begin(), bytes.end(), totals.begin().plus(1), sum(u32));
  expect((await totals.read(0, 2)).toArray()).toEqual([600_000 % 256, 600_000]);

  const numbers = countingIterator(i32);
  const first = zipIterator(
    transformIterator(numbers, 'x % 2'),
    predicateIterator(numbers, numbers, 'x < 10'),
    numbers,
  );
  const output = zipIterator(predicateIterator(odd.begin(), numbers, 'x != 2998'), totals.begin(), discardIterator());
  expect(inclusiveScan(first, first.plus(3000), output).index).toBe(3000);
  expect((await odd.read(2997)).toArray()).toEqual([1499, 0, 1500]);
  expect([await totals.at(4), await totals.at(2999)]).toEqual([10, 45]);
});

test("an operator has constants and helpers, and only results get a type's custom assignment", async () => {
  const assign = { wgsl: 'var y = x; y.stores++; return y;', host: (x) => ({ ...x, stores: x.stores + 1 }) };
  const type = struct({ n: u32, stores: u32 }, { assign });
  const operator = {
    wgsl: `${type.wgsl.type}(my_sum(a.n, b.n, modulus), a.stores + b.stores) // return`,
    helpers: 'fn my_sum(a: u32, b: u32, m: u32) -> u32 { return (a + b) % m; }',
    constants: { modulus: [u32, 7] },
    identity: 0,
  };
  const items = vector(type, Array(1000).fill({ n: 1, stores: 0 }));
  inclusiveScan(items.begin(), items.end(), items.begin(), operator, { config: small });
  expect(await items.at(999)).toEqual({ n: 1000 % 7, stores: 1 });
});

test('a float reduce, and a deterministic scan, give the same bits each time and stay near the exact sum', async () => {
  const random = seeded(36);
  const values = Float32Array.from({ length: 200_000 }, () => random(2 ** 24) / 2 ** 20);
  const [input, output, total] = [vector(f32, values), vector(f32, values.length), vector(f32, 1)];
  const runs = [];
  for (const silent of [0, 0, 2]) {
    inclusiveScan(input.begin(), input.end(), output.begin(), undefined, {
      deterministic: true,
      [SILENT_TILES]: silent,
    });
    reduce(input.begin(), input.end(), total.begin(), undefined, { [SILENT_TILES]: silent });
    runs.push(Buffer.concat([(await output.read()).bytes, (await total.read()).bytes]));
  }
  expect(runs.map((bytes) => bytes.equals(runs[0]))).toEqual([true, true, true]);
  const exact = values.reduce((a, b) => a + b);
  for (const got of [await total.at(0), await output.at(values.length - 1)]) expect(got / exact).toBeCloseTo(1, 5);
});

test('half is summed as f32, and overflows only in the result', async () => {
  const [input, output] = [vector(half, [2048, 1, 1, 60_000, 60_000, -60_000, -60_000]), vector(half, 7)];
  inclusiveScan(input.begin(), input.end(), output.begin());
  expect((await output.toArray()).slice(2)).toEqual([2050, half.from(62_050), Infinity, half.from(62_050), 2050]);
});

test('misuse is refused with its cause', () => {
  const [items, host] = [vector(i32, 10), new HostVector(i32, 10)];
  const [first, middle] = [items.begin(), items.begin().plus(5)];
  expect(() => reduce(first, middle, middle, 'a + b')).toThrow("one like { wgsl: 'a * b', identity: 1 }");
  expect(() => reduce(first, middle, middle, { initial: 1 })).toThrow('Options come after it');
  expect(() => reduce(first, middle, items.end())).toThrow('Cannot write the elements from 10 to 11');
  expect(() => reduce(host.begin(), host.end(), host.begin())).toThrow('A reduce runs on the device');
  expect(() => reduce(first, middle, middle, sum(u8), { initial: 256 })).toThrow('u8 holds the integers from 0 to 255');
  expect(() => reduce(first, middle, middle, sum(i32), { config: { wgs: 0 } })).toThrow('wgs is at least 1');
  expect(() => inclusiveScan(first, middle, first.plus(1))).toThrow('Write to exactly the input range or');
  expect(() => inclusiveScan(first, middle, middle, sum(i32), { config: { ipp: 33 } })).toThrow('ipp is at most 32');
  expect(() => inclusiveScan(first, middle, middle, sum(i32), { deviceCount: 3 })).toThrow(
    'deviceCount is an iterator',
  );
  expect(() => argMin(countingIterator(u32), countingIterator(u32, 2 ** 32), first, middle)).toThrow(
    'An index is a u32',
  );
});
