import { expect, it } from 'vitest';
import plugin from '../../benchmarks/tables/index.js';
import { TABLES } from '../../benchmarks/tables/keys.js';
import { winnersOf, withWinners } from '../../benchmarks/tables/winners.js';
import { groupsOf } from '../../src/host/tune/groups.js';
import { Space } from '../../src/host/tune/space.js';
import { makePlan } from '../../src/plan/plan.js';

const groups = groupsOf((await makePlan([{ plugin, version: '' }], {})).specializations);

it('has a group for every entry of every table, which starts from that entry', () => {
  const limits = {
    maxComputeInvocationsPerWorkgroup: 1024,
    maxComputeWorkgroupSizeX: 1024,
    maxComputeWorkgroupStorageSize: 49_152,
  };
  for (const [name, table] of Object.entries(TABLES)) {
    for (const [key, entry] of Object.entries(table)) {
      const group = groups.find(({ id }) => id === `${name}/entry: ${key}`);
      const start = group?.example.benchmark.tuning.start;
      expect(start, key).toHaveProperty(name === 'fill' ? 'tpb' : 'bs');
      expect(entry, key).toMatchObject(start);
      expect(new Space(group.ranges, (params) => group.allows(params, limits)).has(start), key).toBe(true);
    }
  }
});

const group = (entry, score, min, verdict = 'tuned') => {
  const params = { bs: 64 };
  const variants = [{ params: { bs: 32 } }, { params, final: { speedup: { score, min } } }];
  return { id: `scan/entry: ${entry}`, params, verdict, search: { variants } };
};
const scan = { a: { bs: 1, lb: 2 }, b: { bs: 3 }, c: { bs: 4 }, d: { bs: 5 } };
const adapter = 'NVIDIA H100 80GB HBM3';

it('takes only clear winners, and keeps the labels that were not searched', () => {
  const file = [group('medium a', 1.2, 1), group('b', 1.009, 1), group('c', 1.2, 0.98), group('d', 2, 2, 'unfinished')];
  const winners = winnersOf({ adapter, groups: file }, { scan });
  expect(withWinners(scan, winners)).toEqual({ ...scan, 'medium a': { bs: 64, lb: 2 } });
});

it('refuses the search of another card, and of another plugin', () => {
  expect(() => winnersOf({ adapter: 'llvmpipe', groups: [] }, { scan })).toThrow('not for llvmpipe');
  expect(() => winnersOf({ adapter, groups: [{ id: 'fill/type: i8' }] }, { scan })).toThrow('is no entry of a table');
});
