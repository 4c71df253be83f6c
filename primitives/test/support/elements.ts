import {
  DeviceVector,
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
  struct,
  tuple,
  u128,
  u16,
  u32,
  u64,
  u8,
} from '@primbench/primitives';
import { expect } from 'vitest';
import { ALL_CASES } from './all-cases.js';
import { scalarParts } from '../../src/elements/words.js';

export const integers = [i8, u8, i16, u16, i32, u32, i64, u64, i128, u128];
export const floats = [half, f32, f64];
export const scalars = [...integers, ...floats];

export const padded = struct({ x: i32, y: f64 });
export const threeBytes = struct({ r: u8, g: i8, b: u8 });
export const sixBytes = tuple(i16, half, u8);
export const twelveBytes = struct({ x: i32, y: f32, z: u32 });
export const kibibyte = huge(1024, { x: f32, y: f32 });
export const allTypes = [...scalars, padded, threeBytes, sixBytes, twelveBytes, kibibyte];

/** A seeded source of whole numbers below a limit. */
export function seeded(seed) {
  let state = BigInt(seed) + 1n;
  return (limit) => {
    state = (state * 6364136223846793005n + 1442695040888963407n) & 0xffffffffffffffffn;
    return Number(state >> 32n) % limit;
  };
}

/** Random bytes, padding included. Extreme bytes are frequent, so carries, NaNs, zeros and subnormals are too. */
export function randomVector(type, length, random) {
  const vector = new HostVector(type, length);
  const extremes = [0, 0, 0, 0xff, 0xff, 0x80, 0x7f, 1];
  let state = random(2 ** 31) + 1;
  for (let index = 0; index < vector.bytes.length; index++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    vector.bytes[index] = state & 0x100 ? extremes[state & 7] : state;
  }
  return vector;
}

/** A device copy whose chunks hold about `chunkLength` elements. */
export function onDevice(device, host, chunkLength = Infinity) {
  return new DeviceVector(device, host.type, host, { maxBindingSize: chunkLength * host.type.size });
}

/** Values must be identical, but any NaN stands for any other. With `bitwise`, every byte must be. */
export function expectSame(actual, expected, { bitwise = true, label = '' } = {}) {
  expect(actual.length, label).toBe(expected.length);
  if (Buffer.compare(actual.bytes, expected.bytes) === 0) return;
  const { type } = expected;
  const bytesOf = (vector, index) => [...vector.bytes.subarray(index * type.size, (index + 1) * type.size)];
  const hasFloats = scalarParts(type).some((part) => part.type.layout.kind === 'float');
  for (let index = 0; index < expected.length; index++) {
    const [got, wanted] = [bytesOf(actual, index), bytesOf(expected, index)];
    if (String(got) === String(wanted)) continue;
    const where = `${label} ${type.name}[${index}] of ${expected.length}`;
    expect(actual.at(index), where).toEqual(expected.at(index));
    if (bitwise || !hasFloats) expect(got, where).toEqual(wanted);
  }
}

/** `count` of the values, by the seed. */
export function sample(values, count, random) {
  const left = [...values];
  return Array.from({ length: count }, () => left.splice(random(left.length), 1)[0]);
}

/** For cases that each compile kernels of their own: a seeded sample, or all of them under `TEST_ALL_CASES=1`. */
export function someOf(cases, count, seed) {
  return ALL_CASES ? cases : sample(cases, count, seeded(seed));
}

/** The items on the device, after `shift` random ones and before three more. Gives the vector and the first item. */
export function surroundedOnDevice(device, items, random, { shift = 0, chunkLength = Infinity }) {
  const host = randomVector(items.type, shift + items.length + 3, random);
  host.bytes.set(items.bytes, shift * items.type.size);
  const vector = onDevice(device, host, chunkLength);
  return { host, vector, first: vector.begin().plus(shift) };
}

/** An output with room for `length` items among random ones, and a check that exactly the given values were written. */
export function outputOnDevice(device, type, length, random, settings, over?) {
  const { shift = 0 } = settings;
  const start = over ? shift : 2 * shift;
  const { host, vector, first } =
    over ?? surroundedOnDevice(device, randomVector(type, length, random), random, { ...settings, shift: start });
  async function holds(values) {
    values.forEach((value, index) => host.set(start + index, value));
    const label = `${length} items, ${JSON.stringify({ ...settings, initial: undefined })}:`;
    expectSame(await vector.read(), host, { label, bitwise: false });
  }
  return { first, holds };
}

/** A `deviceCount`, if there is a limit. */
export const countOnDevice = (device, limit) =>
  limit === undefined ? undefined : new DeviceVector(device, u32, [0, limit]).begin().plus(1);

/** The options of a call, from the settings of a test, which also say where its vectors lie. */
export function callOptions(device, settings) {
  const options = { ...settings, deviceCount: countOnDevice(device, settings.limit) };
  for (const key of ['shift', 'chunkLength', 'inPlace', 'limit']) Reflect.deleteProperty(options, key);
  return options;
}
