import * as library from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { plainDevice } from './support/devices.js';
import { allTypes, callOptions, outputOnDevice, seeded, someOf, surroundedOnDevice } from './support/elements.js';
import { summands } from './support/folds.js';
import { testDevice } from './support/gpu.js';

const { adjacentDifference, DeviceVector, f32, i8, i32, u8, u32, u64, vec2f, Workspace } = library;
const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);

const small = { bs: 32, ppt: 2 };
const TILE = 256;

function minus(type, a, b) {
  if (!('fields' in type.layout)) return type.convert(a - b);
  const [own, others] = [a, b].map(Object.values);
  return type.convert(type.layout.fields.map((field, at) => minus(field.type, own[at], others[at])));
}

/** Holds the output and all around it against a plain loop. */
async function expectDifferences(type, length, random, settings, operator?, on = device) {
  const items = summands(type, length, random);
  const input = surroundedOnDevice(on, items, random, settings);
  const output = outputOnDevice(on, type, length, random, settings, settings.inPlace ? input : undefined);
  const end = adjacentDifference(
    input.first,
    input.first.plus(length),
    output.first,
    operator,
    callOptions(on, settings),
  );
  expect(output.first.distanceTo(end)).toBe(length);
  const apply = operator?.host ?? ((a, b) => minus(type, a, b));
  const all = items.toArray().slice(0, settings.limit);
  await output.holds(all.map((item, at) => (at > 0 ? apply(item, all[at - 1]) : item)));
}

describe.each([false, true])('in place: %s', (inPlace) => {
  const random = seeded(Number(inPlace));
  const operator = { wgsl: 'a - 3u * b', host: (a, b) => u32.convert(a - 3 * b) };

  test('it is right around the edges of packs and tiles', async () => {
    const workspace = new Workspace();
    for (const length of [0, 1, 2, 5, TILE - 2, TILE - 1, TILE, TILE + 1, 41 * TILE + 5])
      for (const shift of [0, 1, 3])
        await expectDifferences(u32, length, random, { config: small, inPlace, shift, workspace }, operator);
  });

  test('it crosses chunks on a plain device, and stops at any count from the device', async () => {
    const on = await plainDevice();
    for (const limit of [0, 1, 764, 765, 766, 2999, 2 ** 32 - 1, random(3000)])
      await expectDifferences(
        u32,
        3000,
        random,
        { config: small, inPlace, shift: 3, chunkLength: 768, limit },
        operator,
        on,
      );
  });
});

test.each(
  someOf(
    [...allTypes, library.vec3f].map((type, seed) => ({ type, seed })),
    6,
    4,
  ),
)('$type.name is subtracted', async ({ type, seed }) => {
  const random = seeded(seed);
  const settings = { config: small, shift: random(16), inPlace: random(2) === 0 };
  await expectDifferences(type, 2100 + random(999), random, settings);
});

async function differences(type, items, outputType, operator?) {
  const [input, output] = [vector(type, items), vector(outputType, items.length)];
  adjacentDifference(input.begin(), input.end(), output.begin(), operator);
  return output.toArray();
}

test("a difference is exact in the output's type, if that is wider", async () => {
  expect(await differences(u8, [200, 10, 255], u8)).toEqual([200, 66, 245]);
  expect(await differences(u8, [200, 10, 255], i32)).toEqual([200, -190, 245]);
  expect(await differences(u8, [200, 10, 255], i32, 'a + b')).toEqual([200, 210, 265]);
  expect(await differences(u32, [2 ** 32 - 1, 2 ** 32 - 4], f32)).toEqual([2 ** 32, -3]);
  expect(await differences(u64, [2n ** 60n, 2n ** 60n + 3n, 2n ** 60n + 1n], f32)).toEqual([2 ** 60, 3, -2]);
});

test('an operator may give another type, and the first result is zero if the item does not convert', async () => {
  const points = Float32Array.of(1, 1, 4, 5, 4, 3);
  const [input, output] = [vector(vec2f, points), vector(f32, [9, 9, 9])];
  adjacentDifference(input.begin(), input.end(), output.begin(), { wgsl: 'dot(a - b, a - b)', result: f32 });
  expect(await output.toArray()).toEqual([0, 25, 4]);
  expect(await differences(i32, [5, 305, 5], i32, { wgsl: 'a - b', result: i8 })).toEqual([5, 44, -44]);
});

test('a zip is written in place, and a part of the input is refused', async () => {
  const [a, b] = [vector(u8, [1, 4, 9]), vector(f32, [0.5, 0, 2])];
  const both = library.zipIterator(a.begin(), b.begin());
  adjacentDifference(both, both.plus(3), both);
  expect([await a.toArray(), await b.toArray()]).toEqual([
    [1, 3, 5],
    [0.5, -0.5, 2],
  ]);
  expect(() => adjacentDifference(b.begin(), b.begin().plus(2), b.begin().plus(1))).toThrow('overlaps an input');
});
