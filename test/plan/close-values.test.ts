import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareBy } from '../../src/analysis/compare/index.js';
import { formatCsv } from '../../src/analysis/report/csv.js';
import { axesOf } from '../../src/analysis/report/describe.js';
import { groupsOf } from '../../src/host/tune/groups.js';
import { ct, matrix } from '../../src/index.js';
import { makePlan } from '../../src/plan/plan.js';
import { withParams } from '../../src/plan/specialization.js';
import { parseResult } from '../../src/results/parse.js';
import { amdFile, row, run } from '../support/results.js';

async function rowsOf(axes, metaOf = (point) => point) {
  const register = (executor) =>
    executor.queueEach(matrix(axes), (point) => ({
      meta: () => ({ algo: 'a', ...metaOf(point) }),
      tuning: { ranges: { n: [1] } },
      run() {},
    }));
  const { specializations, failures } = await makePlan([{ plugin: { name: 'p', register }, version: '' }], {});
  expect(failures).toEqual([]);
  return specializations;
}

test.each([
  [
    [1 / 3, 0.499999, 0.49999999, 0.5],
    ['0.333333', '0.499999', '0.49999999', '0.5'],
  ],
  [
    [1.00000001e-9, 1e-9, 2 ** 60, 2 ** 60 + 256],
    ['1e-09', '1.00000001e-09', '1.152921504606847e+18', '1.1529215046068472e+18'],
  ],
])('of the values %j, only those that six digits confuse are spelled in full', async (p, texts) => {
  const rows = await rowsOf({ p });
  expect(rows.map(({ id, name }) => [id, name])).toEqual(texts.map((text) => [`a/p: ${text}`, `p: ${text}`]));
  expect(rows.map(axesOf)).toEqual(texts.map((text) => [['p', text]]));
});

test('any two neighbouring numbers get ids that read back as themselves', async () => {
  const apart = async (x) => {
    const rows = await rowsOf({ p: [x, x * (1 + 2 ** -50)] });
    fc.pre(
      rows[0].meta.p.toPrecision(6) === rows[1].meta.p.toPrecision(6) &&
        !rows.some(({ meta }) => Number.isSafeInteger(meta.p)),
    );
    for (const { id, meta } of rows) expect(Number(id.slice('a/p: '.length))).toBe(meta.p);
  };
  await fc.assert(fc.asyncProperty(fc.double({ min: 1e-300, max: 1e300, noNaN: true }), apart), { seed: 1 });
});

test('close values stay apart in nested meta, in its CSV column, and under tuned parameters', async () => {
  const [first] = await rowsOf({ p: [0.49999999, 0.5] }, (shape) => ({ shape }));
  expect(withParams(first, { bs: 64 }).name).toBe('cfg: { bs: 64 }, shape: { p: 0.49999999 }');
  const { id, name, meta } = first;
  expect(formatCsv([run('', [row(meta, 1e5, { id, name })])])).toMatch(/,"?\{ p: 0\.49999999 \}"?\s*$/);
});

test('close compile-time values are tuned apart', async () => {
  const groups = groupsOf(await rowsOf({ p: ct([1 / 3, 0.49999999, 0.5]), n: [1, 2] }));
  expect(groups.map(({ id, rows }) => [id, rows.length])).toEqual(
    ['0.333333', '0.49999999', '0.5'].map((p) => [`a/p: ${p}`, 2]),
  );
});

test('compare --by pairs each close value with its own, and can take one as the base', async () => {
  const planned = await rowsOf({ impl: ['x', 'y'], p: [0.49999999, 0.5] });
  const rows = planned.map(({ id, name, meta }) => row(meta, 1e5, { id, name }));
  const pairs = (key, value) =>
    compareBy({ label: '', runs: [run('', rows)] }, key, value, { thresholdPercent: 2 }).rows.map((each) => [
      each.base_id,
      each.id,
    ]);
  expect(pairs('impl', 'x')).toEqual([
    ['a/impl: x, p: 0.49999999', 'a/impl: y, p: 0.49999999'],
    ['a/impl: x, p: 0.5', 'a/impl: y, p: 0.5'],
  ]);
  expect(pairs('p', '0.5')[0]).toEqual(['a/impl: x, p: 0.5', 'a/impl: x, p: 0.49999999']);
});

test("close values in a file of AMD's stay apart", () => {
  const file = JSON.stringify(amdFile([0.49999999, 0.5].map((p) => [{ p }, 1e9])));
  expect(parseResult(file, '').result.specializations.map(({ id }) => id)).toEqual([
    'scan/p: 0.49999999',
    'scan/p: 0.5',
  ]);
});
