// After precompile, no call waits for the compiler. A mock device counts that, and stand-ins.test.ts has the values.
import * as library from '@primbench/primitives';
import { describe, expect, test, vi } from 'vitest';
import { BEST_KERNELS_ONLY } from '../src/support/best-kernels.js';
import { forgetPipelines } from '../src/support/pipeline-cache.js';
import { CALLS, repeatable } from './support/calls.js';
import { holdCompiles } from './support/devices.js';
import { seeded } from './support/elements.js';
import { mockDevice } from './support/mock-device.js';
import { SIGNATURES } from './support/signatures.js';

const { DeviceVector, f32, precompile, u32, u8, Workspace } = library;
const LONGEST = 2 ** 22;
const NAMES = Object.keys(CALLS);

async function rehearsed(name, { kind = 'hopper', type = u32, longest = LONGEST, room = 16, options, layout } = {}) {
  const mock = mockDevice(kind, { standIns: true });
  const make = (own) => new DeviceVector(mock.device, own, longest + room, layout?.(own));
  const { call } = repeatable(name, type, make, options);
  await precompile((stream) => call(stream, longest));
  const encoder = mock.device.createCommandEncoder();
  return { ...mock, call: (...args) => call(encoder, ...args), held: holdCompiles(mock.device) };
}

/** Both sides of each power of two, and a length between each two. */
function lengthsUpTo(longest, random) {
  const lengths = [longest];
  for (let power = 1; power <= longest; power *= 2) lengths.push(power - 1, power, power + 1, power + random(power));
  return lengths.filter((length) => length <= longest);
}

test('the walk has every algorithm', () => {
  expect(new Set(NAMES.map((name) => /\w+/.exec(name)[0]))).toEqual(new Set(Object.keys(SIGNATURES)));
});

// Before the others, which leave kernels compiling.
test('a first call waits for small kernels, and only a second starts on the best, which the program waits for as it exits', async () => {
  const { device, used, blocked } = mockDevice('hopper', { standIns: true });
  const { call } = repeatable('sortPairs', u32, (type) => new DeviceVector(device, type, LONGEST));
  const [held, listeners] = [holdCompiles(device), process.listeners('exit')];
  const pass = async () => (call(device.createCommandEncoder(), LONGEST), used.at(-1));
  const small = await pass();
  expect(held.waiting).toHaveLength(0);
  expect(await pass()).toBe(small);
  expect(held.waiting).not.toHaveLength(0);

  device.destroy = vi.fn();
  for (const listener of process.listeners('exit')) if (!listeners.includes(listener)) listener(0);
  expect(device.destroy).toHaveBeenCalled();
  await held.release();
  expect(process.listeners('exit')).toEqual(listeners);
  expect((await pass()).length).toBeGreaterThan(2 * small.length);
  expect(blocked).toHaveLength(3);
});

describe.each([
  ['a tuned device, with a workspace', () => ({ type: f32, options: { workspace: new Workspace() } })],
  ['a default device, on bytes', () => ({ kind: 'default', type: u8 })],
])('on %s', (_, setting) => {
  test.each(NAMES)('%s never blocks, at any length and from any start', async (name) => {
    const random = seeded(91);
    const { call, blocked } = await rehearsed(name, setting());
    for (const length of lengthsUpTo(LONGEST, random)) {
      // Each set of starts is another best kernel to generate, so there are few.
      const start = [() => 0, () => 3, (vector) => 1 + vector][random(3)];
      call(length, start, 1 + (random(length + 1) >> random(20)));
      expect(blocked, `${length} items`).toEqual([]);
    }
  });
});

// The values of a permutation and what an operator reads are no ranges of the call: their chunks are part of the kernel.
test.each(NAMES.filter((name) => !/reads|permutation/.test(name)))(
  '%s never blocks where its ranges cross the edges of chunks',
  async (name) => {
    const [random, longest, room] = [seeded(92), 50_000, 40_000];
    const layout = ({ size }) => ({ maxBindingSize: size * 2 ** 16 });
    const { call, blocked } = await rehearsed(name, { longest, room, layout });
    for (let round = 0; round < 20; round++) {
      const length = random(longest + 1) >> random(3);
      const starts = Array.from({ length: 6 }, () => random(longest + room - length - 4) & ~3);
      call(length, (vector) => starts[vector]);
      expect(blocked, `${length} items from ${starts}`).toEqual([]);
    }
  },
);

