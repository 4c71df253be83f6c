import { DeviceVector, f32, f64, fill, half, HostVector, i16, i32, i64, i8, u32, u8 } from '@primbench/primitives';
import { expect, test } from 'vitest';
import { allTypes, expectSame, onDevice, padded, randomVector, seeded, threeBytes } from './support/elements.js';
import { testDevice } from './support/gpu.js';

const device = await testDevice();

test('new vectors are zero, and an i8 takes one byte', async () => {
  const vector = new DeviceVector(device, i8, 64);
  expect(vector.chunks).toMatchObject([{ size: 64 }]);
  expect(await vector.toArray()).toEqual(Array(64).fill(0));
  expect(new HostVector(i16, 3).toArray()).toEqual([0, 0, 0]);
  expect(await new DeviceVector(device, i8, 0).toArray()).toEqual([]);
});

test.each(allTypes)('copies of $name between host and device keep every bit, across chunks', async (type) => {
  const host = randomVector(type, 101, seeded(3));
  const chunked = onDevice(device, host, 32);
  expect(chunked.chunks.length).toBeGreaterThan(2);
  expectSame(await new DeviceVector(device, type, chunked).read(), host);
  expectSame(await new DeviceVector(device, type, chunked, { maxBindingSize: 48 * type.size }).read(), host);
  expectSame(new HostVector(type, host), host);
  expect((await chunked.read(31, 67)).toArray()).toEqual(host.toArray().slice(31, 67));
  expect(await chunked.at(99)).toEqual(host.at(99));
});

test('iterators are equal at the same place of the same vector', () => {
  const [a, b] = [new DeviceVector(device, i32, 5), new DeviceVector(device, i32, 5)];
  expect(a.begin().plus(5).equals(a.end())).toBe(true);
  expect(a.begin().plus(4).equals(a.end())).toBe(false);
  expect(a.begin().equals(b.begin())).toBe(false);
  expect(a.end().plus(-2).distanceTo(a.end())).toBe(2);
});

test("a vector can live in the user's own buffer", async () => {
  const buffer = device.createBuffer({ size: 4096, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const words = new DeviceVector(device, u32, 1024, { buffer, maxBindingSize: 1024 });
  fill(words.begin().plus(255), words.begin().plus(257), 0x01020304);
  const bytes = await new DeviceVector(device, i8, 4096, { buffer }).read(1019, 1029);
  expect(bytes.toArray()).toEqual([0, 4, 3, 2, 1, 4, 3, 2, 1, 0]);
  expect(() => new DeviceVector(device, u32, 1025, { buffer })).toThrow('need 4100 bytes; the buffer has 4096');
});

test.each([u8, i16, threeBytes, padded])('write replaces just the given elements of $name', async (type) => {
  const random = seeded(8);
  const whole = randomVector(u8, 1200 + 90 * type.size, random);
  const { buffer } = onDevice(device, whole).chunks[0];
  const host = new HostVector(type, whole.bytes.slice(1020, 1020 + 90 * type.size).buffer);
  const [chunked, view] = [onDevice(device, host, 32), new DeviceVector(device, type, 90, { buffer, offset: 1020 })];
  for (const count of [1, 0, 2, 1, 40, 3, 7]) {
    const [values, at] = [randomVector(type, count, random), count === 7 ? 83 : random(91 - count)];
    for (const vector of [host, chunked, view]) vector.write(values, at);
    expect(host.bytes.subarray(at * type.size, (at + count) * type.size)).toEqual(values.bytes);
  }
  expectSame(await chunked.read(), host);
  whole.bytes.set(host.bytes, 1020);
  expectSame(await new DeviceVector(device, u8, whole.length, { buffer }).read(), whole);
});

test('write takes arrays and typed arrays, and refuses what does not fit', async () => {
  const vector = new DeviceVector(device, u32, 4);
  vector.write([1, 2]);
  vector.write(Uint32Array.of(9, 4).subarray(1), 3);
  for (const at of [3, -1, 0.5]) expect(() => vector.write([7, 7], at)).toThrow(`Cannot write 2 elements at ${at}`);
  expect(() => vector.write([7, -1])).toThrow('not -1');
  expect(() => vector.write(3)).toThrow('Put a single one into an array');
  expect(() => vector.write(vector)).toThrow('Give the values as an array');
  expect(await vector.toArray()).toEqual([1, 2, 0, 4]);
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
  expect(() => new DeviceVector(device, u32, 1, { buffer }).write([1])).toThrow('GPUBufferUsage.COPY_DST');
});

test('a vector holds more than 2^32 elements', async () => {
  const vector = new DeviceVector(device, i8, 2 ** 32 + 100);
  fill(vector.begin().plus(2 ** 32 - 2), vector.begin().plus(2 ** 32 + 3), 7);
  expect((await vector.read(2 ** 32 - 3, 2 ** 32 + 4)).toArray()).toEqual([0, 7, 7, 7, 7, 7, 0]);
  expect(await vector.at(1)).toBe(0);
  vector.destroy();
});

test('bad lengths, indices and types are refused', async () => {
  expect(() => new HostVector(i8, -1)).toThrow('a whole number from 0 up, not -1');
  expect(() => new HostVector(i8, 2).at(2)).toThrow('no element 2 in a vector of 2');
  expect(() => new DeviceVector(device, i8, new HostVector(i32, 1))).toThrow('Convert with transform()');
  expect(() => new DeviceVector(i8, [1])).toThrow('new DeviceVector(device, type, contents)');
  expect(() => new DeviceVector(device, 'i8', [1])).toThrow('needs an element type');
  const destroyed = new DeviceVector(device, i8, 2);
  destroyed.destroy();
  await expect(destroyed.toArray()).rejects.toThrow('was destroyed');
  await expect(new DeviceVector(device, i8, 2).read(1, 3)).rejects.toThrow('from 1 to 3 of a vector of 2');
});

test.each([
  [i8, Int8Array.of(-128, 0, 127)],
  [u32, new Uint32Array(Uint32Array.of(9, 1, 2, 2 ** 32 - 1).buffer, 4)],
  [i64, BigInt64Array.of(-(2n ** 63n), 5n)],
  [f64, Float64Array.of(-0, NaN, 5e-324)],
  [half, Float32Array.of(0.5, -65504)],
])('typed array %# goes up and comes back', async (type, array) => {
  expect(await new DeviceVector(device, type, array).toTypedArray()).toEqual(array);
  expect(new HostVector(type, array).toTypedArray()).toEqual(array);
});

test('a typed array of the matching kind is copied as bytes, and one of another kind by its values', async () => {
  const signalling = new Float32Array(Uint32Array.of(0x7f800001).buffer);
  const copy = await new DeviceVector(device, f32, signalling).toTypedArray();
  expect(new Uint32Array(copy.buffer)[0]).toBe(0x7f800001);
  expect(await new DeviceVector(device, f32, Int32Array.of(-3)).toArray()).toEqual([-3]);
  expect(() => new DeviceVector(device, u32, Int32Array.of(-3))).toThrow('not -3');
  await expect(new DeviceVector(device, padded, 1).toTypedArray()).rejects.toThrow('No typed array holds');
});
