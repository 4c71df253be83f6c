import {
  DeviceVector,
  f64,
  half,
  HostVector,
  i128,
  i64,
  u128,
  u64,
  transform,
  tuple,
  u32,
  zipIterator,
} from '@primbench/primitives';
import { expect, test } from 'vitest';
import { allTypes, expectSame, floats, onDevice, randomVector, scalars, seeded } from '../support/elements.js';
import { testDevice } from '../support/gpu.js';

const device = await testDevice();
const LENGTH = 4000;
const special = [0, -0, NaN, Infinity, -Infinity, 1, -1, 65504, 2 ** -24, 2 ** -149, 5e-324, 3.4e38, 1.7e308, 0.1];

/** Random pairs, pairs that differ in one byte or not at all, and every pair of special floats. */
function pairsOf(type, random) {
  const [a, b] = [randomVector(type, LENGTH, random), randomVector(type, LENGTH, random)];
  const from = (LENGTH / 2) * type.size;
  b.bytes.set(a.bytes.subarray(from), from);
  for (let index = LENGTH / 2; index < LENGTH; index++) {
    b.bytes[index * type.size + random(Math.min(16, type.size))] ^= [0, 0x80, 1, random(256)][random(4)];
  }
  if (floats.includes(type)) {
    special
      .flatMap((x) => special.map((y) => [x, y]))
      .forEach(([x, y], index) => {
        a.set(index, type.convert(x));
        b.set(index, type.convert(y));
      });
  }
  return [a, b];
}

test.each(allTypes)('equality, order and addition of $name agree with the host', async (type) => {
  const [a, b] = pairsOf(type, seeded(1));
  const result = tuple(u32, u32, type);
  const { equal, less, add } = type.wgsl;
  const output = new DeviceVector(device, result, LENGTH);
  const first = zipIterator(onDevice(device, a).begin(), onDevice(device, b).begin());
  transform(first, first.plus(LENGTH), output.begin(), {
    wgsl: `${result.wgsl.type}(u32(${equal}(x.f0, x.f1)), u32(${less}(x.f0, x.f1)), ${add}(x.f0, x.f1))`,
    result,
  });

  const expected = a.toArray().map((x, i) => [type.equal(x, b.at(i)), type.less(x, b.at(i)), type.add(x, b.at(i))]);
  expect(expected.some(([same]) => same) && expected.some(([, smaller]) => smaller)).toBe(true);
  expectSame(await output.read(), new HostVector(result, expected), { bitwise: false });
});

test.each([half, f64, i64, u64, i128, u128])(
  "differences and products of $name are JavaScript's, rounded or wrapped",
  async (type) => {
    const [a, b] = pairsOf(type, seeded(4));
    // Products that end among the subnormals, and ties.
    for (let index = 0; floats.includes(type) && index < 1000; index++) {
      const [least, digits] = type === half ? [2 ** -14, 10] : [2 ** -1022, 52];
      a.set(200 + index, (1 + (index % 37) / 2 ** digits) * (index % 2 ? least : 1));
      b.set(200 + index, (1 + (index % 8) / 8) / 2 ** (index % (digits + 4)));
    }
    const result = tuple(type, type);
    const output = new DeviceVector(device, result, LENGTH);
    const first = zipIterator(onDevice(device, a).begin(), onDevice(device, b).begin());
    transform(first, first.plus(LENGTH), output.begin(), {
      wgsl: `${result.wgsl.type}(x.f0 - x.f1, x.f0 * x.f1)`,
      result,
    });

    const expected = a.toArray().map((x, i) => result.convert([x - b.at(i), x * b.at(i)]));
    expect(a.toArray().map((x, i) => [type.subtract(x, b.at(i)), type.multiply(x, b.at(i))])).toEqual(expected);
    expectSame(await output.read(), new HostVector(result, expected), { bitwise: false });
  },
);

test.each(scalars)('$name converts to every scalar type as on the host', async (type) => {
  const [input] = pairsOf(type, seeded(2));
  const every = tuple(...scalars);
  const output = new DeviceVector(device, every, LENGTH);
  const first = onDevice(device, input).begin();
  transform(first, first.plus(LENGTH), output.begin());
  const expected = input.toArray().map((x) => scalars.map((to) => to.convert(x)));
  expectSame(await output.read(), new HostVector(every, expected), { bitwise: false });
});
