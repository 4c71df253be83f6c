import {
  constantIterator,
  countingIterator,
  DeviceVector,
  f32,
  f64,
  half,
  histogramEven,
  histogramRange,
  HostVector,
  i128,
  i16,
  i32,
  i64,
  i8,
  transformIterator,
  u128,
  u32,
  u64,
  u8,
  Workspace,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { callsOn, edited, plainDevice } from './support/devices.js';
import {
  callOptions,
  outputOnDevice,
  padded,
  randomVector,
  seeded,
  someOf,
  surroundedOnDevice,
} from './support/elements.js';
import { freshDevice, testDevice } from './support/gpu.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
const small = { bs: 64, ppt: 2, wgs: 6, copies: 4 };

/** `binOf` gives an item's bin, or -1. `rest` are the bounds or the edges. */
async function expectCounts(on, algorithm, items, { bins, binOf, rest }, random, settings = {}) {
  const { first } = surroundedOnDevice(on, items, random, settings);
  const output = outputOnDevice(on, u32, bins, random, settings);
  const options = { config: small, ...callOptions(on, settings) };
  algorithm(first, first.plus(items.length), output.first, output.first.plus(bins), ...rest, options);
  const counts = Array(bins).fill(0);
  for (const bin of items.toArray().slice(0, settings.limit).map(binOf)) if (bin >= 0) counts[bin]++;
  await output.holds(counts);
  return counts;
}

/** A number as a whole count of the least double. */
function exactly(value) {
  if (typeof value === 'bigint') return value << 1074n;
  let [scaled, shift] = [value, 1074n];
  for (; !Number.isInteger(scaled); shift--) scaled *= 2;
  return BigInt(scaled) << shift;
}

function even(lower, upper, bins) {
  const [from, range] = [exactly(lower), exactly(upper) - exactly(lower)];
  const binOf = (x) => (x >= lower && x < upper ? Number(((exactly(x) - from) * BigInt(bins)) / range) : -1);
  return { bins, binOf, rest: [lower, upper] };
}

const between = (edges, given = edges) => ({
  bins: edges.length - 1,
  binOf: (x) => (x < edges.at(-1) ? edges.findLastIndex((edge) => edge <= x) : -1),
  rest: [given],
});

/** Any bits at all, and then the given values. */
function itemsWith(type, values, random) {
  const items = randomVector(type, 700 + values.length, random);
  values.forEach((value, index) => items.set(700 + index, type.convert(value)));
  return items;
}

test.each(
  someOf(
    [
      [u8, 0n, 256n, 7],
      [i8, -1000n, 50n, 9],
      [i16, -30_000n, 32_768n, 1000],
      [i32, -5n, 12_340_000n, 100],
      [i32, -(2n ** 31n), 2n ** 31n, 3],
      [u32, 7n, 10n, 50],
      [u32, 3n, 2n ** 30n + 4n, 2 ** 14],
      [u32, 0n, 2n ** 31n - 1n, 2 ** 14 - 1],
      [u32, 1n, 2n ** 32n - 1n, 2 ** 20 + 1],
      [i64, -(2n ** 63n), 2n ** 63n, 999],
      [u64, 2n ** 60n, 2n ** 60n + 12_345n, 10],
      [i128, -(2n ** 100n) - 1n, 2n ** 90n, 77],
      [u128, 0n, 2n ** 128n, 1001],
      [u8, 300n, 400n, 2],
    ],
    6,
    1,
  ),
)('even bins are exact on both sides of their edges (%#)', async (type, lower, upper, bins) => {
  const random = seeded(111);
  const edges = [0, bins, ...Array.from({ length: 200 }, () => random(bins))];
  const near = edges.flatMap((edge) =>
    [-1n, 0n, 1n].map((step) => lower + (BigInt(edge) * (upper - lower)) / BigInt(bins) + step),
  );
  await expectCounts(device, histogramEven, itemsWith(type, near, random), even(lower, upper, bins), random, {
    shift: 1,
  });
});

test.each(
  someOf(
    [
      [half, -8, 100_000, 12_501],
      [half, 0, 2 ** -20, 8],
      [f32, -1234, 12_340, 11],
      [f32, 0.1, 0.7, 1],
      [f32, -1, 1, 20],
      [f32, -(2 ** 140), 2 ** 140, 2],
      [f64, 0, 1_234_000, 1000],
      [f64, -1, 1, 20],
      [f64, -1e9 - 1, -1e9, 64],
    ],
    5,
    1,
  ),
)('so are those of floats, and NaNs and infinities are left out (%#)', async (type, lower, upper, bins) => {
  const random = seeded(112);
  const edges = Array.from({ length: 100 }, () => lower + (random(bins + 1) * (upper - lower)) / bins);
  const step = 2 ** -{ 2: 10, 4: 23, 8: 52 }[type.size];
  const near = [
    ...edges.flatMap((edge) => [edge * (1 - step), edge, edge * (1 + step)]),
    0,
    -0,
    NaN,
    Infinity,
    -Infinity,
  ];
  await expectCounts(device, histogramEven, itemsWith(type, near, random), even(lower, upper, bins), random);
});

test.each([
  [u8, [0, 1, 100, 256]],
  [i16, [-40_000, -1, 0, 32_767]],
  [u32, [-5, 3]],
  [u64, [1n, 2n ** 32n, 2n ** 63n, 2n ** 64n]],
  [half, [-Infinity, -0.1, 0, 0.1, 1e9]],
  [f64, [-1e300, 0, 5e-324, 2, Infinity]],
])('edges in an array may lie beyond what the items can be (%#)', async (type, edges) => {
  const random = seeded(113);
  const near = edges.flatMap((edge) => (typeof edge === 'bigint' ? [edge - 1n, edge] : [edge - 1, edge, -edge]));
  await expectCounts(device, histogramRange, itemsWith(type, near, random), between(edges), random);
});

test('items, edges and bins may have chunks, and the count may come from the device', async () => {
  const random = seeded(114);
  const edges = offsets(2500, () => 1 + random(9), -3000);
  const items = new HostVector(
    f32,
    Array.from({ length: 3000 }, () => random(14_000) - 3500 + random(2) / 2),
  );
  const settings = { chunkLength: 1024, shift: 3 };
  const { first } = surroundedOnDevice(device, new HostVector(f32, edges), random, settings);
  for (const limit of [0, 1021, 1500, 9999]) {
    await expectCounts(device, histogramRange, items, between(edges, first), random, { ...settings, limit });
  }
});

function offsets(count, step, start) {
  return Array.from({ length: count + 1 }, () => (start += step()));
}

test.each([10, 4096, 9000, 40_000])('%i bins count random and equal items within the default limits', async (bins) => {
  const [random, plain] = [seeded(115), await plainDevice()];
  const items = new HostVector(
    u32,
    Array.from({ length: 9000 }, (_, index) => (index < 5000 ? random(bins + 5) : bins - 1)),
  );
  const counts = await expectCounts(plain, histogramEven, items, even(0, bins, bins), random, { config: {} });
  expect(counts.at(-1)).toBeGreaterThanOrEqual(4000);
});

test('one workgroup stores the bins itself, and leaves what lies around them', async () => {
  const random = seeded(116);
  for (const [type, bins] of [
    [u8, 256],
    [u8, 700],
    [i16, 5],
  ]) {
    const items = randomVector(type, 1500, random);
    for (const limit of [0, 1400])
      await expectCounts(device, histogramEven, items, even(0, 200, bins), random, { config: {}, shift: 1, limit });
  }
  const [items, bins] = [vector(u32, 1000), vector(u32, 10)];
  const count = (stream) => histogramEven(stream, items.begin(), items.end(), bins.begin(), bins.end(), 0, 10);
  expect(await callsOn(device, count)).toMatchObject({ dispatchWorkgroups: 1 });
});

test('with a workspace, many workgroups need no dispatch to clear the bins, call after call', async () => {
  const [random, workspace] = [seeded(117), new Workspace()];
  for (const [type, bins] of [
    [u8, 256],
    [i16, 256],
    [i16, 3],
  ]) {
    const items = randomVector(type, 40_000, random);
    for (const limit of [39_000, 0, 700])
      await expectCounts(device, histogramEven, items, even(-20_000, 20_000, bins), random, {
        config: { wgs: 6 },
        workspace,
        shift: 1,
        limit,
      });
  }
  const [items, bins] = [vector(u32, 100_000), vector(u32, 10)];
  const count = (stream) =>
    histogramEven(stream, items.begin(), items.end(), bins.begin(), bins.end(), 0, 10, { workspace });
  expect(await callsOn(device, count)).toMatchObject({ dispatchWorkgroups: 1 });
  expect((await bins.toArray())[0]).toBe(100_000);
});

test('a bin is right where two workgroups are the last at one of its words each', async () => {
  // No device does that on request, so each workgroup adds to its two words in separate turns, in an order of its own.
  const apart = (code) =>
    code
      .replace(
        'fn add_to_bin(bin: u32, amount: u32) {',
        `fn add_to_bin(bin: u32, amount: u32) { add_one(bin, amount, 0u); add_one(bin, amount, 1u); }
fn add_one(bin: u32, amount: u32, turn: u32) {`,
      )
      .replace(
        /let words = added \+ vec2u\(.*/,
        `let which = (turn + amount) % 2u;
  var words = vec2u();
  words[which] = added[which] + atomicAdd(&sums[which * MOST_COLLECTED + bin], added[which]);`,
      );
  const changed = [];
  const own = edited(await freshDevice(), (code) => (changed.push(apart(code).includes('let which')), apart(code)));
  const [random, workspace] = [seeded(118), new Workspace()];
  for (let call = 0; call < 2; call++)
    await expectCounts(own, histogramEven, randomVector(u32, 90_000, random), even(0, 2 ** 32, 5), random, {
      workspace,
    });
  expect(changed).toContain(true);
});

test('iterators stand in for items, edges and bins, and no items give zeros', async () => {
  const [squares, bins] = [transformIterator(countingIterator(i16), 'x * x'), vector(f32, [9, 9, 9])];
  const tens = transformIterator(countingIterator(i32), '10 * x');
  histogramRange(squares, squares.plus(9), bins.begin(), bins.end(), tens);
  expect(await bins.toArray()).toEqual([4, 1, 1]);
  histogramEven(squares, squares, bins.begin(), bins.end(), 0, 30);
  expect(await bins.toArray()).toEqual([0, 0, 0]);
});

test('edges on the device that do not rise put each item in one bin or none, and write nothing else', async () => {
  const [items, edges, bins] = [
    countingIterator(i32),
    vector(i32, [10, 90, 30, 30, 5, 60]),
    vector(u32, [7, 7, 7, 7, 7, 7, 7]),
  ];
  histogramRange(items, items.plus(100), bins.begin().plus(1), bins.begin().plus(6), edges.begin());
  const counts = await bins.toArray();
  expect([counts.shift(), counts.pop(), counts.reduce((a, b) => a + b)]).toEqual([7, 7, 50]);
});

test('misuse is refused with its cause', () => {
  const [items, bins] = [vector(i32, 4), vector(u32, 2)];
  const ranges = [items.begin(), items.end(), bins.begin(), bins.end()];
  expect(() => histogramEven(...ranges.slice(0, 3), bins.begin(), 0, 1)).toThrow('bins, not 0');
  for (const bounds of [
    [1, 1],
    [0, NaN],
    [0, Infinity],
    ['0', '1'],
  ]) {
    expect(() => histogramEven(...ranges, ...bounds)).toThrow('lower is the less');
  }
  expect(() => histogramEven(...ranges, 0, 1.5)).toThrow('whole numbers, not 1.5');
  expect(() => histogramRange(...ranges, [1, 3, 3])).toThrow('edge 1 is 3 and edge 2 is 3');
  expect(() => histogramRange(...ranges, [1, 3])).toThrow('2 bins have 3 edges, not 2');
  expect(() => histogramRange(...ranges, constantIterator(i32, 1))).toThrow('Edges must rise');
  expect(() => histogramRange(...ranges, countingIterator(u32))).toThrow('do not compare exactly with edges of u32');
  expect(() => histogramRange(...ranges, vector(i32, 2).begin())).toThrow('from 0 to 3 of a vector of 2');
  const structs = vector(padded, 1);
  expect(() => histogramEven(structs.begin(), structs.end(), ...ranges.slice(2), 0, 1)).toThrow('integers or floats');
});
