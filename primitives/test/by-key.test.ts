import {
  countingIterator,
  DeviceVector,
  discardIterator,
  exclusiveScanByKey,
  f32,
  f64,
  half,
  HostVector,
  i128,
  i16,
  i32,
  i64,
  i8,
  inclusiveScanByKey,
  maximum,
  reduceByKey,
  runLengthEncode,
  sum,
  u32,
  u8,
  Workspace,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { expectByKey } from './support/by-key.js';
import { callsOn, plainDevice } from './support/devices.js';
import { padded, seeded, someOf } from './support/elements.js';
import { affine, summands } from './support/folds.js';
import { testDevice } from './support/gpu.js';
import { keysOf } from './support/select.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
// A tile's totals may need four windows.
const small = { bs: 64, ppt: 2, ipp: 2, rpt: 1, lb: 4 };
const TILE = 256;
/** From one run for all, over runs of some tiles, to a run for each item. */
const SHARES = [0, 0.001, 0.2, 1];

describe.each(['reduceByKey', 'exclusiveScanByKey', 'inclusiveScanByKey'])(
  '%s with an operator that does not commute',
  (name) => {
    const { operator, items } = affine(u32);
    const run = (length, share, random, settings) => {
      const initial = name === 'reduceByKey' ? {} : { initial: { m: 3, c: 5 } };
      const problem = { keys: keysOf(i32, length, share, random), values: items(length, random), operator };
      return expectByKey(device, name, problem, random, { config: small, ...initial, ...settings });
    };

    test('is right for runs of any length, with late tiles', async () => {
      const random = seeded(91);
      for (const share of SHARES) await run(11 * TILE + 7, share, random, { [SILENT_TILES]: 3 });
    });

    test('is right without items and around the edges of a tile', async () => {
      const [random, workspace] = [seeded(92), new Workspace()];
      for (const length of [0, 1, TILE, TILE + 1, 3 * TILE]) await run(length, 0.3, random, { workspace });
    });

    test('carries a run through chunks, up to a count from the device', async () => {
      const random = seeded(93);
      const settings = { chunkLength: 512, shift: 4 };
      for (const share of SHARES) await run(2100, share, random, { ...settings, limit: 9999 });
      for (const limit of [0, 508, 509, 1300]) await run(2100, 0.9, random, { ...settings, limit });
    });

    test('is right in steps and in place', async () => {
      const random = seeded(94);
      const settings = { deterministic: true, chunkLength: 512, inPlace: true, workspace: new Workspace() };
      for (const [share, limit] of [
        [0.002, 9999],
        [1, 9999],
        [0.5, 200],
      ])
        await run(1000, share, random, { ...settings, limit });
    });
  },
);

const OTHER_TYPES = [
  ['reduceByKey', i8, i8],
  ['reduceByKey', f64, half],
  ['reduceByKey', padded, i128],
  ['inclusiveScanByKey', i128, i8],
  ['inclusiveScanByKey', half, f64],
  ['exclusiveScanByKey', i16, f32],
  ['runLengthEncode', u8, u32],
  ['runLengthEncode', i64, u32],
];

test.each(someOf(OTHER_TYPES, 2, 8))('%s sums other types too (%#)', async (name, keyType, type) => {
  const random = seeded(95);
  for (const share of [0.02, 0.9]) {
    const problem = {
      keys: keysOf(keyType, 1777, share, random),
      values: summands(type, 1777, random),
      operator: sum(type),
    };
    await expectByKey(device, name, problem, random, { config: small, shift: keyType === f64 ? 1 : 0 });
  }
});

test('a reduce may hold its running totals, and a scan may store through workgroup memory', async () => {
  const [random, { operator, items }] = [seeded(99), affine(u32)];
  for (const share of SHARES) {
    const problem = { keys: keysOf(i32, 1777, share, random), values: items(1777, random), operator };
    await expectByKey(device, 'reduceByKey', problem, random, { config: { ...small, hold: 1 } });
    const config = { ...small, ppt: 1, ipp: 8, stage: 1 };
    await expectByKey(device, 'exclusiveScanByKey', problem, random, { config, initial: { m: 3, c: 5 } });
  }
});

test('lengths are right through windows, late tiles and chunks', async () => {
  const random = seeded(98);
  for (const share of [...SHARES, 0.6]) {
    const problem = { keys: keysOf(i16, 1500, share, random), values: new HostVector(u32, 1500), operator: sum(u32) };
    await expectByKey(device, 'runLengthEncode', problem, random, {
      config: small,
      chunkLength: 768,
      [SILENT_TILES]: 2,
    });
  }
});

test.each(['reduceByKey', 'inclusiveScanByKey'])('%s fits the default limits without features', async (name) => {
  const random = seeded(96);
  const problem = { keys: keysOf(i16, 9000, 0.1, random), values: summands(i64, 9000, random), operator: maximum(i64) };
  await expectByKey(await plainDevice(), name, problem, random);
});

test('`equal` says what a run is, and iterators stand in for vectors', async () => {
  const [keys, lengths, sums, count] = [vector(i32, [11, 15, 21, 9, 3]), vector(u8, 5), vector(i32, 5), vector(u32, 1)];
  const options = { equal: 'a / 10 == b / 10' };
  runLengthEncode(keys.begin(), keys.end(), discardIterator(), lengths.begin(), count.begin(), options);
  exclusiveScanByKey(keys.begin(), keys.end(), countingIterator(i32, 1), sums.begin(), sum(i32), {
    ...options,
    initial: 100,
  });
  expect([await lengths.toArray(), await count.at(0), await sums.toArray()]).toEqual([
    [2, 1, 2, 0, 0],
    3,
    [100, 101, 100, 100, 104],
  ]);
});

test('a deterministic scan gives the same bits whichever tiles are late', async () => {
  const random = seeded(97);
  const values = vector(
    f32,
    new HostVector(
      f32,
      Array.from({ length: 9000 }, () => random(1e6) / 997),
    ),
  );
  const keys = vector(u32, values.length);
  const results = [];
  for (const late of [0, 2, 3]) {
    const output = vector(f32, values.length);
    const options = { config: small, deterministic: true, [SILENT_TILES]: late };
    inclusiveScanByKey(keys.begin(), keys.end(), values.begin(), output.begin(), sum(f32), options);
    results.push(await output.toTypedArray());
  }
  expect(results[0].at(-1)).toBeGreaterThan(4e6);
  expect(results.slice(1)).toEqual([results[0], results[0]]);
});

test('with a workspace, a repeated call is one dispatch and allocates nothing', async () => {
  const [keys, firsts, lengths, count] = [3000, 3000, 3000, 1].map((length) => vector(u32, length));
  const options = { workspace: new Workspace(), config: small };
  const encode = (stream) =>
    runLengthEncode(stream, keys.begin(), keys.end(), firsts.begin(), lengths.begin(), count.begin(), options);
  await callsOn(device, encode);
  expect(await callsOn(device, encode)).toMatchObject({ dispatchWorkgroups: 1, clearBuffer: 0, createBuffer: 0 });
});

test('misuse is refused with its cause', () => {
  const [keys, other, short, count] = [4, 4, 3, 1].map((length) => vector(i32, length).begin());
  const [range, nowhere] = [[keys, keys.plus(4), keys], discardIterator()];
  expect(() => reduceByKey(...range, other, short, count)).toThrow('from 0 to 4 of a vector of 3');
  expect(() => reduceByKey(...range, nowhere, other, count, sum(i32), { initial: 1 })).toThrow('takes no "initial"');
  expect(() => inclusiveScanByKey(...range, other, sum(i32), { config: { ipp: 64 } })).toThrow('ipp is at most 32');
});
