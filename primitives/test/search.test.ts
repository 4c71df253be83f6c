import * as library from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { scalarParts } from '../src/elements/words.js';
import { callsOn, plainDevice } from './support/devices.js';
import {
  allTypes,
  callOptions,
  kibibyte,
  outputOnDevice,
  randomVector,
  seeded,
  someOf,
  surroundedOnDevice,
} from './support/elements.js';
import { testDevice } from './support/gpu.js';

const { countingIterator, DeviceVector, HostVector, lowerBound, upperBound, Workspace } = library;
const { f32, f64, half, i16, i32, struct, u8, u16, u32, u64 } = library;
const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
const ends = (items) => [items.begin(), items.end()];

/** Every stage of a search takes part from some hundred items on. */
const indexed = { bs: 32, ipt: 2, wgs: 2, top: 4, node: 2, leaf: 1, nps: 1 };

/** Each item as a list of numbers that orders as it does: a NaN lies beyond the infinity of its sign. */
function ranksOf({ type, bytes, length }) {
  const [view, parts] = [new DataView(bytes.buffer, bytes.byteOffset), scalarParts(type)];
  const rankOf = ({ type: scalar, offset }, start) => {
    if (scalar.layout.kind !== 'float') return scalar.read(view, start + offset);
    const own = bytes.subarray(start + offset, start + offset + scalar.size);
    const bits = own.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
    const size = BigInt.asUintN(8 * scalar.size - 1, bits);
    return size === bits ? size : -size;
  };
  return Array.from({ length }, (_, at) => parts.map((part) => rankOf(part, at * type.size)));
}

function compare(a, b) {
  const at = a.findIndex((rank, part) => rank !== b[part]);
  return at < 0 ? 0 : a[at] < b[at] ? -1 : 1;
}

function picked(items, indices) {
  const [{ size }, copy] = [items.type, new HostVector(items.type, indices.length)];
  indices.forEach((from, to) => copy.bytes.set(items.bytes.subarray(from * size, (from + 1) * size), to * size));
  return copy;
}

/** Searches random items with many ties, and holds the output and all around it against a count of the items. */
async function expectBounds(search, type, [length, needleCount], random, settings = {}, on = device) {
  const { outputType = u32, sorted: areSorted, ...rest } = settings;
  const pool = randomVector(type, 1 + random(2 * length + 2), random);
  const ranks = ranksOf(pool);
  const order = (a, b) => compare(ranks[a], ranks[b]) * (settings.descending ? -1 : 1);
  const [items, needles] = [length, needleCount].map((count) =>
    Array.from({ length: count }, () => random(pool.length)),
  );
  items.sort(order);
  // A needle or two out of place pass for sorted, and then lie outside their tile's samples.
  if (areSorted && needleCount > 0) needles.sort(order)[random(needleCount)] = random(pool.length);
  const [sorted, sought] = [items, needles].map((each) => surroundedOnDevice(on, picked(pool, each), random, settings));
  const output = outputOnDevice(on, outputType, needleCount, random, rest, settings.inPlace ? sought : undefined);
  const ranges = [sorted.first, sorted.first.plus(length), sought.first, sought.first.plus(needleCount)];
  expect(output.first.distanceTo(search(...ranges, output.first, callOptions(on, rest)))).toBe(needleCount);
  const counted = items.slice(0, settings.limit);
  const bounds = needles.map((needle) => counted.filter((item) => order(item, needle) < Number(search === upperBound)));
  await output.holds(bounds.map((before) => outputType.from(before.length)));
}

describe.each([lowerBound, upperBound])('%o', (search) => {
  const random = seeded(search.name.charCodeAt(0));

  test('is right for any number of items and needles, with and without an index', async () => {
    const workspace = new Workspace();
    for (const length of [0, 1, 2, 3, 15, 16, 17, 511, 512, 513, 1024, 1025, 2500 + random(2000)]) {
      for (const sorted of [false, true])
        await expectBounds(search, i32, [length, 300 + random(500)], random, {
          config: indexed,
          shift: 1,
          workspace,
          sorted,
        });
      await expectBounds(search, i32, [length, random(3) * random(200)], random, { shift: 1 });
    }
  });

  test('crosses chunks in place, and stops at any count from the device', async () => {
    for (const limit of [0, 1, 764, 765, 766, 2499, 2 ** 32 - 1, random(2500)]) {
      const settings = {
        config: indexed,
        chunkLength: 768,
        shift: 3,
        limit,
        inPlace: true,
        descending: true,
        sorted: limit % 2 === 1,
      };
      await expectBounds(search, u32, [2500, 800], random, settings);
    }
  });
});

test.each(
  someOf(
    [...allTypes, library.vec3f].map((type, seed) => ({ type, seed })),
    6,
    3,
  ),
)('$type.name is searched in the order of a sort', async ({ type, seed }) => {
  const random = seeded(seed);
  const config = { ...indexed, node: 1 + random(3), leaf: type === kibibyte ? 0 : random(4) };
  const settings = {
    config,
    shift: random(8),
    descending: random(2) === 0,
    outputType: [u16, i32, u64, f32][seed % 4],
  };
  for (const sorted of [false, true])
    await expectBounds(seed % 2 ? lowerBound : upperBound, type, [1100 + random(999), 400], random, {
      ...settings,
      sorted,
    });
});

