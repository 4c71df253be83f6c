// What someone meets who has not read the manual.
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { compare } from '../../src/analysis/compare/index.js';
import { merge } from '../../src/analysis/compare/merge.js';
import { historyOf } from '../../src/analysis/history/index.js';
import { fastestText } from '../../src/host/run/remarks.js';
import { keptRows } from '../../src/host/run/resume.js';
import { inNumericOrder } from '../../src/results/names.js';
import { scripted } from '../support/command.js';
import { result, row, run, runOf } from '../support/results.js';
import { readJson } from './support.js';

const tiles = resolve('test/fixtures/shards/tiles.bench.mjs');
const tilesIn = (text) => [...text.matchAll(/tile: (\d+)/g)].map(([, tile]) => Number(tile));

test('a sweep says its least time first, has its rows in numeric order, and names the fastest last', async () => {
  const script = (id, worker) => worker.takes(id.endsWith(': 16') ? 10_000 : 10_000 + 2500 * tilesIn(id)[0]);
  const { stdout, stderr } = await scripted(['run', tiles, '--min-secs', '20'], { script });
  expect(stderr).toMatch(/Measuring 5 rows takes at least 1 min 40 s.*--quick/);
  expect(tilesIn(stdout)).toEqual([4, 8, 16, 32, 128]);
  expect(stderr.split('\n').at(-1)).toBe(
    'Fastest: tile=16, 2.00 times as fast as tile=4 and 33.00 times as fast as tile=128.',
  );
  expect((await scripted(['run', tiles])).stderr).not.toMatch(/at least|Fastest/);
  expect(tilesIn((await scripted(['list', tiles])).stdout)).toEqual([4, 8, 16, 32, 128]);
});

test('numbers of every spelling sort by size, and come before text', () => {
  const ids = ['-2', '-1', '1e-05', '0.25', '0.50', '8x8', '9, t: a', '9, t: b', '10', '16x16', '1e+20', 'all'].map(
    (n) => `a/n: ${n}`,
  );
  expect(inNumericOrder(ids.toSorted().map((id) => ({ id }))).map(({ id }) => id)).toEqual(ids);
});

test('a shard of the release 878b30c resumes, and merges with one of today', async () => {
  const stored = readJson('test/fixtures/shards/878b30c-1-of-2.json');
  const shard = async (part) => JSON.parse((await scripted(['run', tiles, '--shard', part, '--json'])).stdout);
  const [first, second] = [await shard('1/2'), await shard('2/2')];
  const places = (rows) => rows.map(({ id, index }) => [id, index]);
  expect(first.context.shard).toEqual(stored.context.shard);
  expect(places(keptRows(stored, 'stored', stored.context, first.specializations))).toEqual(
    places(stored.specializations),
  );
  const sameMachine = { ...second, context: { ...stored.context, shard: second.context.shard } };
  const { result: whole } = merge([stored, sameMachine].map((each) => ({ label: 'part', result: each })));
  expect(whole.specializations.map(({ index }) => index)).toEqual([0, 1, 2, 3, 4]);
});

test('only rows that do the same work in other ways have a fastest', () => {
  const textOf = (slow = {}, both = {}) =>
    fastestText(result([row({ impl: 'a' }, 1e5, both), row({ impl: 'b' }, 2e5, { ...both, ...slow })]));
  const kernel = (shader) => ({ shaders: [{ shader }] });
  const undeclared = { uncounted: true, items: 1, bytes_read: 0, bytes_written: 0, ...kernel('a') };
  expect(textOf()).toBe('Fastest: impl=a, 2.00 times as fast as impl=b.');
  expect(textOf(kernel('b'), undeclared)).toBe(textOf());
  for (const slow of [{ items: 5 }, { bytes_read: 5 }, { flops: 5 }, { verified: false }, { noise_timeout: true }])
    expect(textOf(slow)).toBeUndefined();
  expect(textOf({}, kernel('a'))).toBeUndefined();
  expect(textOf({ ...kernel('b'), memory_bytes: 5 }, undeclared)).toBeUndefined();
  expect(fastestText(result([1e5, 1.002e5, 2e5].map((ns, n) => row({ n }, ns))))).toBe(
    'Fastest: n=0, 2.00 times as fast as n=2. It is not clearly faster than n=1.',
  );
});

test('a count of items that is added later hides no slowdown', () => {
  const rows = [row({}, 1e5, { items: 1, uncounted: true }), row({}, 2e5)];
  const [base, next] = rows.map((each, at) => ({ label: `${at}`, runs: [run(`${at}`, [each])] }));
  expect(compare(base, next, { thresholdPercent: 2 }).rows).toMatchObject([
    { verdict: 'slower', change_percent: expect.closeTo(100) },
  ]);
  const { series } = historyOf(
    'runs',
    rows.map((each, at) => runOf(`c${at}`, at + 1, [each])),
    [],
    2,
  );
  expect(series[0].points.map(({ ns }) => Math.round(ns))).toEqual([1e5, 2e5]);
});
