import {
  constantIterator,
  countingIterator,
  DeviceVector,
  f32,
  f64,
  half,
  HostVector,
  i32,
  i64,
  i8,
  minimum,
  segmentedReduce,
  sum,
  transformIterator,
  u32,
  Workspace,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { callsOn, plainDevice } from './support/devices.js';
import { callOptions, outputOnDevice, seeded, surroundedOnDevice } from './support/elements.js';
import { affine, summands } from './support/folds.js';
import { testDevice } from './support/gpu.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
// A tile has 128 items. A segment of over 1,024 is shared out in blocks, or of over 256 if the mean length is over 512.
const small = { bs: 32, ppt: 2, ipp: 2, ppl: 4, wgs: 3, one: 8 };

async function expectSegments(on, items, offsets, operator, random, settings = {}) {
  const { type, length } = items;
  const { first } = surroundedOnDevice(on, items, random, settings);
  const marks = surroundedOnDevice(on, new HostVector(i64, offsets), random, settings).first;
  const output = outputOnDevice(on, type, offsets.length - 1, random, settings);
  const options = callOptions(on, settings);
  segmentedReduce(first, first.plus(length), marks, marks.plus(offsets.length), output.first, operator, options);
  const [all, initial] = [items.toArray().slice(0, settings.limit), type.from(settings.initial ?? operator.identity)];
  const within = (index) => all.slice(Math.max(0, offsets[index]), Math.max(0, offsets[index + 1]));
  await output.holds(offsets.slice(1).map((_, index) => within(index).reduce((a, b) => operator.host(a, b), initial)));
}

/** Offsets from `start` on, with these lengths. */
const offsetsOf = (lengths, start = 0) => [start, ...lengths.map((length) => (start += length))];
const some = (count, most, random) => Array.from({ length: count }, () => random(most + 1));

const mixes = {
  'one huge segment': () => [9001],
  'many tiny ones': (random) => some(1500, 5, random),
  'middling ones': (random) => some(80, 100, random),
  'a skewed mix': (random) => [...some(300, 3, random), 2049, 0, 2048, 700, ...some(50, 40, random), 2600],
};

const cases = [...Object.keys(mixes).map((mix) => [mix, 32]), ['many tiny ones', 64]];

test.each(cases)('%s in workgroups of %i, with an operator that does not commute', async (mix, bs) => {
  const [random, { operator, items }] = [seeded(101), affine(u32)];
  const offsets = offsetsOf(mixes[mix](random), 3);
  const settings = { config: { ...small, bs }, shift: 1, initial: { m: 3, c: 5 } };
  await expectSegments(device, items(offsets.at(-1) + 9, random), offsets, operator, random, settings);
});

test.each([i8, half, f64])('sums of $name', async (type) => {
  const random = seeded(102);
  const offsets = offsetsOf(mixes['a skewed mix'](random));
  const config = { ...small, ipp: type === i8 ? 4 : 2, ppt: 1 };
  await expectSegments(device, summands(type, offsets.at(-1), random), offsets, sum(type), random, { config });
});

test('segments cross chunks of the items and of the offsets, up to a count from the device', async () => {
  const [random, { operator, items }, workspace] = [seeded(103), affine(u32), new Workspace()];
  const offsets = offsetsOf([...some(3000, 1, random), 7000, 5]);
  for (const limit of [0, 2560, 6000, 99_999]) {
    const config = { ...small, bs: limit === 6000 ? 32 : 64, ppt: limit === 6000 ? 2 : 1 };
    const settings = { config, chunkLength: 2560, limit, workspace, initial: { m: 7, c: 1 } };
    await expectSegments(device, items(offsets.at(-1), random), offsets, operator, random, settings);
  }
});

test('offsets that fall make an empty segment, and those outside the items stop at their ends', async () => {
  const random = seeded(104);
  const offsets = [-7, 40, 10, 2 ** 40, 3000, -(2 ** 33), 2999, 2999, 5];
  await expectSegments(device, summands(i32, 3000, random), offsets, minimum(i32), random, { config: small });
  await expectSegments(device, summands(i32, 0, random), [0, 0, 4], sum(i32), random, { initial: 9 });
  await expectSegments(device, summands(i32, 5, random), [0], sum(i32), random);
});

test.each([
  ['long', { ...small, bs: 64 }, (random) => some(3000, 2, random)],
  ['huge', { ...small, ipp: 1 }, (random) => some(2200, 1000, random)],
])('a workspace is left clean by each call with %s segments', async (_, config, others) => {
  const [random, settings] = [seeded(107), { config, workspace: new Workspace() }];
  for (const queued of [[9000, 0, 7000, 5200, 6000], [], [8000]]) {
    const offsets = offsetsOf([...others(random), ...queued, 3]);
    await expectSegments(device, summands(u32, offsets.at(-1), random), offsets, sum(u32), random, settings);
  }
});

test.each([
  ['one dispatch for a few tiles', [70, 0, 3, 200, 41, 90, 130], 1],
  ['one where the long segments have a workgroup each, or blocks', [3000, 0, 3, 257, 256, 41, 1300], 1],
  ['two where many could fall to one workgroup', [...Array(3000).fill(0), 4200, ...Array(40).fill(9)], 2],
])('%s', async (_, lengths, dispatches) => {
  const [random, { operator, items }] = [seeded(106), affine(u32)];
  const [offsets, config] = [offsetsOf(lengths), { ...small, bs: lengths.length > 10 ? 64 : 32 }];
  await expectSegments(device, items(offsets.at(-1), random), offsets, operator, random, { config, limit: 4500 });
  const [input, marks, output] = [vector(u32, offsets.at(-1)), vector(u32, offsets), vector(u32, lengths.length)];
  const ranges = [input.begin(), input.end(), marks.begin(), marks.end(), output.begin()];
  const calls = await callsOn(device, (stream) => segmentedReduce(stream, ...ranges, sum(u32), { config }));
  expect(calls.dispatchWorkgroups).toBe(dispatches);
});

test.each([1, 7])('the last block of a segment totals the late ones itself: one in %i', async (silent) => {
  const [random, { operator, items }] = [seeded(109), affine(u32)];
  const offsets = offsetsOf([70, 9001, 0, 300, 4100], 3);
  const settings = { config: small, shift: 1, [SILENT_TILES]: silent };
  await expectSegments(device, items(offsets.at(-1), random), offsets, operator, random, settings);
});

test('huge segments that overlap, or that falling offsets hide from the blocks, are right', async () => {
  const [random, { operator, items }] = [seeded(110), affine(u32)];
  const settings = { config: small, shift: 1, workspace: new Workspace() };
  for (let round = 0; round < 8; round++) {
    const offsets = some(7, 70, random).map((offset) => 128 * offset - random(3));
    await expectSegments(device, items(9000, random), offsets, operator, random, settings);
  }
});

/** The bytes of the sums of some inexact numbers. */
async function sumsWith(type, offsets, options) {
  const random = seeded(111);
  const input = vector(
    type,
    Array.from({ length: offsets.at(-1) }, () => random(1e6) / 7),
  );
  const [marks, output] = [vector(u32, offsets), vector(type, offsets.length - 1)];
  segmentedReduce(input.begin(), input.end(), marks.begin(), marks.end(), output.begin(), sum(type), options);
  return Buffer.from((await output.read()).bytes).toString('hex');
}

test('a sum of floats has the same bits whichever blocks are late', async () => {
  const offsets = offsetsOf([5000, 3, 2900]);
  const inTime = await sumsWith(f32, offsets, { config: small });
  expect(await sumsWith(f32, offsets, { config: small, [SILENT_TILES]: 2 })).toBe(inTime);
});

test('short segments of f64 have the same bits with a queue, and without as in a stand-in', async () => {
  const offsets = offsetsOf(Array.from({ length: 4100 }, (_, at) => (at % 20 ? 1 : 16)));
  const config = { ...small, ppt: 4, ppl: 8 };
  const queued = await sumsWith(f64, offsets, { config });
  expect(await sumsWith(f64, offsets, { config: { ...config, one: 256 } })).toBe(queued);
});

test('a small input takes one dispatch, even with a huge segment among many', async () => {
  const [random, { operator, items }] = [seeded(108), affine(u32)];
  const [offsets, config] = [offsetsOf([...some(30, 150, random), 5000, 0, 1]), { ...small, one: 256 }];
  await expectSegments(device, items(offsets.at(-1), random), offsets, operator, random, { config });
  const [input, marks, output] = [vector(u32, 2 ** 20), vector(u32, 1001), vector(u32, 1000)];
  const ranges = [input.begin(), input.end(), marks.begin(), marks.end(), output.begin()];
  expect((await callsOn(device, (stream) => segmentedReduce(stream, ...ranges))).dispatchWorkgroups).toBe(1);
});

test('a device with the default limits and no features takes its usual parameters', async () => {
  const random = seeded(105);
  const offsets = offsetsOf([...some(500, 30, random), 70_000]);
  await expectSegments(await plainDevice(), summands(f32, offsets.at(-1), random), offsets, sum(f32), random);
});

test('items and offsets may be computed', async () => {
  const [numbers, rows, output] = [
    countingIterator(u32),
    transformIterator(countingIterator(u32), '3 * x'),
    vector(u32, 3),
  ];
  segmentedReduce(numbers, numbers.plus(9), rows, rows.plus(4), output.begin());
  expect(await output.toArray()).toEqual([3, 12, 21]);
});

test('what the host can see of bad offsets and outputs is refused', () => {
  const [items, output] = [vector(i32, 10), vector(i32, 3)];
  const by = (offsets, count) => () =>
    segmentedReduce(items.begin(), items.end(), offsets, offsets.plus(count), output.begin());
  expect(by(countingIterator(i32, 8), 4)).toThrow('from 0 to the 10 items, but offset 3 is 11');
  expect(by(constantIterator(i32, -1), 2)).toThrow('offset 0 is -1');
  expect(by(countingIterator(i32), 0)).toThrow('There are no offsets');
  expect(by(countingIterator(f32), 2)).toThrow('Offsets are integers, not f32');
  expect(by(countingIterator(i32), 5)).toThrow('Cannot write the elements from 0 to 4 of a vector of 3');
});