test('the zeros tie, and a NaN lies beyond the infinity', async () => {
  const [items, output] = [vector(f32, [-Infinity, -0, 0, -0, 1e-45, Infinity, NaN]), vector(u32, 6)];
  const needles = ends(vector(f32, [0, -0, NaN]));
  upperBound(...ends(items), ...needles, lowerBound(...ends(items), ...needles, output.begin()));
  expect(await output.toArray()).toEqual([1, 1, 6, 4, 4, 7]);
});

test('many needles get an index by default, also on a plain device', async () => {
  const [on, length] = [await plainDevice(), 2 ** 18 + 3];
  const items = library.transformIterator(countingIterator(u32), 'x / 3u * 2u');
  const [needles, output] = [countingIterator(u32), new DeviceVector(on, u32, length)];
  const calls = await callsOn(on, (stream) =>
    lowerBound(stream, items, items.plus(length), needles, needles.plus(length), output.begin()),
  );
  expect(calls.dispatchWorkgroups).toBe(2);
  const found = await output.toTypedArray();
  expect(found.findIndex((bound, needle) => bound !== Math.min(length, 3 * Math.ceil(needle / 2)))).toBe(-1);
});

test('a range of 2^32 - 1 items is searched, and a longer one refused', async () => {
  const [first, needles] = [countingIterator(u32), vector(u32, [0, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1])];
  upperBound(first, first.plus(2 ** 32 - 1), ...ends(needles), needles.begin());
  expect(await needles.toArray()).toEqual([1, 2 ** 31, 2 ** 31 + 1, 2 ** 32 - 1, 2 ** 32 - 1]);
  expect(() => upperBound(first, first.plus(2 ** 32), ...ends(needles), needles.begin())).toThrow('at most');
});

test('less gives the order, and items past the end do not count', async () => {
  const type = struct({ id: u32, depth: f32 });
  const make = (depths) =>
    vector(
      type,
      depths.map((depth, at) => ({ id: 9 - at, depth })),
    );
  const [items, output] = [make([1, -2, 2, 3, -3, 0, 0, 0]), vector(u32, 3)];
  // The items that do not count would come first.
  const less = { wgsl: 'abs(a.depth) * scale < abs(b.depth) * scale', constants: { scale: [f32, 2] } };
  upperBound(items.begin(), items.begin().plus(5), ...ends(make([2, 0.5, -7])), output.begin(), { less });
  expect(await output.toArray()).toEqual([3, 0, 5]);
});

test('unsorted items or an inconsistent less give some bounds within the range', async () => {
  const random = seeded(5);
  const [items, needles] = [1500, 500].map((length) => vector(u32, randomVector(u32, length, random)));
  for (const less of [undefined, '(a ^ b) % 3u != 0u']) {
    const output = vector(u32, Array(502).fill(7777));
    lowerBound(...ends(items), ...ends(needles), output.begin().plus(1), { less, config: indexed });
    const found = await output.toArray();
    expect([found.shift(), found.pop(), found.filter((bound) => bound > 1500)]).toEqual([7777, 7777, []]);
  }
});

test('the output may replace the items', async () => {
  const ranks = vector(
    u32,
    Array.from({ length: 3000 }, (_, at) => 5 * (at >> 2)),
  );
  lowerBound(...ends(ranks), ...ends(ranks), ranks.begin());
  expect(await ranks.toArray()).toEqual(Array.from({ length: 3000 }, (_, at) => at & ~3));
});

test.each([
  [u8, [0, 7, 255], i32, [-1, 7, 263], [0, 1, 3]],
  [i32, [-3, 2, 3], f64, [-3.5, 2.5, 3], [0, 2, 2]],
  [f32, [0.1, 1, 70000], half, [0.1, 1, Infinity], [0, 1, 3]],
])('items and needles of two types are compared in the wider, %#', async (type, items, other, needles, bounds) => {
  const output = vector(u8, 3);
  lowerBound(...ends(vector(type, items)), ...ends(vector(other, needles)), output.begin());
  expect(await output.toArray()).toEqual(bounds);
});

test('a call that cannot be right throws', () => {
  const [items, output] = [vector(u32, 300), vector(u32, 300)];
  const searching = (needles, to, options?) => () => lowerBound(...ends(items), ...ends(needles), to, options);
  for (const type of [i32, i16, f32, library.vec2u])
    expect(searching(vector(type, 4), output.begin())).toThrow('neither type holds all values');
  expect(searching(vector(u32, 4), vector(u8, 4).begin())).toThrow('A bound may reach 300');
  expect(searching(output, vector(u32, 299).begin())).toThrow('Cannot write');
  expect(() => lowerBound(...ends(items), output.begin(), output.begin().plus(9), output.begin().plus(1))).toThrow(
    'overlaps',
  );
  expect(searching(output, output.begin(), { config: { top: 20 } })).toThrow('workgroup memory');
});
