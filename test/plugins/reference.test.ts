// The checker of the built-in plugins, held against plain host code.
import { createHash } from 'node:crypto';
import { DeviceVector, half, HostVector, i128, i16, i32, i8 } from 'primbench/primitives';
import { expect, test } from 'vitest';
import { findKept } from '../../plugins/support/kept.js';
import { expectPattern, vectorOf, writePattern } from '../../plugins/support/pattern.js';
import { fullRangeTable, passingFirst, uniformTable } from '../../plugins/support/tables.js';
import { padded } from '../../primitives/test/support/elements.js';
import { withState } from '../support/built-ins.js';

const ITEMS = 150_001;

test.each([i8, half, padded])('the expected output of a predicate on $name is the filtered input', (type) =>
  withState(async (state) => {
    const table = uniformTable(type, 5, 0, 126);
    const small = (x) => type.less(x, type.from(31));
    const kept = await findKept(state, ITEMS, { salt: 9, share: passingFirst(table, small) });
    const filtered = (await vectorOf(state, ITEMS, { table, salt: 9 }).toArray()).filter(small);
    expect(kept.count).toBe(filtered.length);
    expect(kept.count / ITEMS).toBeCloseTo(0.247, 1);
    expect(await vectorOf(state, kept.count, { table, salt: 9, kept, compacted: true }).toArray()).toEqual(filtered);
  }),
);

test.each([0, 0.05, 0.75, 1])('flags and runs of keys keep the share %d, as the host counts them', (share) =>
  withState(async (state) => {
    const kept = await findKept(state, ITEMS, { salt: 3, share, keepsFirst: true });
    const runs = { table: fullRangeTable(i8, 4), pick: 'run', salt: 4, kept };
    const keys = await vectorOf(state, ITEMS, runs).toArray();
    const flags = await vectorOf(state, ITEMS, { table: new HostVector(i16, [0, 1]), pick: 'flag', kept }).toArray();
    expect(flags).toEqual(keys.map((key, i) => Number(key !== keys[i - 1])));
    expect(await vectorOf(state, kept.count, { ...runs, compacted: true }).toArray()).toEqual(
      keys.filter((_, i) => flags[i]),
    );
    expect(kept.count).toBe(flags.filter(Boolean).length);
    expect(kept.count / ITEMS).toBeCloseTo(share, 2);
  }),
);

test('an input depends on the seed alone, not on the adapter or its chunks', () =>
  withState(async (state) => {
    const digest = async (salt, options?) => {
      const vector = new DeviceVector(state.device, i32, 5000, options);
      const { bytes } = await writePattern(state, vector, { table: fullRangeTable(i32, salt), salt }).read();
      return createHash('sha256').update(bytes).digest('hex').slice(0, 16);
    };
    expect(await digest(42)).toMatchInlineSnapshot(`"6e809c80a9535a23"`);
    expect(await digest(42, { maxBindingSize: 2048 })).toBe(await digest(42));
    expect(await digest(43)).not.toBe(await digest(42));
  }));

test.each([i8, i128, padded])('the first wrong $name is found in any chunk, by a single bit', (type) =>
  withState(async (state) => {
    const pattern = { table: fullRangeTable(type, 1), salt: 1 };
    const host = await vectorOf(state, 3000, pattern).read();
    const check = () =>
      expectPattern(
        state,
        'out',
        new DeviceVector(state.device, type, host, { maxBindingSize: 1024 * type.size }),
        pattern,
      );
    await check();
    for (const index of [2999, 1024, 1023, 0]) {
      host.bytes[index * type.size + Math.min(5, type.size - 1)] ^= 4;
      await expect(check()).rejects.toThrow(`out[${index}] is `);
    }
  }),
);
