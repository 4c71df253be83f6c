import { expect, test } from 'vitest';
import { formatReport } from '../../src/analysis/report/formats.js';
import { contextOf } from '../../src/sweep/context.js';
import { barePlatform } from '../../src/worker/platform.js';
import { failed, row, run, skipped } from '../support/results.js';

const lines = async (rows) => (await formatReport([run('a.json', rows)], 'amd-csv')).trimEnd().split('\n');

test("AMD's CSV has their seven columns, and only rows that fill them", async () => {
  const noisy = row({ n: 2 }, [1e6], { index: 1, items: 2 ** 20, noise_timeout: true, noise_percent: 2.5 });
  expect(await lines([skipped({ n: 1 }), noisy, failed({ n: 3 }), row({ n: 4 }, 1, { timer: 'none' })])).toEqual([
    'index,name,bytes_per_second,gib_per_second,items_per_second,noise_timeout,noise_percent',
    '1,"n: 2",8388608000,7.8125,1048576000,1,2.5',
  ]);
});

test('its names are never empty, shared or a formula', async () => {
  const rows = [row({}), row({ n: 1 }), skipped({ algo: 'sort', n: 1 }), row({ n: 2 }), row({ '=a': 1 })];
  const names = (await lines(rows)).slice(1).map((line) => line.split('"')[1]);
  expect(names).toEqual(['scan/', "'=a: 1", 'scan/n: 1', 'n: 2']);
});

test('it holds one run', async () => {
  await expect(formatReport([run('a', []), run('b', [])], 'amd-csv')).rejects.toThrow('one file at a time');
});

test.each([
  ['', 'NVIDIA H100'],
  ['hopper', 'hopper'],
])('a run on the architecture %j records %j', (architecture, arch) => {
  const plan = { selection: {}, plugins: [], specializations: [], failures: [] };
  const machine = { name: 'NVIDIA H100', architecture, usableMemory: 2 ** 30, host: barePlatform.host };
  expect(contextOf({ plan, given: {}, machine, ceiling: 0 }).general.gpu.arch).toBe(arch);
});
