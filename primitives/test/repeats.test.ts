// A workspace records a repeated call from the plan that it kept. That must never show in a result.
import * as library from '@primbench/primitives';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test, vi } from 'vitest';
import { Call } from '../src/launch/call.js';
import { NAMED_STEPS } from '../src/support/named-steps.js';
import { CALLS, repeatable } from './support/calls.js';
import { plainDevice } from './support/devices.js';
import { freshDevice } from './support/gpu.js';
import { mockDevice } from './support/mock-device.js';

const { DeviceVector, fill, i32, plus, sortPairs, transform, tuple, u32, u8, Workspace, zipIterator } = library;
const range = (vector) => [vector.begin(), vector.end()];
const settle = () => new Promise((resolve) => setTimeout(resolve));

/** Makes a call until its kernels and its memory are known to be good, and so its plan is kept. */
async function warm(call, wait = settle) {
  for (let round = 0; round < 3; round++) await (call(), wait());
}

function isPlanned(call) {
  const spy = vi.spyOn(Call.prototype, 'dispatch');
  try {
    call();
    return spy.mock.calls.length > 0;
  } finally {
    spy.mockRestore();
  }
}

/** An encoder that lists its commands. */
function listing() {
  const commands = [];
  const note =
    (name) =>
    (...args) =>
      commands.push([
        name,
        ...args.map((arg) => (arg instanceof ArrayBuffer ? [...new Uint32Array(arg, 0, args[3] / 4)] : arg)),
      ]);
  const methods = ['setPipeline', 'setBindGroup', 'setImmediates', 'dispatchWorkgroups', 'end'];
  const pass = Object.fromEntries(methods.map((name) => [name, note(name)]));
  const encoder = { clearBuffer: note('clear'), beginComputePass: (given) => (note('begin')(given), pass) };
  return { commands, encoder };
}

describe.each(['nvidia', 'default'])('on a mock device, %s', (kind) => {
  test.each(Object.keys(CALLS))('%s is recorded again as it was planned', async (name) => {
    const { device } = mockDevice(kind);
    device.createBindGroup = ({ entries }) => entries;
    const make = (type) => new DeviceVector(device, type, 20_000);
    const { call } = repeatable(name, i32, make, { workspace: new Workspace() });
    const [planned, repeated] = [listing(), listing()];
    call(planned, 10_000);
    await warm(() => call(listing(), 10_000));
    expect(isPlanned(() => call(repeated, 10_000))).toBe(false);
    expect(repeated.commands).toEqual(planned.commands);
    expect(isPlanned(() => call(listing(), 9))).toBe(true);
    expect(isPlanned(() => call(listing(), 10_000, () => 1))).toBe(true);
  });
});

test('steps share a pass, unless a profile wants their names', () => {
  const keys = new DeviceVector(mockDevice().device, u32, 2 ** 16);
  const labelsIn = ({ commands, encoder }, more = {}) => {
    library.sort(Object.assign(encoder, more), ...range(keys), keys.begin(), {
      bits: [0, 16],
      workspace: new Workspace(),
    });
    return commands.flatMap(([name, given]) => (name === 'begin' ? given.label : []));
  };
  expect(labelsIn(listing())).toEqual(['sort']);
  expect(labelsIn(listing(), { [NAMED_STEPS]: true })).toEqual([
    'sort: histogram',
    'sort: bits 0 to 8',
    'sort: bits 8 to 16',
  ]);
});

test('a shorter sort needs no new bind group', () => {
  const { device } = mockDevice();
  const [keys, values] = [0, 1].map(() => new DeviceVector(device, u32, 2 ** 20).begin());
  const workspace = new Workspace();
  sortPairs(keys, keys.plus(2 ** 20), values, keys, values, { workspace });
  const create = vi.spyOn(device, 'createBindGroup');
  sortPairs(keys, keys.plus(1_000_000), values, keys, values, { workspace });
  expect(create).not.toHaveBeenCalled();
});

test('a kept call refuses a destroyed vector, and is forgotten with the memory of its workspace', async () => {
  const { device } = mockDevice();
  const [input, output, table] = [0, 1, 2].map(() => new DeviceVector(device, u32, 8));
  const workspace = new Workspace();
  const call = () => transform(...range(input), output.begin(), { wgsl: 't(x)', reads: { t: table } }, { workspace });
  await warm(call);
  workspace.destroy();
  expect(isPlanned(call)).toBe(true);
  await warm(call);
  table.destroy();
  expect(call).toThrow('destroyed');
});

test('a workspace keeps no vector whose call cannot come again, and few others', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const { device } = mockDevice();
  const [workspace, lasting] = [new Workspace(), new DeviceVector(device, u32, 8)];
  const [inputs, outputs] = [[], []];
  async function use(kept, call) {
    const vector = new DeviceVector(device, u32, 8);
    kept.push(new WeakRef(vector));
    await warm(() => call(vector));
  }
  for (let round = 0; round < 20; round++) {
    await use(inputs, (vector) => transform(...range(vector), lasting.begin(), 'x', { workspace }));
    await use(outputs, (vector) => transform(...range(lasting), vector.begin(), 'x', { workspace }));
  }
  await settle();
  collect();
  expect([inputs, outputs].map((all) => all.filter((each) => each.deref()).length)).toEqual([0, 8]);
  workspace.destroy();
});

describe.each([freshDevice, plainDevice])('on a real device', (open) => {
  test('calls that differ in anything get plans of their own', async () => {
    const device = await open();
    const [input, output] = [new DeviceVector(device, u8, [250]), new DeviceVector(device, u32, 1)];
    const options = { workspace: new Workspace() };
    const results = [];
    async function run(operator) {
      const call = () => transform(...range(input), output.begin(), operator, options);
      expect(isPlanned(call)).toBe(true);
      await warm(call, () => output.at(0));
      expect(isPlanned(call)).toBe(false);
      results.push(await output.at(0));
    }
    const changing = { wgsl: 'x + by.f0', constants: { by: [tuple(u32), [1]] } };
    await run(changing);
    changing.constants.by[1][0] = 2;
    await run(changing);
    await run(plus(u8, 10));
    // The library knows less of a copy.
    await run({ ...plus(u8, 10) });
    expect(results).toEqual([251, 252, 4, 4]);
  });

  test('kept sorts stay right in one submit, with swapped vectors, and after the workspace has grown', async () => {
    const device = await open();
    const workspace = new Workspace();
    const shuffled = (length) => Uint32Array.from({ length }, (_, index) => (index * 7919) % length);
    const [a, b, c, d] = [0, 1, 2, 3].map(() => new DeviceVector(device, u32, 5000));
    function frame() {
      for (const vector of [a, b]) vector.write(shuffled(5000));
      const encoder = device.createCommandEncoder();
      sortPairs(encoder, ...range(a), b.begin(), c.begin(), d.begin(), { workspace });
      const both = zipIterator(a.begin(), b.begin());
      fill(encoder, both, both.plus(5000), [1, 2], { workspace });
      sortPairs(encoder, ...range(c), d.begin(), a.begin(), b.begin(), { workspace });
      device.queue.submit([encoder.finish()]);
    }
    await warm(frame, () => a.at(0));
    const [keys, values] = [0, 1].map(() => new DeviceVector(device, u32, shuffled(30_000)));
    sortPairs(...range(keys), values.begin(), keys.begin(), values.begin(), { workspace });
    expect(isPlanned(frame)).toBe(false);
    for (const vector of [a, b, c, d, keys, values])
      expect(await vector.toArray()).toEqual([...Array(vector.length).keys()]);
  });
});
