import { join } from 'node:path';
import { expect, it } from 'vitest';
import { withoutCopies, withoutTwins } from '../../src/analysis/compare/copies.js';
import { compare } from '../../src/analysis/compare/index.js';
import { merge } from '../../src/analysis/compare/merge.js';
import { formatJson, formatNdjson } from '../../src/analysis/report/json.js';
import { compareFiles } from '../../src/host/files/compare-files.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { result, row, run } from '../support/results.js';

const taking = (time) => result([row({ n: 1 }, time)]);
const labels = (runs) => runs.map(({ label }) => label);
const cwd = writeFiles(scratchFolder(), {
  'a/1.json': formatJson(taking(100e3)),
  'a/1.ndjson': formatNdjson(taking(100e3)),
  'b/1.json': formatJson(taking(97.5e3)),
  'b/copy.json': taking(97.5e3),
  'c/1.json': taking(100e3),
  'c/2.json': taking(110e3),
});
const between = (base, next) =>
  compareFiles(join(cwd, base), join(cwd, next), undefined, { thresholdPercent: 2, select: (rows) => rows });

it('compare gives the same with copies of a run as without', async () => {
  const [folders, files] = [await between('a', 'b'), await between('a/1.json', 'b/1.json')];
  expect([folders.base.runs, folders.new.runs, folders.rows]).toEqual([1, 1, files.rows]);
});

it('a run of BASE that also lies among those of NEW hides no regression', async () => {
  expect(await between('a', 'c')).toMatchObject({ passed: false, new: { runs: 1 }, counts: { slower: 1 } });
});

it('a history counts a run once', async () => {
  expect((await primbench(['report', '.'], { cwd })).stdout).toMatch(/^\.: 3 runs of /);
});

it('a file gives way to the one that it was merged or resumed into, and a copy to its outdated original', () => {
  const [first, second] = [1, 2].map((n) => run(`part ${n}`, [row({ n })]));
  const merged = { label: 'merged', result: merge([first, second]).result };
  const resumed = run(
    'resumed',
    [row({ n: 1 }), row({ n: 3 })],
    ({ general }) => (general.date = '2027-01-01T00:00:00Z'),
  );
  const outdated = run('outdated', [row({ n: 1 })], (context) => (context.outdated_since = '2027-01-01T00:00:00Z'));
  const kept = (...runs) => labels(withoutCopies(runs));
  expect([kept(first, merged, second), kept(first, resumed), kept(first, outdated)]).toEqual([
    ['merged'],
    ['resumed'],
    ['outdated'],
  ]);
  const later = run('later', [row({ n: 1 })], ({ general }) => (general.date = '2027-01-01T00:00:00Z'));
  expect(kept(first, later, second)).toEqual(['part 1', 'later', 'part 2']);
  expect(labels(withoutTwins([first, { ...first, label: 'ndjson' }, second]))).toEqual(['part 1', 'part 2']);
  expect(() => merge(withoutTwins([first, { ...first }]))).toThrow('overlap');
});

it('a row that only keeps up with a throttled BASE is not called the same', () => {
  const [held, free] = [{ throttled: ['power'] }, {}].map((marks) => ({
    label: '',
    runs: [run('', [row({ n: 1 }, 150e3, marks)])],
  }));
  const verdict = (base, next) => compare(base, next, { thresholdPercent: 2 }).rows[0].verdict;
  expect([verdict(held, free), verdict(held, held), verdict(free, held)]).toEqual(['unsure', 'same', 'same']);
});
