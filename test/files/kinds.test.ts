import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { historyOf } from '../../src/analysis/history/index.js';
import { formatHistory, formatReport } from '../../src/analysis/report/formats.js';
import { formatJson, formatNdjson } from '../../src/analysis/report/json.js';
import { formatTrace } from '../../src/analysis/report/trace.js';
import { Claims } from '../../src/host/files/claims.js';
import { openDestination } from '../../src/host/files/destination.js';
import { FILE_KINDS } from '../../src/host/files/kinds.js';
import { claimOutputs, openOutputs } from '../../src/host/run/outputs.js';
import { formatTuned } from '../../src/host/tune/file.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { amdFile, row, run } from '../support/results.js';

const saved = run('r.json', [row({ n: 1 })]);
const history = historyOf('nightly', [saved], [], 2);
const reversed = (text) =>
  JSON.stringify(JSON.parse(text), (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
  );
const tuned = formatTuned({ schema_version: 1, adapter: 'A', groups: [] });
const OURS = {
  result: [
    formatJson(saved.result),
    formatJson(saved.result).slice(0, 200),
    reversed(formatJson(saved.result)),
    formatNdjson(saved.result),
    formatNdjson(saved.result).replace(/.+/g, reversed),
  ],
  tuned: [tuned, reversed(tuned), tuned.replace('[]', '[],')],
  trace: [formatTrace(saved.result)],
  csv: [await formatReport([saved], 'csv')],
  'amd-csv': [await formatReport([saved], 'amd-csv')],
  gbench: [await formatReport([saved], 'gbench')],
  text: [
    await formatReport([saved], 'table'),
    await formatReport([saved], 'markdown'),
    await formatHistory(history, 'table'),
    await formatHistory(history, 'markdown'),
  ],
};
const FOREIGN = [
  "import { definePlugin } from 'primbench';",
  JSON.stringify(amdFile([[{}, 1e9]])),
  '{"results": [{"command": "sleep 1"}]}',
  '{"context": {"executable": "./bench"}, "benchmarks": []}',
  '{"displayTimeUnit": "ns", "traceEvents": [{"name": "process_name"}, {"cat": "v8"}]}',
  'null',
  'index,name\n0,a\n',
  `# Notes\n\n${OURS.text[1]}`,
  '<!doctype html><title>Home</title>',
  '\u0000\u0001\u00ff',
];

async function kindsThatReplace(contents) {
  const path = join(scratchFolder(), 'out');
  writeFileSync(path, contents);
  const kinds = [];
  for (const [name, kind] of Object.entries(FILE_KINDS)) {
    const refusal = await openDestination(path, '--out', kind).then(
      () => void kinds.push(name),
      (error) => error,
    );
    if (refusal) expect(refusal).toMatchObject({ exitCode: 2, message: expect.stringContaining('would replace') });
  }
  return kinds;
}

describe('a file is replaced', () => {
  it.each(Object.keys(OURS))('only by its own kind, however it was saved: %s', async (kind) => {
    for (const text of OURS[kind]) {
      const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
      for (const contents of [text, windows, Buffer.from(windows, 'utf16le')])
        expect(await kindsThatReplace(contents)).toEqual(kind === 'text' ? ['text', 'gbench'] : [kind]);
    }
  });

  it("by nothing if it is another program's, and by anything if it is empty", async () => {
    for (const text of FOREIGN) expect(await kindsThatReplace(text), text).toEqual([]);
    for (const text of ['', '\n']) expect(await kindsThatReplace(text)).toEqual(Object.keys(FILE_KINDS));
  });
});

it("each of a run's outputs, and its journal, spares another file, behind a link too", async () => {
  const files = { 'a.bench.ts': FOREIGN[0], 'r.json.journal': 'Dear diary', [`r.json.${process.pid}`]: 'a backup' };
  const folder = writeFiles(scratchFolder(), files);
  symlinkSync('a.bench.ts', join(folder, 'link'));
  for (const flag of ['jsonOut', 'csvOut', 'trace'])
    await expect(openOutputs({ [flag]: join(folder, 'link') })).rejects.toThrow('link would replace a file');
  const claims = new Claims(expect.unreachable);
  const outputs = await openOutputs({ jsonOut: join(folder, 'r.json') });
  await expect(claimOutputs(outputs, claims, true)).rejects.toThrow('r.json.journal would replace a file');
  claims.release();
  expect(readdirSync(folder).sort()).toEqual([...Object.keys(files), 'link'].sort());
});

it('report and merge spare another kind of file, and report replaces its own page', async () => {
  const files = { 'a.json': OURS.result[0], 'b.json': OURS.result[0], 'amd.json': FOREIGN[1] };
  const cwd = writeFiles(scratchFolder(), files);
  const [table, merged, page] = await Promise.all(
    ['report --out a.json b.json', 'merge a.json --out amd.json', 'report a.json --out page.html'].map((line) =>
      primbench(line.split(' '), { cwd }),
    ),
  );
  expect([table.exitCode, merged.exitCode, page.exitCode]).toEqual([2, 2, 0]);
  expect(table.stderr).toMatch(/^Error: --out a.json would replace a file that is a result .* not a table/);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), 'utf8')).toBe(text);
  expect(await kindsThatReplace(readFileSync(join(cwd, 'page.html')))).toEqual(['html']);
});
