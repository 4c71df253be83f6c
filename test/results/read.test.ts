import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatJson, formatNdjson } from '../../src/analysis/report/json.js';
import { readRun } from '../../src/host/files/read.js';
import { readTuned } from '../../src/host/tune/file.js';
import { parseResult } from '../../src/results/parse.js';
import { scratchFolder } from '../support/cli.js';
import { amdFile, failed, HOSTILE, result, row, skipped } from '../support/results.js';

const sample = result([...HOSTILE.map((text) => row({ text })), skipped({ n: 2 }), failed({ n: 3 })]);
const amd = amdFile([[{ type: 'long long' }, 5e10]]);
const texts = { json: formatJson(sample), ndjson: formatNdjson(sample), amd: JSON.stringify(amd, null, 4) };

function saved(contents: string | Buffer) {
  const path = join(scratchFolder(), 'result');
  writeFileSync(path, contents);
  return path;
}

const reverseKeys = (_key, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

describe.each(Object.entries(texts))('a file in the layout %s', (layout, text) => {
  const documents = layout === 'ndjson' ? text.trim().split('\n') : [text];
  const utf16 = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');

  test.each(
    Object.entries({
      'a byte-order mark': `\ufeff${text}`,
      'CRLF and blank lines': `\r\n${text.replaceAll('\n', '\r\n\r\n')}`,
      'another key order': documents.map((each) => JSON.stringify(JSON.parse(each), reverseKeys)).join('\n'),
      'UTF-16LE': utf16,
      'UTF-16BE': Buffer.from(utf16).swap16(),
    }),
  )('reads the same with %s', async (_, contents) => {
    const expected = layout === 'amd' ? parseResult(text, '').result : sample;
    expect(await readRun(saved(contents))).toEqual({ label: expect.any(String), layout, result: expected });
  });

  test('is called truncated wherever it is cut inside a value', () => {
    for (let end = 1; end < text.trimEnd().length; end += 7) {
      const cut = text.slice(0, end);
      if (layout === 'ndjson' && (text[end] === '\n' || cut.endsWith('\n'))) continue;
      expect(() => parseResult(cut, 'cut'), `at ${end}`).toThrow('cut is truncated');
    }
  });
});

test('NDJSON without its summary line is an incomplete run', () => {
  const { result: read } = parseResult(texts.ndjson.trim().split('\n').slice(0, -1).join('\n'), 'part');
  expect(read.context.complete).toBe(false);
  expect(read.specializations).toEqual(sample.specializations);
});

test("AMD's rows get an id, and a time from their items per second", () => {
  const [first] = parseResult(texts.amd, 'amd').result.specializations;
  expect(first).toMatchObject({ id: 'scan/type: long long', time_ns: { median: 2e6 }, verified: false });
});

test("the rows of AMD's tuning builds keep cfg in their ids, and unknown keys are passed over", () => {
  const tuning = amdFile([128, 256].map((bs) => [{ cfg: { bs } }, 1e9]));
  Object.assign(tuning.specializations[0]!, { verified: true, entry_point: 'x' });
  const rows = parseResult(JSON.stringify(tuning), 'amd').result.specializations;
  expect(rows.map(({ id, verified }) => [id, verified])).toEqual([
    ['scan/cfg: { bs: 128 }', true],
    ['scan/cfg: { bs: 256 }', false],
  ]);
});

test("an older file of AMD's is read if it has the keys that are needed", () => {
  expect(parseResult(texts.amd.replace('4.0.0', '3.0.0'), 'amd').result.specializations).toHaveLength(1);
});

const deep = `"deep":${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}`;

test('a tuned file that nests too deep is refused', async () => {
  const path = saved(`{"schema_version":1,"adapter":{${deep}},"groups":[]}`);
  await expect(readTuned(path)).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining('100 levels') });
});

test.each([
  ['', 'is empty'],
  ['null', 'not a primbench result'],
  ['{"context": {}}', 'not a primbench result: .context.results_version is missing'],
  ['index,name\n0,"a"', 'not a result in JSON or NDJSON: it starts with "index,name'],
  ['{"context": {,}}', 'not valid JSON'],
  [
    texts.json.replace('"schema_version": 1', '"schema_version": 2'),
    'newer schema version: .context.schema_version is 2',
  ],
  [texts.json.replace('"schema_version": 1,', ''), '.context.schema_version is missing'],
  [texts.ndjson.replace('"schema_version":1', '"schema_version":2'), 'newer schema version: .schema_version is 2'],
  [texts.amd.replace('4.0.0', '6.1.0'), 'newer schema version: .context.results_version is 6.1.0'],
  [
    texts.amd.replace('4.0.0', '2.1.0').replace('"general"', '"machine"'),
    "older version of AMD's primbench: .context.results_version is 2.1.0, and this primbench reads 4.0.0",
  ],
  [texts.json.replace('"algo"', `${deep},"algo"`), 'limit of 100 levels, in .specializations[0].meta.deep'],
  [texts.ndjson.replace('"algo"', `${deep},"algo"`), 'Line 2 of input nests deeper than the limit of 100 levels'],
  [texts.amd.replace('"algo"', `${deep},"algo"`), 'limit of 100 levels'],
  [
    texts.json.replace('"4.0.0"', '['.repeat(5000) + ']'.repeat(5000)),
    'limit of 100 levels, in .context.results_version',
  ],
  [texts.amd.replace('"items": 100000000', '"items": "many"'), '.specializations[0].items must be integer'],
  [texts.ndjson.replace('"reason"', '"why"'), 'Line 2 of input is not a valid result: .reason is missing'],
  [texts.ndjson + texts.ndjson, 'more than one run'],
  [texts.ndjson.slice(texts.ndjson.indexOf('\n')), 'must start with the line whose kind is "context"'],
])('what is no result of ours is bad input, with its cause (%#)', (text, message) => {
  const refusal = expect.objectContaining({ exitCode: 2, message: expect.stringContaining(message) });
  expect(() => parseResult(text, 'input')).toThrow(refusal);
});

test('a missing file, a folder and a file over 500 MiB are refused', async () => {
  const large = saved('');
  truncateSync(large, 500 * 2 ** 20 + 1);
  await expect(readRun(large)).rejects.toThrow('limit of 500 MiB');
  await expect(readRun(`${large}.gone`)).rejects.toThrow('no such file');
  await expect(readRun(scratchFolder())).rejects.toThrow('it is a folder');
});
