// Top k against the host's stable sort, byte for byte.
import { countingIterator, DeviceVector, discardIterator, f32, f64, half, HostVector } from '@primbench/primitives';
import { i32, i64, i8, permutationIterator, topK, transformIterator, u128, u16 } from '@primbench/primitives';
import { i128, i16, u32, u64, u8, vec2f, Workspace, zipIterator } from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { callsOn, disguised, plainDevice } from './support/devices.js';
import { callOptions, expectSame, randomVector, seeded, someOf } from './support/elements.js';
import { surroundedOnDevice } from './support/elements.js';
import { freshDevice, testDevice } from './support/gpu.js';
import { ranksOf } from './support/sort.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
const NONE = 2 ** 32 - 1;
/** Tiles of 24 entries, so that a few thousand keys take every step. */
const tiny = { bs: 8, ipt: 3, blocks: 0, list: 16, alone: 200, wgs: 3, four: 400 };

const copy = (from, at, to, place) =>
  to.bytes.set(from.bytes.subarray(at * from.type.size, (at + 1) * from.type.size), place * from.type.size);

function picked(keys, length, pick) {
  const result = new HostVector(keys.type, length);
  for (let at = 0; at < length; at++) copy(keys, pick(at), result, at);
  return result;
}

function bestFirst(keys, smallest = false) {
  const [ranks, sign] = [ranksOf(keys), smallest ? 1 : -1];
  return (a, b) => sign * (Number(ranks[a] > ranks[b]) - Number(ranks[a] < ranks[b]));
}

const sorted = (keys, smallest) => {
  const order = [...Array(keys.length).keys()].sort(bestFirst(keys, smallest));
  return picked(keys, keys.length, (at) => order[at]);
};

const INPUTS = {
  random: (keys) => keys,
  few: (keys, random) => picked(keys, keys.length, () => random(Math.min(5, keys.length))),
  equal: (keys) => picked(keys, keys.length, () => 0),
  rising: (keys) => sorted(keys, true),
  falling: (keys) => sorted(keys, false),
  sharingHighBits(keys, random) {
    const same = INPUTS.equal(keys);
    for (let at = 0; at < keys.length; at++) same.bytes[at * keys.type.size] = random(256);
    return same;
  },
};

function worstOf({ layout, size }, smallest) {
  if (layout.kind === 'float') return smallest ? Infinity : -Infinity;
  const least = layout.signed ? -(1n << BigInt(8 * size - 1)) : 0n;
  return smallest ? least + (1n << BigInt(8 * size)) - 1n : least;
}

/** Holds every byte of the outputs, of the input and around them against the host's. */
async function expectTopK(on, keys, k, random, settings = {}) {
  const { type, length } = keys;
  const { rowLength, smallest, limit = length, inPlace, shift = 0 } = settings;
  const rows = rowLength ? Math.ceil(length / rowLength) : 1;
  const input = surroundedOnDevice(on, keys, random, settings);
  const outputOf = (own) => surroundedOnDevice(on, randomVector(own, rows * k, random), random, settings);
  const [best, indices] = [inPlace && rows * k <= length ? input : outputOf(type), outputOf(u32)];
  topK(input.first, input.first.plus(length), k, best.first, indices.first, callOptions(on, settings));

  const compare = bestFirst(keys, smallest);
  for (let row = 0, start = 0; row < rows; row++, start += rowLength) {
    const end = Math.min(length, limit, start + (rowLength ?? length));
    const order = Array.from({ length: end - start }, (_, index) => start + index).sort(compare);
    for (let rank = 0, at = shift + row * k; rank < k; rank++, at++) {
      if (rank < order.length) copy(keys, order[rank], best.host, at);
      else best.host.set(at, worstOf(type, smallest));
      indices.host.set(at, rank < order.length ? order[rank] - start : NONE);
    }
  }
  const label = `top ${k} of ${length}, ${JSON.stringify(settings)}:`;
  for (const each of new Set([indices, best, input])) {
    expectSame(await each.vector.read(), each.host, { label });
    each.vector.destroy();
  }
}

