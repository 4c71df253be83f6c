// While a best kernel compiles, its stand-in must write the very same bytes. The other tests hold the best to the host's.
import { DeviceVector, f32, precompile, selectIf, u32, u8, Workspace } from '@primbench/primitives';
import { expect, test, vi } from 'vitest';
import { BEST_KERNELS_ONLY } from '../src/support/best-kernels.js';
import { CALLS, repeatable } from './support/calls.js';
import { callsOn, holdCompiles, plainDevice } from './support/devices.js';
import { ALL_CASES } from './support/all-cases.js';
import { seeded } from './support/elements.js';
import { freshDevice } from './support/gpu.js';

const [device, plain] = [await freshDevice(), await plainDevice()];
const { isFallbackAdapter } = device.adapterInfo;
const LONGEST = isFallbackAdapter ? 20_000 : 2 ** 21;
const LENGTHS = isFallbackAdapter ? [9001] : [1, 1500, 70_001, LONGEST - 5];

/** These promise equal bits for floats too. */
const ROUND_ALIKE = /^(reduce|segmentedReduce)\b|deterministic/;
const ofName = (name) => [name, ROUND_ALIKE.test(name) ? f32 : u32, device];
const CASES = ALL_CASES
  ? Object.keys(CALLS).flatMap((name) => [ofName(name), [name, u8, plain]])
  : [
      ...['reduce', 'segmentedReduce', 'exclusiveScan, deterministic', 'sortPairs of indices'].map(ofName),
      ['selectIf', u8, device],
    ];

/** Few values, so that there are runs. As floats they are not summed exactly. */
function contentsOf(type, random) {
  const values = type === f32 ? [0.1, 1.7, 3.3] : [0, 1, 3];
  const Items = type === f32 ? Float32Array : type === u8 ? Uint8Array : Uint32Array;
  return new Items(LONGEST + 16).map(() => values[random(3)]);
}
const contents = new Map([f32, u32, u8].map((type) => [type, contentsOf(type, seeded(93))]));

test.each(CASES.map(([name, type, own]) => [name, type.name, type, own]))('%s of %s', async (name, _, type, own) => {
  const make = (each) => new DeviceVector(own, each, contents.get(each));
  const options = { workspace: new Workspace() };
  Reflect.deleteProperty(own, BEST_KERNELS_ONLY);
  await precompile((stream) => repeatable(name, type, make, options).call(stream, LONGEST));

  /** A run of each length, on new vectors. Long segments and short ones are shared out in different ways. */
  async function* runs() {
    for (const length of LENGTHS) {
      for (const segments of name === 'segmentedReduce' ? [2, Math.ceil(length / 40)] : [1]) {
        const { call, vectors } = repeatable(name, type, make, options);
        const made = await callsOn(own, (stream) => call(stream, length, (vector) => 1 + vector, segments));
        const bytes = await Promise.all(vectors.map(async (vector) => Buffer.from((await vector.read()).bytes.buffer)));
        for (const vector of vectors) vector.destroy();
        yield { length, bytes, blocked: made.createComputePipeline };
      }
    }
  }

  const held = holdCompiles(own);
  const standIns = [];
  for await (const run of runs()) standIns.push(run);
  expect(standIns.filter(({ blocked }) => blocked).map(({ length }) => length)).toEqual([]);
  await held.release();
  own[BEST_KERNELS_ONLY] = true;
  for await (const { length, bytes } of runs()) {
    const differs = standIns.shift().bytes.findIndex((each, vector) => !each.equals(bytes[vector]));
    expect(differs, `the first vector that differs at ${length} items`).toBe(-1);
  }
  options.workspace.destroy();
});

test("a mistake in a user's WGSL is reported from a first call's stand-in too, and the next call throws", async () => {
  Reflect.deleteProperty(device, BEST_KERNELS_ONLY);
  const printed = vi.spyOn(console, 'error').mockReturnValue();
  const [items, kept, count] = [2 ** 19, 2 ** 19, 1].map((length) => new DeviceVector(device, u32, length));
  const select = () => selectIf(items.begin(), items.end(), kept.begin(), count.begin(), 'x < missing');
  select();
  await expect(count.at(0)).rejects.toThrow("unresolved value 'missing'");
  expect(select).toThrow("unresolved value 'missing'");
  expect(printed).toHaveBeenCalledOnce();
  printed.mockRestore();
});
