// What a call asks of WebGPU, and the options that all algorithms share.
import {
  argMax,
  constantIterator,
  DeviceVector,
  f32,
  fill,
  HostVector,
  i16,
  i32,
  i64,
  i8,
  inclusiveScan,
  lessThan,
  precompile,
  reduce,
  selectIf,
  transform,
  u32,
  u8,
  uniqueByKey,
  Workspace,
  zipIterator,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { callsOn, plainDevice } from './support/devices.js';
import { onDevice, seeded } from './support/elements.js';
import { freshDevice, testDevice } from './support/gpu.js';
import { algorithms, expectSelect } from './support/select.js';

const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);

describe.each([
  ['with immediates', freshDevice],
  ['without', plainDevice],
])('on a device %s', async (_, make) => {
  const own = await make();
  const [input, output, count] = [Array(60_000).fill(1), 60_000, 1].map((each) => new DeviceVector(own, u32, each));
  const workspace = new Workspace();
  function all(stream, length, limit = 2) {
    const range = [stream, input.begin(), input.begin().plus(length)];
    selectIf(...range, output.begin(), count.begin(), lessThan(u32, limit), { workspace });
    inclusiveScan(...range, output.begin(), undefined, { workspace });
    reduce(...range, count.begin(), undefined, { workspace });
  }

  test('precompile runs nothing, and leaves nothing to compile', async () => {
    const ahead = await callsOn(own, () => precompile((stream) => all(stream, 60_000)));
    expect(ahead).toMatchObject({ createComputePipelineAsync: 3, createComputePipeline: 0, dispatchWorkgroups: 0 });
    const first = await callsOn(own, (stream) => all(stream, 60_000));
    expect(first).toMatchObject({ createShaderModule: 0, createComputePipeline: 0, dispatchWorkgroups: 3 });
    expect([await count.at(0), await output.at(59_999)]).toEqual([60_000, 60_000]);
  });

  test('with a workspace, new counts and constants make nothing, and a small call is one dispatch', async () => {
    const made = await callsOn(own, (stream) => {
      for (let call = 0; call < 20; call++) all(stream, 59_000 - call, 3 + call);
    });
    expect(made).toMatchObject({ createBuffer: 0, createBindGroup: 0, createShaderModule: 0 });
    expect(made).toMatchObject({ clearBuffer: 0, dispatchWorkgroups: 60 });
    expect(await count.at(0)).toBe(58_981);
  });

  test('what one workgroup can do needs no scratch memory', async () => {
    const range = [input.begin(), input.begin().plus(1000)];
    const made = await callsOn(own, (stream) => reduce(stream, ...range, count.begin()));
    // Without immediates, the one buffer holds the parameters.
    expect(made).toMatchObject({ clearBuffer: 0, dispatchWorkgroups: 1, createBuffer: Number(make === plainDevice) });
    expect(await count.at(0)).toBe(1000);
  });
});

describe('a count on the device', () => {
  test.each([
    ['predicate', i8, undefined],
    ['uniqueByKey', i64, i16],
  ])('ends a select by %s, which may work in place', async (name, type, second) => {
    const random = seeded(41);
    const options = { config: { bs: 64, ipt: 4 }, chunkLength: 1024, shift: 1 };
    for (const limit of [0, 1, 256, 1023, 1024, 2500, 9999, random(2500)]) {
      const problem = algorithms[name](type, second, 2500, 0.6, random);
      await expectSelect(device, problem, random, { ...options, limit, inPlace: limit % 2 === 1 });
    }
  });

  test('ends a fill and a transform, across chunks, and may be of any integer type', async () => {
    const cases = [
      [i64, -5n, 0],
      [i64, 2n ** 40n, 600],
      [u8, 255, 255],
      [i16, 257, 257],
    ];
    for (const [type, given, taken] of cases) {
      const [items, deviceCount] = [onDevice(device, new HostVector(u8, 601), 256), vector(type, [given]).begin()];
      const range = [items.begin().plus(1), items.end()];
      fill(...range, 4, { deviceCount });
      transform(...range, range[0], 'x + 1u', { deviceCount });
      expect(await items.toArray()).toEqual(Array.from({ length: 601 }, (_, i) => (i > 0 && i <= taken ? 5 : 0)));
    }
  });

  test('lets one select feed the next algorithms, and be overwritten by them', async () => {
    const [items, count, index] = [vector(i32, [5, -1, 30, -7, 9, 12]), vector(u32, 1), vector(u32, 1)];
    const [range, options] = [[items.begin(), items.end()], { deviceCount: count.begin() }];
    selectIf(...range, items.begin(), count.begin(), 'x > 0');
    selectIf(...range, items.begin(), count.begin(), 'x < 20', options);
    argMax(...range, items.end().plus(-1), index.begin(), options);
    expect([await count.at(0), await index.at(0), await items.toArray()]).toEqual([3, 2, [5, 9, 12, 12, 9, 12]]);
  });
});