/** Lengths, row lengths and k from every octave, with every kind of input. */
async function expectMadeUp(on, type, rounds, most, random, more = () => ({})) {
  const upTo = (limit) => Math.floor((limit + 1) ** (random(1001) / 1000));
  const makers = Object.values(INPUTS);
  for (let round = 0; round < rounds; round++) {
    const length = random(3) ? most - random(most / 2) : upTo(most);
    const rowLength = random(2) ? undefined : Math.max(upTo(length), Math.ceil(length / 300));
    const k = upTo(rowLength ?? length);
    const keys = makers[round % makers.length](randomVector(type, length, random), random);
    await expectTopK(on, keys, k, random, { rowLength, smallest: random(2) > 0, ...more(length) });
  }
}

const TYPES = [f32, ...someOf([i8, u8, i16, u16, half, i32, u32, i64, u64, i128, u128, f64], 1, 2)];

test.each(TYPES.map((type) => [type.name, type]))('made-up calls on keys of %s', (_, type) =>
  expectMadeUp(device, type, type === f32 ? 90 : 18, 5000, seeded(1), () => ({
    config: tiny,
    shift: type === f32 ? 0 : 1,
  })),
);

test('with the usual tiles and one workspace, on a default device', async () => {
  const [random, plain, workspace] = [seeded(2), await plainDevice(), new Workspace()];
  const keys = INPUTS.sharingHighBits(randomVector(u32, 2 ** 16 + 5, random), random);
  for (const [k, rowLength] of [[50], [3000], [8, 256], [700, 30_001]])
    await expectTopK(plain, keys, k, random, { rowLength, workspace, config: { blocks: 0 } });
});

test('keys whose best all fall to one thread overflow the filter, which then needs several rounds', async () => {
  const keys = new HostVector(
    f32,
    Float32Array.from({ length: 2 ** 16 }, (_, at) => (at % 256 === 7 ? at : -at)),
  );
  for (const k of [2, 8])
    await expectTopK(device, keys, k, seeded(8), { config: { ...tiny, blocks: 2 ** 20, alone: 2 ** 16 } });
});

test('with a deviceCount, and in place', async () => {
  const random = seeded(3);
  const more = (length) => ({ config: tiny, limit: random(length + 9), inPlace: random(2) > 0 });
  await expectMadeUp(device, f32, 18, 3000, random, more);
});

test('rows and outputs that cross the edges of chunks', async () => {
  const random = seeded(4);
  await expectMadeUp(device, f32, 30, 4000, random, () => ({ config: tiny, chunkLength: 768 }));
});

test('a device with small bindings and few workgroups takes batches, and refuses a k that they cannot hold', async () => {
  const limits = { maxStorageBufferBindingSize: 2 ** 15, maxComputeWorkgroupsPerDimension: 50 };
  const [random, small] = [seeded(5), disguised(await freshDevice(), { limits })];
  const keys = randomVector(f32, 20_000, random);
  for (const [k, rowLength] of [[3], [100], [4000], [2, 10], [40, 50], [30, 3000]])
    await expectTopK(small, keys, k, random, { rowLength, config: tiny });
  await expect(expectTopK(small, keys, 15_000, random)).rejects.toThrow('higher maxStorageBufferBindingSize');
});

