// The library's own tests on items of 1 and 2 bytes, which a select applies to whole words.
import { half, HostVector, i16, i8, lessThan, nonZero, selectIf, sum, u16, u8, unique } from '@primbench/primitives';
import { describe, test } from 'vitest';
import { expectByKey } from './support/by-key.js';
import { seeded, someOf } from './support/elements.js';
import { summands } from './support/folds.js';
import { testDevice } from './support/gpu.js';
import { expectSelect, keysOf, startsRun } from './support/select.js';

const device = await testDevice();
const config = { bs: 64, ipt: 32, swt: 2, lb: 4 };

// Where a carry, a sign or a kind of half changes.
const EDGES = {
  1: [0, 1, 0x7e, 0x7f, 0x80, 0x81, 0xfe, 0xff],
  2: [0, 1, 0xff, 0x100, 0x7bff, 0x7c00, 0x7c01, 0x7fff, 0x8000, 0x8001, 0xfc00, 0xfc01, 0xffff],
};

function withBits(type, patterns) {
  const items = new HostVector(type, patterns.length);
  items.bytes.set(new Uint8Array((type.size === 1 ? Uint8Array : Uint16Array).from(patterns).buffer));
  return items;
}

describe.each(someOf([i8, u8, i16, u16, half], 3, 4))('$name', (type) => {
  const [random, edges] = [seeded(63), EDGES[type.size]];
  const items = withBits(
    type,
    Array.from({ length: 5001 }, () => (random(8) ? edges[random(edges.length)] : random(2 ** 16))),
  );
  const expectKept = (keeps, call, shift = 0) =>
    expectSelect(device, { inputs: [items], moved: 1, keeps, call }, random, { config, shift });
  const by =
    (predicate) =>
    ([first], [out], count, options) =>
      selectIf(first, first.plus(items.length), out, count, predicate, options);

  test('nonZero', () => expectKept((i) => items.at(i) !== 0, by(nonZero(type))));

  test('lessThan', async () => {
    for (const limit of withBits(type, edges).toArray())
      await expectKept((i) => items.at(i) < limit, by(lessThan(type, limit)));
  });

  test.each([0, 1])('equality, from the offset %i', (shift) =>
    expectKept(
      startsRun(items),
      ([first], [out], ...rest) => unique(first, first.plus(items.length), out, ...rest),
      shift,
    ),
  );
});

test.each([6, 12])('keys of one byte form their runs in packs of %i', async (ipp) => {
  const random = seeded(64);
  const problem = { keys: keysOf(i8, 3001, 0.3, random), values: summands(u16, 3001, random), operator: sum(u16) };
  await expectByKey(device, 'reduceByKey', problem, random, { config: { bs: 64, ppt: 2, ipp } });
});
