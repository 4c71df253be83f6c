import {
  declareArray,
  declareTypes,
  DeviceVector,
  discardIterator,
  fill,
  fillN,
  HostVector,
  i16,
  i32,
  i64,
  i8,
  retag,
  struct,
  tuple,
  zipIterator,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { allTypes, expectSame, onDevice, randomVector, scalars, seeded } from './support/elements.js';
import { testDevice } from './support/gpu.js';

const device = await testDevice();

const point = struct({ x: i32, y: i32, z: i32 });
const summing = struct(
  { x: i32, y: i32, z: i32 },
  { assign: { wgsl: 'var sum = x; sum.z = x.x + x.y; return sum;', host: ({ x, y }) => ({ x, y, z: x + y }) } },
);

describe.each([
  ['host', (type, contents) => new HostVector(type, contents)],
  ['device', (type, contents) => new DeviceVector(device, type, contents)],
])('on the %s', (_, vectorOf) => {
  const numbers = async (vector) => (await vector.toArray()).map(Number);

  test.each(scalars)('a sub-range of $name leaves its neighbours untouched', async (type) => {
    const vector = vectorOf(type, [10, 11, 12, 13, 14, 15]);
    fill(vector.begin().plus(1), vector.begin().plus(2), 1);
    expect(await numbers(vector)).toEqual([10, 1, 12, 13, 14, 15]);
    fill(vector.begin().plus(3), vector.end(), 2);
    expect(await numbers(vector)).toEqual([10, 1, 12, 2, 2, 2]);
    expect(fillN(vector.begin(), 4, 3).equals(vector.begin().plus(4))).toBe(true);
    expect(await numbers(vector)).toEqual([3, 3, 3, 3, 2, 2]);
  });

  test.each(scalars)('$name takes a boolean, a number and a bigint', async (type) => {
    const vector = vectorOf(type, 3);
    fill(vector.begin(), vector.end(), true);
    expect(fillN(fillN(vector.begin().plus(1), 1, 20), 1, 30n).equals(vector.end())).toBe(true);
    expect(await numbers(vector)).toEqual([1, 20, 30]);
  });

  test('an empty range changes nothing', async () => {
    const [vector, empty] = [vectorOf(i8, [1, 2]), vectorOf(i8, 0)];
    fill(vector.end(), vector.end(), 9);
    fill(empty.begin(), empty.end(), 9);
    expect(fillN(vector.begin(), 0, 9).equals(vector.begin())).toBe(true);
    expect(await vector.toArray()).toEqual([1, 2]);
  });

  test('a zip iterator hands each field to its vector', async () => {
    const [a, b, c] = [vectorOf(i8, 4), vectorOf(i64, 3), vectorOf(i16, 5)];
    const zip = (steps) =>
      zipIterator(a.begin().plus(steps), b.begin().plus(steps), discardIterator(steps), c.begin().plus(1 + steps));
    fill(zip(0), zip(3), [5, 6n, 0, 7]);
    expect([await numbers(a), await numbers(b), await numbers(c)]).toEqual([
      [5, 5, 5, 0],
      [6, 6, 6],
      [0, 7, 7, 7, 0],
    ]);
  });

  test('tuples and plain structs are stored as given', async () => {
    const [pairs, points] = [vectorOf(tuple(i8, i64), 2), vectorOf(point, 2)];
    expect(await points.at(0)).toEqual({ x: 0, y: 0, z: 0 });
    fill(pairs.begin(), pairs.end(), [-3, 8n]);
    fillN(points.begin(), 2, { x: 1, y: 2, z: -7 });
    expect(await pairs.toArray()).toEqual([
      [-3, 8n],
      [-3, 8n],
    ]);
    expect(await points.at(1)).toEqual({ x: 1, y: 2, z: -7 });
  });

  test('a custom assignment is used by fill, also in a field, but not by a constructor', async () => {
    const value = { x: 1, y: 2, z: -7 };
    const [vector, nested] = [vectorOf(summing, [value, value]), vectorOf(tuple(summing, i32), 1)];
    fillN(vector.begin(), 1, value);
    fillN(nested.begin(), 1, [value, 4]);
    expect(await vector.toArray()).toEqual([{ ...value, z: 3 }, value]);
    expect(await nested.at(0)).toEqual([{ ...value, z: 3 }, 4]);
  });

  test('bad ranges and values are refused before anything is written', async () => {
    const [vector, other] = [vectorOf(i8, 4), vectorOf(i8, 4)];
    expect(() => fill(vector.end(), vector.begin(), 1)).toThrow('The range is reversed');
    expect(() => fill(vector.begin(), other.end(), 1)).toThrow('not in the same sequence');
    expect(() => fillN(vector.begin().plus(2), 3, 1)).toThrow('Cannot write the elements from 2 to 5 of a vector of 4');
    expect(() => fillN(vector.begin().plus(-1), 1, 1)).toThrow('from -1 to 0');
    expect(() => fillN(vector.begin(), -1, 1)).toThrow('not -1');
    expect(() => fillN(vector.begin(), 1, 300)).toThrow('i8 holds the integers from -128 to 127');
    expect(() => fill(vector, vector, 1)).toThrow('fill takes iterators');
    expect(await vector.toArray()).toEqual([0, 0, 0, 0]);
  });
});

test('a discard iterator swallows a fill and keeps its index', () => {
  expect(fill(discardIterator(), discardIterator(10), -13)).toBeUndefined();
  const end = fillN(discardIterator(2), 10, 13);
  expect([end.index, end.equals(discardIterator(12))]).toEqual([12, true]);
});

test.each(allTypes)('host and device agree on random fills of $name, across chunks', async (type) => {
  const random = seeded(4);
  for (const length of [1, 3, 16, 17, 255, ...(type.size > 16 ? [] : [(4096 / type.size) | 0, 4099, 9000])]) {
    const host = randomVector(type, length, random);
    const vector = onDevice(device, host, length % 2 ? 80 : Infinity);
    for (let round = 0; round < 4; round++) {
      const start = random(length + 1);
      const count = random(length - start + 1);
      const value = randomVector(type, 1, random).at(0);
      fillN(host.begin().plus(start), count, value);
      fill(vector.begin().plus(start), vector.begin().plus(start + count), value);
      expectSame(await vector.read(), host, { bitwise: false });
    }
  }
});

test.each([
  { alg: 0, ipt: 3, tpb: 128 },
  { vsp2: 1, unrl: 2 },
  { unrl: 4, tpb: 128 },
])('the variant %j fills the same bytes', async (config) => {
  for (const type of [i8, i64, scalars[8]]) {
    const host = randomVector(type, 20_001, seeded(5));
    const vector = onDevice(device, host);
    fillN(host.begin().plus(131), 19_000, type.convert(-0x123456789abcdefn));
    fillN(vector.begin().plus(131), 19_000, type.convert(-0x123456789abcdefn), { config });
    expectSame(await vector.read(), host);
  }
});

test('an unknown or impossible parameter is named', () => {
  const first = new DeviceVector(device, i8, 4).begin();
  expect(() => fillN(first, 4, 1, { config: { threads: 1 } })).toThrow('fill has no parameter "threads". It has alg,');
  expect(() => fillN(first, 4, 1, { config: { tpb: 1 << 20 } })).toThrow(/the device allows \d+ threads/);
});

test('with a stream the work waits for its submit', async () => {
  const vector = new DeviceVector(device, i32, 2);
  const encoder = device.createCommandEncoder();
  fill({ encoder }, vector.begin(), vector.end(), 5);
  expect(await vector.toArray()).toEqual([0, 0]);
  device.queue.submit([encoder.finish()]);
  expect(await vector.toArray()).toEqual([5, 5]);
});

describe("a user's own system", () => {
  const system = {
    fill: (first) => void fillN(first, 1, 13),
    fillN(first) {
      fillN(first, 1, 14);
      return first;
    },
  };

  test('is called when it comes first', async () => {
    const vector = new DeviceVector(device, i32, 3);
    fill(system, vector.begin(), vector.end(), 1);
    expect(fillN(system, vector.begin().plus(1), 2, 1).index).toBe(1);
    expect(await vector.toArray()).toEqual([13, 14, 0]);
  });

  test('is called through a retagged iterator', async () => {
    const vector = new DeviceVector(device, i32, 3);
    fill(retag(vector.begin(), system), retag(vector.end(), system), 1);
    fillN(retag(vector.begin(), system).plus(1), 2, 1);
    expect(await vector.toArray()).toEqual([13, 14, 0]);
  });

  test('leaves the algorithms that it lacks to the library', async () => {
    const vector = new DeviceVector(device, i32, 2);
    fill({ sort() {} }, vector.begin(), vector.end(), 1);
    expect(await vector.toArray()).toEqual([1, 1]);
  });
});

test.each([...allTypes, summing])("a user's kernel loads and fills $name", async (type) => {
  const host = randomVector(type, 200, seeded(6));
  const values = randomVector(type, 64, seeded(7));
  const code = `${declareTypes(type)}
    ${declareArray(type, { name: 'output', binding: 0 })}
    ${declareArray(type, { name: 'values', binding: 1, access: 'read' })}
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) thread: u32) {
      output_fill(1u + 3u * thread, 4u + 3u * thread, values_load(thread));
    }`;
  const vectors = [onDevice(device, host), onDevice(device, values)];
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const entries = vectors.map(({ chunks }, binding) => ({ binding, resource: chunks[0] }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);

  for (let thread = 0; thread < 64; thread++) fillN(host.begin().plus(1 + 3 * thread), 3, values.at(thread));
  expect(await vectors[0].toArray()).toEqual(host.toArray());
});