test.each(['selectIf', 'gather'])('%s never blocks on ranges of several chunks', async (name) => {
  const [random, longest] = [seeded(94), 200_000];
  const { call, blocked } = await rehearsed(name, { longest, layout: () => ({ maxBindingSize: 2 ** 18 }) });
  for (let length = longest; length > 0; length -= 9000) {
    const start = random(longest - length + 1) & ~3;
    call(length, () => start);
  }
  expect(blocked).toEqual([]);
});

test.each(NAMES.filter((name) => /^merge|^segmentedSort/.test(name)))(
  '%s never blocks on ranges of more than two bindings',
  async (name) => {
    const [random, longest] = [seeded(95), 2 ** 27];
    const { call, blocked } = await rehearsed(name, { kind: 'default', longest });
    for (let round = 0; round < 20; round++) {
      const length = longest - random(longest >> 1) - random(longest >> 2);
      const start = random(longest - length + 1) & ~3;
      call(length, () => start);
      expect(blocked, `${length} items from ${start}`).toEqual([]);
    }
  },
);

test.each(NAMES)('%s never blocks where a buffer is wrapped anew, at any offset and up to its end', async (name) => {
  const length = 4000;
  for (const type of [u32, u8]) {
    const { device, blocked } = mockDevice('hopper', { standIns: true });
    const wrapped = (offset, items, spare) =>
      repeatable(name, type, (own) => {
        const buffer = { size: offset + items * own.size + spare, usage: 0xff, mapAsync() {} };
        return new DeviceVector(device, own, items, { buffer, offset });
      }).call;
    await precompile((stream) => wrapped(0, length + 16, 0)(stream, length));
    holdCompiles(device);
    for (const [offset, spare] of [
      [4, 64],
      [260, 0],
    ])
      wrapped(offset, length + 4, spare)(device.createCommandEncoder(), length);
    expect(blocked, type.name).toEqual([]);
  }
});

test('topK never blocks with a lower k', async () => {
  const { device, blocked } = mockDevice('hopper', { standIns: true });
  const [keys, best, indices] = [0, 1, 2].map(() => new DeviceVector(device, u32, 100_000).begin());
  const call = (stream, length, k) => library.topK(stream, keys, keys.plus(length), k, best, indices);
  await precompile((stream) => call(stream, 100_000, 90_000));
  holdCompiles(device);
  for (const length of [100_000, 9000, 70])
    for (const k of [0, 1, 128, 129, 2000, 60_000]) call(device.createCommandEncoder(), length, k);
  expect(blocked).toEqual([]);
});

test('a start within a pack may take one more tile than was rehearsed', async () => {
  const { call, blocked } = await rehearsed('exclusiveScan, deterministic', { longest: 4096 });
  call(4096, () => 1);
  expect(blocked).toEqual([]);
});

test('the rehearsed call has its best kernels at once, and another gets its own from the background', async () => {
  const { call, held, used } = await rehearsed('sortPairs');
  const unrehearsed = mockDevice('hopper');
  const best = repeatable('sortPairs', u32, (type) => new DeviceVector(unrehearsed.device, type, LONGEST + 16));
  const bestFor = (length) => {
    best.call(unrehearsed.device.createCommandEncoder(), length);
    return unrehearsed.used.splice(0);
  };
  const usedFor = (length) => (call(length), used.splice(0));
  expect(usedFor(LONGEST)).toEqual(bestFor(LONGEST));
  for (let round = 0; round < 2; round++) expect(usedFor(500_000)).not.toEqual(bestFor(500_000));
  await held.release();
  expect(usedFor(500_000)).toEqual(bestFor(500_000));
});

test('stand-ins outlast the cache', async () => {
  const { call, device, blocked } = await rehearsed('selectIf');
  forgetPipelines(device);
  call(1000);
  expect(blocked).toEqual([]);
});

test('where only the best kernels count, none stands in, and precompile makes no others', async () => {
  const { call, device, blocked, shaders, held } = await rehearsed('selectIf');
  await held.release();
  device[BEST_KERNELS_ONLY] = true;
  call(1000);
  expect(blocked).toEqual(['select']);
  shaders.length = 0;
  const { call: other } = repeatable('unique', u32, (type) => new DeviceVector(device, type, LONGEST));
  await precompile((stream) => other(stream, LONGEST));
  expect(shaders).toHaveLength(1);
});
