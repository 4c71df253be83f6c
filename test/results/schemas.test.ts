import { Ajv2020 } from 'ajv/dist/2020.js';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pageOf, PAGES } from '../../scripts/schema-docs.js';
import { TARGETS, typesOf } from '../../scripts/schema-types.js';
import { formatJson, formatLine, formatNdjson } from '../../src/analysis/report/json.js';
import { resultProblem } from '../../src/results/validate.js';
import { failed, result, row, skipped } from '../support/results.js';

const schemas = readdirSync('schemas').map((file) => JSON.parse(readFileSync(`schemas/${file}`, 'utf8')));
const sample = () => result([row({ n: 1 }), skipped({ n: 2 }), failed({ n: 3 })]);

test.each(Object.entries(TARGETS))('the types generated from %s are current', async (source, target) => {
  expect(readFileSync(target, 'utf8')).toBe(await typesOf(source));
});

test.each(Object.entries(PAGES))('the reference of the keys of %s is current', async (source, page) => {
  expect(readFileSync(page, 'utf8')).toBe(await pageOf(source));
});

test('a stock validator takes the published schemas, and what we write', () => {
  const ajv = new Ajv2020({ schemas, allowUnionTypes: true, strictTypes: true });
  expect(ajv.validate('result.schema.json', JSON.parse(formatJson(sample())))).toBe(true);
  const lines = formatNdjson(sample()).trim().split('\n');
  expect(lines.map((line) => ajv.validate('result-line.schema.json', JSON.parse(line)))).toEqual(Array(5).fill(true));
  expect(ajv.validate('result-line.schema.json', { ...JSON.parse(lines[1]!), extra: 1 })).toBe(false);
});

test.each([
  [(r) => (r.specializations[0].items_per_second = NaN), '.specializations[0].items_per_second must be number'],
  [(r) => (r.specializations[0].extra = 1), '.specializations[0].extra is not a known key'],
  [(r) => (r.specializations[0].meta['a b'] = null), '.specializations[0].meta."a b" must be'],
  [(r) => (r.context.settings.stream = 'fast'), '.context.settings.stream must be "queued" or "sync" or "packed"'],
  [(r) => (r.context.plugins[0].settings.json_out = ''), '.context.plugins[0].settings.json_out is not a known key'],
  [(r) => (r.context.shard.index = 2), '.context.shard.index is 2, of only 1'],
  [(r) => (r.context.general.date = 'today'), 'YYYY-MM-DD'],
  [(r) => delete r.context.settings.hot, '.context.settings.hot is missing'],
  [(r) => (r.failed[0].id = r.skipped[0].id), '.failed[0] has the same id as .skipped[0]'],
])('a broken result is named by its JSON path, and is never written (%#)', (damage, message) => {
  const broken = sample();
  damage(broken);
  expect(resultProblem(broken)).toContain(message);
  expect(() => formatJson(broken)).toThrow(message);
});

test('a row with an infinite figure is never written as a line', () => {
  expect(() => formatLine(row({}, 1, { bytes_per_second: Infinity }))).toThrow('.bytes_per_second must be number');
});
