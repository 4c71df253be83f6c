// Runs at each subgroup size that the driver offers, as select.test.ts does.
import { u32 } from '@primbench/primitives';
import { test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { randomVector, seeded } from './support/elements.js';
import { affine, expectFold } from './support/folds.js';
import { testDevice } from './support/gpu.js';
import { expectSort } from './support/sort.js';

const device = await testDevice();

test.each(['reduce', 'exclusiveScan'])('%s keeps the order of lanes, groups and late tiles', async (name) => {
  const [random, { operator, items }] = [seeded(61), affine(u32)];
  const config = { bs: 64, ppt: 2, ipp: 1, ...(name === 'reduce' ? { wgs: 40 } : { lb: 20 }) };
  await expectFold(device, name, items(9001, random), operator, random, { config, [SILENT_TILES]: 23 });
});

test('a sort sums its digits over the groups', async () => {
  const random = seeded(62);
  await expectSort(device, randomVector(u32, 1500, random), undefined, random, {
    config: { ipt: 2, lb: 2 },
    bits: [8, 16],
  });
});
