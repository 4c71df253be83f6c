// Segmented sorts against the host's stable sort of each segment.
import {
  constantIterator,
  countingIterator,
  DeviceVector,
  discardIterator,
  f32,
  f64,
  half,
} from '@primbench/primitives';
import { HostVector, i128, i16, i32, i64, i8, segmentedSort, segmentedSortPairs } from '@primbench/primitives';
import { transformIterator, u16, u32, u64, u8, Workspace, zipIterator } from '@primbench/primitives';
import { expect, test } from 'vitest';
import { callsOn, plainDevice } from './support/devices.js';
import { kibibyte, padded, randomVector, seeded, sixBytes, someOf, threeBytes } from './support/elements.js';
import { testDevice } from './support/gpu.js';
import { expectSort, repeatingKeys } from './support/sort.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
const ends = (items) => [items.begin(), items.end()];
// Few workgroups, so that each has many pieces.
const small = { bs: 32, ipt: 3, wgs: 2 };
const PIECE = 93;

function offsetsOf(lengths, start = 0) {
  let end = start;
  return [start, ...lengths.map((length) => (end += length))];
}

/** Empty and tiny segments, and those around the edges of a piece, among others of any length up to `longest`. */
function mixedLengths(count, longest, random) {
  const edges = [0, 0, 1, 1, 2, 3, 4, PIECE - 1, PIECE, PIECE + 1, 2 * PIECE, 4 * PIECE, 4 * PIECE + 1];
  return Array.from({ length: count }, () =>
    random(2) ? edges[random(edges.length)] : random(1 + Math.floor(longest / 2 ** random(10))),
  );
}

function expectSegments(on, [keyType, valueType], offsets, random, { length = offsets.at(-1) + 2, ...settings } = {}) {
  const values = valueType && randomVector(valueType, length, random);
  return expectSort(on, repeatingKeys(keyType, length, random), values, random, { offsets, ...settings });
}

test('any mix of lengths is sorted, in place or not, and the items outside are copied', async () => {
  const [random, workspace] = [seeded(4), new Workspace()];
  for (let round = 0; round < 40; round++) {
    const offsets = offsetsOf(mixedLengths(random(40), 3000, random), random(3) * random(150));
    const settings = {
      config: small,
      workspace,
      inPlace: round % 2 === 0,
      length: offsets.at(-1) + random(3) * random(150),
    };
    await expectSegments(device, [i32, u32], offsets, random, settings);
  }
});

test('one segment of any length is sorted, with a workspace that the call before has used', async () => {
  const [random, workspace] = [seeded(5), new Workspace()];
  for (const length of [PIECE + 1, 1, PIECE, 2 * PIECE, 0, 16 * PIECE + 1, 5, 9001, 2 * PIECE + 1]) {
    await expectSegments(device, [i32, u32], [0, length], random, { config: small, workspace, length });
  }
});

test('thousands of empty segments and of single items may lie between long ones', async () => {
  const lengths = [700, ...Array(5000).fill(0), 300, ...Array(5000).fill(1), 1000, ...Array(100).fill(0)];
  await expectSegments(device, [i32, u32], offsetsOf(lengths), seeded(6), { config: small });
});

test('the usual parameters sort short segments and very long ones in one call', async () => {
  const random = seeded(7);
  const lengths = [...mixedLengths(300, 5000, random), 70_001, ...mixedLengths(2000, 40, random)];
  await expectSegments(device, [f32, u32], offsetsOf(lengths), random, { descending: true });
});

test.each([
  [i8, true, small],
  [u8, false, undefined],
])('bytes without values, which are counted, are sorted too (%#)', async (type, descending, config) => {
  const random = seeded(9);
  const offsets = offsetsOf([...mixedLengths(60, 5000, random), 20_000], 3);
  const length = offsets.at(-1) + 100;
  for (const keys of [randomVector(type, length, random), repeatingKeys(type, length, random)])
    await expectSort(device, keys, undefined, random, { offsets, config, descending });
});

test('the two zeros tie and keep their signs, in a piece and in a merge', async () => {
  const random = seeded(13);
  const keys = new HostVector(
    f32,
    Array.from({ length: 900 }, () => [0, -0, 1e-45, -1e-45, NaN, -Infinity][random(6)]),
  );
  await expectSort(device, keys, undefined, random, { offsets: [0, 50, 900], config: small });
});

const TYPES = [
  [u8],
  [i8, u8],
  [i16, i32],
  [half],
  [half, u16],
  [u32, i8],
  [f32, threeBytes],
  [i32, sixBytes],
  [u64],
  [i64, f64],
  [f64, padded],
  [i128],
  [i128, i128],
  [u16, kibibyte],
];

test.each(someOf(TYPES, 2, 8).map((types) => [types.map(({ name }) => name).join(' with '), types]))(
  'segments of %s keep every bit',
  async (name, types) => {
    const random = seeded(name.length);
    for (const inPlace of [false, true]) {
      const settings = { config: small, inPlace, shift: 1 + random(3), descending: name.length % 2 === 0 };
      await expectSegments(device, types, offsetsOf(mixedLengths(25, 1000, random), 1), random, settings);
    }
  },
);