test('a chunked uniqueByKey over seven vectors fits the default bindings', async () => {
  const plain = await plainDevice();
  const column = (type, item) => onDevice(plain, new HostVector(type, Array.from({ length: 1500 }, item)), 512);
  const inputs = [column(i32, (_, i) => i - (i % 5 === 4)), column(u8, (_, i) => i % 251), column(f32, (_, i) => i)];
  const outputs = inputs.map(({ type }) => column(type, () => 0));
  const [[keys, ...values], [keysOutput, ...valuesOutput]] = [inputs, outputs].map((side) =>
    side.map((v) => v.begin()),
  );
  const count = new DeviceVector(plain, u32, 1);
  uniqueByKey(keys, keys.plus(1500), zipIterator(...values), keysOutput, zipIterator(...valuesOutput), count.begin());
  expect(await count.at(0)).toBe(1200);
  for (const [index, input] of inputs.entries()) {
    const kept = (await input.toArray()).filter((_, i) => i % 5 !== 4);
    expect(await outputs[index].toArray()).toEqual([...kept, ...Array(300).fill(0)]);
  }
  const many = zipIterator(...Array.from({ length: 9 }, () => new DeviceVector(plain, u32, 1).begin()));
  expect(() => fill(many, many.plus(1), 0)).toThrow('need 9 storage buffers in one kernel, and the device allows 8');
});

test('memory that cannot be used is refused, and never read as zeros', async () => {
  const { STORAGE, COPY_SRC } = GPUBufferUsage;
  const within = (buffer) => new DeviceVector(device, u32, 4, { buffer });
  const fillAll = (items, options?) => fill(items.begin(), items.end(), 1, options);
  const [other, destroyed, output] = [await freshDevice(), vector(u32, 4), vector(u32, 4)];
  destroyed.destroy();
  expect(() => fillAll(destroyed)).toThrow('was destroyed');
  expect(() => reduce(destroyed.begin(), destroyed.end(), output.begin())).toThrow('was destroyed');
  expect(() => fillAll(output, { deviceCount: destroyed.begin() })).toThrow('was destroyed');
  expect(() => vector(u32, destroyed)).toThrow('was destroyed');

  const workspace = new Workspace();
  fillAll(new DeviceVector(other, u32, 4), { workspace });
  expect(() => fillAll(output, { workspace })).toThrow('belongs to another device');
  expect(() => fillAll(output, { workspace: {} })).toThrow('new Workspace()');

  expect(() => fillAll(within(device.createBuffer({ size: 16, usage: COPY_SRC })))).toThrow('GPUBufferUsage.STORAGE');
  await expect(within(device.createBuffer({ size: 16, usage: STORAGE })).at(0)).rejects.toThrow(
    'GPUBufferUsage.COPY_SRC',
  );

  // Only WebGPU knows these two.
  const gone = device.createBuffer({ size: 16, usage: STORAGE | COPY_SRC });
  gone.destroy();
  for (const buffer of [gone, other.createBuffer({ size: 16, usage: STORAGE | COPY_SRC })]) {
    const input = within(buffer);
    transform(input.begin(), input.end(), output.begin());
    await expect(output.at(0)).rejects.toThrow('WebGPU refused');
    await expect(input.at(0)).rejects.toThrow('WebGPU refused');
  }
  const ones = constantIterator(u32, 1);
  transform(ones, ones.plus(4), output.begin());
  expect(await output.at(3)).toBe(1);
});
