// The ways in which a pass ranks a tile whose digits are crowded, and the spreading of evenly rising keys.
import {
  countingIterator,
  DeviceVector,
  discardIterator,
  f32,
  HostVector,
  sortPairs,
  u128,
  u32,
  u8,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { traitsOf } from '../src/tuning/traits.js';
import { edited, plainDevice } from './support/devices.js';
import { randomVector, seeded } from './support/elements.js';
import { withEmulatedLanes } from './support/emulated-lanes.js';
import { freshDevice, testDevice } from './support/gpu.js';
import { expectSort } from './support/sort.js';

const config = { bs: 256, ipt: 8, swt: 5, lb: 2 };
const TILE = 2048;

/** A tile of each kind, in a random order, and then a part of one. */
function crowdedKeys(random) {
  const [common, length] = [random(256), 3 + random(200)];
  const kinds = [
    () => common,
    (i) => (i === TILE - 1 - common ? common ^ 1 : common),
    () => (random(3) ? common : random(256)),
    () => random(256) & random(256) & random(256),
    (i) => (Math.floor(i / length) * 77) % 5,
    (i) => Math.floor(i / 40),
    (i) => i % 256,
    () => 255,
    () => 0,
  ];
  const first = random(kinds.length);
  const digitAt = (_, i) => kinds[(first + Math.floor(i / TILE)) % kinds.length](i % TILE);
  return new HostVector(u32, Array.from({ length: kinds.length * TILE + 1 + random(TILE - 1) }, digitAt));
}

/** Mending would hide a wrong way of guessing. A CPU guesses right, and needs none, once its rows run in step. */
function inStep(device) {
  const edit = (code) =>
    code.replace(/^fn (take_number|swap_link).*/gm, '$& workgroupBarrier();').replace('mend_ranks(tile);', '');
  return edited(device, edit);
}

const { isSoftware } = traitsOf(await testDevice());
const withBallots = async () => inStep(withEmulatedLanes(await freshDevice(), 32, { inOrder: true }));

test.each([
  ['guesses with ballots', isSoftware ? withBallots : testDevice, 1],
  ['guesses without subgroups', async () => (isSoftware ? inStep(await plainDevice()) : plainDevice()), 1],
  ['sure ranks', plainDevice, 0],
])('%s keep equal digits in order, however they crowd', async (_, open, guess) => {
  const [device, random] = [await open(), seeded(79)];
  for (let turn = 0; turn < 3; turn++) {
    const keys = crowdedKeys(random);
    const options = { config: { ...config, guess }, bits: [0, 8], [SILENT_TILES]: 4 };
    await expectSort(device, keys, randomVector(u32, keys.length, random), random, options);
  }
});

test('tiles of one digit are copied across chunks, up to a count from the device', async () => {
  const [device, random] = [await testDevice(), seeded(80)];
  const keys = new HostVector(
    f32,
    Array.from({ length: 3000 }, (_, i) => (i < 1700 ? -2 : 8)),
  );
  const options = { config: { ipt: 2, guess: 1 }, descending: true, chunkLength: 1024, shift: 1 };
  for (const limit of [3000, 1025])
    await expectSort(device, keys, randomVector(u8, 3000, random), random, { ...options, limit });
});

test('the largest items are ranked even where all have one digit', async () => {
  const [device, random] = [await testDevice(), seeded(81)];
  const keys = new HostVector(
    u128,
    Array.from({ length: 700 }, () => BigInt(random(3)) << 8n),
  );
  const options = { config: { ipt: 1, guess: 1 }, bits: [0, 16] };
  await expectSort(device, keys, randomVector(u128, 700, random), random, options);
});

test('an argsort numbers the items of such tiles, and drops their keys', async () => {
  const device = await testDevice();
  const keys = new DeviceVector(
    device,
    u32,
    Uint32Array.from({ length: 2000 }, (_, i) => (i < 1024 ? 256 : 0)),
  );
  const order = new DeviceVector(device, u32, 2000);
  const options = { config: { ipt: 2 }, bits: [0, 16] };
  sortPairs(keys.begin(), keys.end(), countingIterator(u32).plus(5), discardIterator(), order.begin(), options);
  expect(await order.toArray()).toEqual(Array.from({ length: 2000 }, (_, i) => 5 + ((i + 1024) % 2000)));
});