test.each([
  ['two chunks', 1024],
  ['many chunks', 256],
])('vectors of %s are sorted within the default limits', async (_, chunkLength) => {
  const [plain, random] = [await plainDevice(), seeded(9)];
  for (const inPlace of [false, true]) {
    const settings = { config: small, chunkLength, inPlace, shift: 3, limit: 1800 };
    await expectSegments(plain, [i32, u32], offsetsOf([5, 0, 1100, 20, 300, 1, 400]), random, settings);
  }
});

test('deviceCount cuts the segments short, and nothing after it is written', async () => {
  const [plain, random] = [await plainDevice(), seeded(10)];
  for (const limit of [0, 3, 600, 1125, 9999]) {
    await expectSegments(plain, [i32, u32], offsetsOf([5, 1100, 20, 150, 1]), random, { config: small, limit });
  }
});

test('offsets of any integer type are clamped to the range', async () => {
  const [keys, offsets] = [vector(i32, [3, 2, 1, 6, 5, 4]), vector(i64, [-7n, 3n, 1n << 40n, 1n << 41n])];
  segmentedSort(...ends(keys), ...ends(offsets), keys.begin(), { config: small });
  expect(await keys.toArray()).toEqual([1, 2, 3, 4, 5, 6]);
});

test('offsets in any order write nothing outside the output, and leave the workspace fit for the next call', async () => {
  const [random, workspace, length] = [seeded(11), new Workspace(), 3000];
  const [keys, values] = [i32, u32].map((type) => vector(type, randomVector(type, length, random)));
  for (let round = 0; round < 12; round++) {
    const offsets = Array.from({ length: 1 + random(200) }, (_, at) => (round % 3 ? random(4000) : (at % 2) * length));
    const outputs = [i32, u32].map((type) => vector(type, Array(length + 8).fill(77)));
    const ranges = [...ends(keys), values.begin(), ...ends(vector(u32, offsets))];
    segmentedSortPairs(...ranges, ...outputs.map((output) => output.begin().plus(4)), { config: small, workspace });
    for (const output of outputs) expect((await output.toArray()).toSpliced(4, length)).toEqual(Array(8).fill(77));
    await expectSegments(device, [i32, u32], [0, 500, 510, 900], random, { config: small, workspace });
  }
});

test('an argsort of rows takes computed keys, values and offsets, and may drop the keys', async () => {
  const [random, rows, length] = [seeded(12), 3, 250];
  const scores = Array.from({ length: rows * length }, () => random(50));
  const [keys, order] = [vector(u8, scores), vector(u16, scores.length)];
  const negated = transformIterator(keys.begin(), { wgsl: '-f32(x)', result: f32 });
  const offsets = transformIterator(countingIterator(u32), `x * ${length}u`);
  const outputs = [discardIterator(), order.begin(), { config: small }];
  const input = [negated, negated.plus(scores.length), countingIterator(u32)];
  segmentedSortPairs(...input, offsets, offsets.plus(rows + 1), ...outputs);
  const rowOf = (index) => Math.floor(index / length);
  expect(await order.toArray()).toEqual(
    [...scores.keys()].sort((a, b) => rowOf(a) - rowOf(b) || scores[b] - scores[a]),
  );
});

test('values may be the fields of a zip', async () => {
  const [keys, a, b] = [vector(u32, [2, 1, 9, 8]), vector(f32, [0.5, 1.5, 2.5, 3.5]), vector(i32, [1, 2, 3, 4])];
  const both = zipIterator(a.begin(), b.begin());
  segmentedSortPairs(...ends(keys), both, ...ends(vector(u8, [0, 2, 4])), keys.begin(), both, { config: small });
  expect([await a.toArray(), await b.toArray()]).toEqual([
    [1.5, 0.5, 3.5, 2.5],
    [2, 1, 4, 3],
  ]);
});

test('items that fit one workgroup take one dispatch, and a workspace spares the second call all allocation', async () => {
  const [keys, offsets, workspace] = [vector(i32, PIECE), vector(u32, [0, 9, PIECE]), new Workspace()];
  const sorting = (stream) =>
    segmentedSort(stream, ...ends(keys), ...ends(offsets), keys.begin(), { config: small, workspace });
  await callsOn(device, sorting);
  expect(await callsOn(device, sorting)).toMatchObject({ dispatchWorkgroups: 1, createBuffer: 0, createBindGroup: 0 });
});

test('bad arguments are refused', () => {
  const [keys, offsets, structs] = [vector(u32, 8), vector(u32, [0, 8]), vector(padded, 8)];
  const sorting = (range, bounds, output, options?) => () => segmentedSort(...range, ...bounds, output, options);
  const beyond = constantIterator(u32, 9);
  expect(sorting(ends(structs), ends(offsets), structs.begin())).toThrow('A key is an integer or a float');
  expect(sorting(ends(keys), ends(vector(f32, 2)), keys.begin())).toThrow('Offsets are integers, not f32');
  expect(sorting(ends(keys), [offsets.begin(), offsets.begin()], keys.begin())).toThrow('There are no offsets');
  expect(sorting(ends(keys), [beyond, beyond.plus(2)], keys.begin())).toThrow('offset 0 is 9');
  expect(sorting(ends(keys), ends(keys), keys.begin())).toThrow('overlaps an input');
  expect(sorting(ends(keys), ends(offsets), keys.begin(), { config: { ipt: 33 } })).toThrow('ipt is from 1 to 32');
  const host = new HostVector(u32, 2);
  expect(sorting(ends(host), ends(new HostVector(u32, 1)), host.begin())).toThrow('runs on the device');
});
