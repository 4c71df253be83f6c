// Sorts against the host's. On a CPU a row of 32 threads does not run in step, so there most guesses fail by themselves.
import {
  countingIterator,
  DeviceVector,
  discardIterator,
  f32,
  f64,
  half,
  HostVector,
  huge,
  i128,
  i16,
  i32,
  i64,
  i8,
  selectIf,
  sort,
  sortPairs,
  struct,
  transformIterator,
  u128,
  u16,
  u32,
  u64,
  u8,
  Workspace,
  zipIterator,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { SILENT_TILES, WRONG_GUESSES } from '../src/launch/options.js';
import { callsOn, plainDevice } from './support/devices.js';
import { padded, randomVector, seeded, sixBytes, someOf, threeBytes } from './support/elements.js';
import { testDevice } from './support/gpu.js';
import { expectSort, repeatingKeys } from './support/sort.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
// Two windows, of which the second is half empty.
const small = { bs: 256, ipt: 3, swt: 2, lb: 2 };
const TILE = 768;

const COLUMNS = [
  [i8, i16],
  [u8, i64],
  [half, undefined],
  [i16, threeBytes],
  [u16, u8],
  [half, half],
  [i32, undefined],
  [f32, padded],
  [i64, sixBytes],
  [u64, undefined],
  [f64, u32],
  [i128, undefined],
  [u128, huge(48, { x: f32 })],
].map(([type, valueType]) => [type.name, valueType?.name ?? 'no', type, valueType]);

test.each(someOf(COLUMNS, 2, 3))(
  'keys of %s with %s values, in both directions and in place',
  async (_, __, type, valueType) => {
    const random = seeded(71);
    const [keys, values] = [repeatingKeys(type, 2999, random), valueType && randomVector(valueType, 2999, random)];
    await expectSort(device, keys, values, random, { config: small, shift: 1 });
    await expectSort(device, keys, values, random, { config: small, shift: 1, descending: true, inPlace: true });
  },
);

describe.each([
  ['keys', undefined],
  ['pairs', u32],
])('%s of u32', (_, valueType) => {
  const random = seeded(72);
  const run = (keys, options?) =>
    expectSort(device, keys, valueType && randomVector(valueType, keys.length, random), random, {
      config: { ...small, guess: 1 },
      ...options,
    });

  test('are right around the edges of rows and tiles, and when all are equal or sorted', async () => {
    const workspace = new Workspace();
    for (const length of [0, 1, 33, TILE, TILE + 1, 9 * TILE + 5])
      await run(repeatingKeys(u32, length, random), { workspace });
    for (const key of [
      () => 2 ** 32 - 1,
      (_, i) => i,
      (_, i) => 5000 - i,
      () => random(256) & random(256) & random(256),
      (_, i) => Math.floor(i / 100) * 0x1234567,
    ]) {
      await run(new HostVector(u32, Array.from({ length: 3000 }, key)), { workspace });
    }
  });

  test('are right after wrong guesses and with late tiles', async () => {
    await run(repeatingKeys(u32, 11 * TILE + 9, random), { [WRONG_GUESSES]: true, [SILENT_TILES]: 3 });
  });
});

test('chunks, offsets and a count from the device work together', async () => {
  const random = seeded(73);
  const [keys, values] = [repeatingKeys(i16, 2500, random), randomVector(u8, 2500, random)];
  const options = { config: small, chunkLength: 1024, shift: 3, [SILENT_TILES]: 2 };
  for (const limit of [0, 1, 1021, 1022, 9999, random(2500)])
    await expectSort(device, keys, values, random, { ...options, limit });
});

test('narrow integers alone are counted, with chunks, offsets and a count from the device too', async () => {
  const random = seeded(77);
  const bytes = randomVector(i8, 2 ** 18 + 7, random);
  for (const limit of [undefined, 0, 100_021])
    await expectSort(device, bytes, undefined, random, { chunkLength: 2 ** 17, shift: 3, limit, descending: true });
  await expectSort(device, new HostVector(u8, Array(2 ** 18).fill(255)), undefined, random, { inPlace: true });
  await expectSort(device, randomVector(i16, 2 ** 18 + 5, random), undefined, random, { shift: 1 });
  const keys = vector(i8, bytes);
  const calls = await callsOn(device, (stream) => sort(stream, keys.begin(), keys.end(), keys.begin()));
  expect(calls).toMatchObject({ beginComputePass: 1, dispatchWorkgroups: 4 });
});

test('only the given bits count, across the words of a key too', async () => {
  const random = seeded(74);
  const keys = repeatingKeys(i64, 2000, random);
  for (const bits of [
    [27, 45],
    [59, 64],
    [3, 3],
  ])
    await expectSort(device, keys, undefined, random, { config: small, bits, inPlace: true });
});

test('fewer than 256 threads sort by narrower digits, which straddle words and dispatches', async () => {
  const random = seeded(78);
  const options = {
    config: { bs: 192, ipt: 2 },
    bits: [21, 64],
    descending: true,
    chunkLength: 512,
    [SILENT_TILES]: 2,
  };
  await expectSort(device, repeatingKeys(i64, 900, random), undefined, random, options);
});

test('floats order as numbers, the zeros tie and keep their bits, and a NaN lies beyond the infinity of its sign', async () => {
  const bits = Uint32Array.of(
    0x7fc00000,
    0x80000000,
    0x7f800000,
    0,
    1,
    0xffc00000,
    0x80000000,
    0xff800000,
    0xbf800000,
    0,
  );
  const keys = vector(f32, new Float32Array(bits.buffer));
  sort(keys.begin(), keys.end(), keys.begin(), { config: { ...small, guess: 1 } });
  expect(await keys.toArray()).toEqual([NaN, -Infinity, -1, -0, 0, -0, 0, 2 ** -149, Infinity, NaN]);

  // Tied keys are in order however they are ranked, so only their signs show a wrong guess.
  const random = seeded(75);
  const zeros = new HostVector(
    f32,
    Array.from({ length: 1500 }, () => [0, -0][random(2)]),
  );
  await expectSort(device, zeros, undefined, random, { config: { ...small, guess: 1 }, [WRONG_GUESSES]: true });
});

test('a device with the default limits and no features sorts with its usual parameters', async () => {
  const random = seeded(76);
  await expectSort(
    await plainDevice(),
    repeatingKeys(u16, 200_000, random),
    randomVector(u32, 200_000, random),
    random,
  );
});

test('a select feeds an argsort, whose keys are computed and dropped', async () => {
  const [items, count, order, halves] = [
    vector(i32, [30, -1, 10, 21, -5, 11]),
    vector(u32, 1),
    vector(i64, 6),
    vector(f32, 6),
  ];
  selectIf(items.begin(), items.end(), items.begin(), count.begin(), 'x > 0');
  const keys = transformIterator(items.begin(), 'x / 10');
  const values = zipIterator(
    countingIterator(u32),
    transformIterator(items.begin(), { wgsl: 'f32(x) / 2', result: f32 }),
  );
  const options = { deviceCount: count.begin(), config: small };
  sortPairs(keys, keys.plus(6), values, discardIterator(), zipIterator(order.begin(), halves.begin()), options);
  expect([await order.toArray(), await halves.toArray()]).toEqual([
    [1n, 3n, 2n, 0n, 0n, 0n],
    [5, 5.5, 10.5, 15, 0, 0],
  ]);
});

test("only the output gets a type's custom assignment", async () => {
  const assign = { wgsl: 'var y = x; y.stores++; return y;', host: (x) => ({ ...x, stores: x.stores + 1 }) };
  const [keys, values] = [
    vector(u32, [9, 4]),
    vector(struct({ n: u32, stores: u32 }, { assign }), [
      { n: 1, stores: 0 },
      { n: 2, stores: 5 },
    ]),
  ];
  sortPairs(keys.begin(), keys.end(), values.begin(), keys.begin(), values.begin(), { config: small });
  expect(await values.toArray()).toEqual([
    { n: 2, stores: 6 },
    { n: 1, stores: 1 },
  ]);
});

test('fewer bits save passes, and a workspace is reused', async () => {
  const [keys, output, workspace] = [vector(u32, 3000), vector(u32, 3000), new Workspace()];
  const made = (length, bits?) =>
    callsOn(device, (stream) =>
      sort(stream, keys.begin(), keys.begin().plus(length), output.begin(), { workspace, bits, config: small }),
    );
  const { dispatchWorkgroups: ofAllBits } = await made(3000);
  expect(await made(3000, [16, 32])).toMatchObject({ dispatchWorkgroups: ofAllBits - 2, createBuffer: 0 });
});

test('misuse is refused with its cause', () => {
  const [items, structs, numbers] = [vector(i16, 10), vector(padded, 2), countingIterator(u32)];
  const [first, middle] = [items.begin(), items.begin().plus(5)];
  expect(() => sort(structs.begin(), structs.end(), structs.begin())).toThrow('A key is an integer or a float');
  for (const bits of [[0, 17], [9, 8], [0.5, 8], 8])
    expect(() => sort(first, middle, middle, { bits })).toThrow('<= 16 for i16');
  expect(() => sort(first, middle, first.plus(1))).toThrow('Write to exactly the input range or');
  expect(() => sortPairs(first, middle, numbers, middle, middle)).toThrow('overlaps another output');
  expect(() => sort(numbers, numbers.plus(2 ** 30), first)).toThrow('at most 1073741823 items');
  expect(() => sort(first, middle, middle, { config: { bs: 96 } })).toThrow('a multiple of 64');
});