describe('edge cases', () => {
  const random = seeded(6);

  test.each([
    ['no items', 0, 3, undefined],
    ['no rows', 0, 3, 5],
    ['a k of 0', 9, 0, 4],
    ['a k beyond the length', 3, 5, undefined],
    ['a k beyond the row', 12, 300, 4],
    ['a last row that is shorter than k', 11, 3, 5],
    ['a rowLength beyond the length', 7, 2, 2 ** 40],
  ])('%s', async (_, length, k, rowLength) => {
    for (const smallest of [false, true])
      await expectTopK(device, randomVector(f32, length, random), k, random, { rowLength, smallest, config: tiny });
  });

  test.each(someOf([half, f64, i8, i64, u128], 2, 7).map((type) => [type.name, type]))(
    'missing results have the worst %s',
    async (_, type) => {
      for (const smallest of [false, true])
        await expectTopK(device, randomVector(type, 2, random), 3, random, { smallest, config: tiny });
    },
  );

  test('a NaN lies beyond the infinity of its sign, and the zeros tie and keep their bits', async () => {
    const bits = [0x8000_0000, 0xffc0_0001, 0x7f80_0000, 0, 0x7fc0_0002, 0x8000_0000, 0xff80_0000];
    const [keys, best, indices] = [vector(f32, Uint32Array.from(bits).buffer), vector(f32, 7), vector(u32, 7)];
    topK(keys.begin(), keys.end(), 7, best.begin(), indices.begin(), { config: tiny });
    const order = [4, 2, 0, 3, 5, 6, 1];
    expect(await indices.toArray()).toEqual(order);
    expect([...new Uint32Array((await best.toTypedArray()).buffer)]).toEqual(order.map((at) => bits[at]));
  });
});

test('any iterators, and outputs of other types', async () => {
  const points = vector(vec2f, Float32Array.of(3, 4, 1, 1, 0, -2, 6, 8, 1, 0, 0, 1));
  const squares = transformIterator(points.begin(), { wgsl: 'dot(x, x)', result: f32 });
  const [distances, small, signed] = [vector(f64, 4), vector(u16, 4), vector(i32, 4)];
  const both = zipIterator(small.begin(), signed.begin());
  topK(squares, squares.plus(5), 2, distances.begin(), both, { smallest: true, rowLength: 4 });
  expect(await distances.toArray()).toEqual([2, 4, 1, Infinity]);
  expect([await small.toArray(), await signed.toArray()]).toEqual([
    [1, 2, 0, 65535],
    [1, 2, 0, -1],
  ]);

  const backwards = permutationIterator(signed.begin(), vector(u32, [3, 2, 1, 0]).begin());
  const hashes = transformIterator(countingIterator(u32), 'x * 7919u % 1000u');
  topK(hashes, hashes.plus(5000), 4, discardIterator(), backwards, { config: tiny });
  expect(await signed.toArray()).toEqual([3321, 2321, 1321, 321]);
});

test('a second call with a workspace allocates nothing', async () => {
  const [keys, best, indices, workspace] = [vector(f32, 5000), vector(f32, 30), vector(u32, 30), new Workspace()];
  const call = (stream) =>
    topK(stream, keys.begin(), keys.end(), 30, best.begin(), indices.begin(), { workspace, config: tiny });
  await callsOn(device, call);
  expect(await callsOn(device, call)).toMatchObject({ createBuffer: 0, createBindGroup: 0 });
});

test('bad calls are refused', () => {
  const [keys, best, indices, pairs] = [vector(f32, 300), vector(f32, 6), vector(u32, 6), vector(vec2f, 6)];
  const call =
    (k, options?, to = indices) =>
    () =>
      topK(keys.begin(), keys.end(), k, best.begin(), to.begin(), options);
  for (const k of [-1, 1.5, NaN, '3', undefined, best.begin()])
    expect(call(k)).toThrow("'k' of topK is a whole number");
  for (const rowLength of [0, 2.5, null])
    expect(call(1, { rowLength })).toThrow("'rowLength' of topK is a whole number");
  expect(call(1, { smallest: 1 })).toThrow("'smallest' is true or false");
  expect(call(1, { descending: true })).toThrow('topK takes no "descending"');
  expect(call(2, { rowLength: 99 })).toThrow('Cannot write the elements from 0 to 8');
  expect(call(1, {}, vector(u8, 6))).toThrow('An index may reach 299');
  expect(call(1, {}, best)).toThrow('overlaps another output');
  expect(() => topK(pairs.begin(), pairs.end(), 1, best.begin(), indices.begin())).toThrow(
    'A key is an integer or a float',
  );
  const counting = countingIterator(u32);
  expect(() => topK(counting, counting.plus(2 ** 31), 1, best.begin(), indices.begin())).toThrow(
    'Give topK a rowLength',
  );
});
