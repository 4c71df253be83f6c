import * as library from '@primbench/primitives';
import { expect, test } from 'vitest';
import { combining } from '../src/device/working-type.js';
import { allTypes } from './support/elements.js';
import { testDevice } from './support/gpu.js';

const { DeviceVector, discardIterator, f32, f64, half, i8, i32, i64, reduce, struct, sum, tuple } = library;
const { u8, u16, u32, u64, zipIterator } = library;
const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);

test.each([
  [u8, u32, Array(1000).fill(1), undefined, 1000],
  [u8, u32, [200, 200], 1000, 1400],
  [i8, u32, [127, 127, -4], -50, 200],
  [i32, i64, [2e9, 2e9, -1], undefined, 3_999_999_999n],
  [i32, f32, [2 ** 30, 2 ** 30, 2 ** 30], undefined, 3 * 2 ** 30],
  [i32, f32, [2 ** 24 + 1, -(2 ** 24)], undefined, 1],
  [u8, f32, [200, 200], 0.5, 400.5],
  [half, f32, [60_000, 60_000, 1], undefined, 120_001],
  [half, i32, [60_000, 60_000, 0.5, 0.5], undefined, 120_001],
  [f32, f64, [2 ** 24, 1], undefined, 2 ** 24 + 1],
  [struct({ n: u8, x: f32 }), tuple(u32, f32), [200, 200], { n: 1000, x: 0.5 }, [1400, 400.5]],
])('reduce %# sums in the wider type', async (from, to, items, initial, expected) => {
  const [input, output] = [vector(from, items), vector(to, 1)];
  reduce(input.begin(), input.end(), output.begin(), undefined, { initial });
  expect(await output.at(0)).toEqual(expected);
});

test('scans, runs and segments do too', async () => {
  const [bytes, keys, nowhere] = [vector(u8, [200, 200, 200]), vector(u32, 3), discardIterator()];
  const [all, runs] = [
    [bytes.begin(), bytes.end()],
    [keys.begin(), keys.end(), bytes.begin()],
  ];
  const [totals, offsets] = [vector(u32, 20), vector(u32, [0, 3])];
  const at = (index) => totals.begin().plus(index);
  library.exclusiveScan(...all, at(0), undefined, { initial: 300 });
  library.inclusiveScanByKey(...runs, at(4));
  library.reduceByKey(...runs, nowhere, at(8), nowhere);
  library.segmentedReduce(...all, offsets.begin(), offsets.end(), at(12));
  const expected = [300, 500, 700, 0, 200, 400, 600, 0, 600, 0, 0, 0, 600];
  expect((await totals.read(0, 13)).toArray()).toEqual(expected);
});

test('each field follows its own output, and a sum that needs no wider type keeps its kernel', () => {
  const out = (type) => vector(type, 0).begin();
  const summed = (input, output) => combining(undefined, input, output.sequence).monoid;
  const guarded = library.predicateIterator(out(u16), out(u64), 'true');
  expect(summed(tuple(u8, u8, i8), zipIterator(guarded, discardIterator(), out(f32))).type.name).toBe(
    'tuple<u16,u8,i64>',
  );
  expect(summed(u8, zipIterator(out(u16), out(u64), out(u8))).type).toBe(u64);
  const same = [...allTypes.map((type) => [type, out(type)]), [u8, discardIterator()]];
  for (const [input, output] of [...same, [i32, out(u32)], [i64, out(u8)], [f32, out(i64)], [f64, out(half)]]) {
    expect(summed(input, output)).toBe(combining(sum(input), input, output.sequence).monoid);
  }
});

test("a user's operator on narrow integers keeps its 32 bits for a wider output, and wraps for the same type", async () => {
  const bytes = vector(u8, [200, 100]);
  const mapped = async (type, mapping) => {
    const output = vector(type, 2);
    library.transform(bytes.begin(), bytes.end(), output.begin(), mapping);
    return output.toArray();
  };
  expect(await mapped(u16, 'x * x')).toEqual([40_000, 10_000]);
  expect(await mapped(f32, 'x * 2')).toEqual([400, 200]);
  expect(await mapped(u8, 'x * 2')).toEqual([144, 200]);
  expect(await mapped(u32, { wgsl: 'x * 2', result: u8 })).toEqual([144, 200]);

  const [signed, total] = [vector(i8, [-100, -100]), vector(i64, 1)];
  reduce(signed.begin(), signed.end(), total.begin(), { wgsl: 'a + b', identity: 0 });
  expect(await total.at(0)).toBe(-200n);
});
