import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatJson, formatNdjson } from '../../src/analysis/report/json.js';
import { schemaProblem } from '../../src/results/schema.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { amdFile, result, row } from '../support/results.js';

const cwd = scratchFolder();
const cli = (line: string, input?: string | Buffer) => inProcess(line.split(' '), { cwd, input });
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');

const base = result([row({ impl: 'a' }), row({ impl: 'b' })]);
const slower = result([row({ impl: 'a' }), row({ impl: 'b' }, 110e3)]);
mkdirSync(join(cwd, 'repeats'));
for (const [name, text] of Object.entries({
  'base.json': formatJson(base),
  'slower.json': formatJson(slower),
  'fewer.json': formatJson(result([row({ impl: 'a' })])),
  'hot.json': formatJson(result([row({ impl: 'a' }), row({ impl: 'b' })], (context) => (context.settings.hot = true))),
  'amd.json': JSON.stringify(amdFile([[{ type: 'char' }, 1e11]])),
  'cut.json': formatJson(base).slice(0, 500),
  'repeats/1.json': formatJson(base),
  'repeats/2.ndjson': formatNdjson(result([row({ impl: 'a' }, 100.1e3), row({ impl: 'b' }, 100.1e3)])),
  'repeats/notes.txt': 'no result',
})) {
  writeFileSync(join(cwd, name), text);
}

test.each([
  ['comprae base.json slower.json', 'no command "comprae". Did you mean "compare"?'],
  ['plugins instal x', 'no command "plugins instal". Did you mean "plugins install"?'],
  ['frobnicate', 'no command "frobnicate". "primbench --help" lists them'],
])('the mistyped command "%s" exits 2 with advice', async (line, message) => {
  const { exitCode, stderr } = await cli(line);
  expect([exitCode, stderr.replace(/\s+›\s+/g, ' ')]).toEqual([2, expect.stringContaining(message)]);
});

test('report warns that an --out ending in .json gets a table', async () => {
  expect((await cli('report base.json --out table.json')).stderr).toContain('--format gbench');
  expect((await cli('report base.json --out table.json --format gbench')).stderr).toBe('');
});

describe('validate', () => {
  test("takes UTF-16 on stdin, and AMD's layout", async () => {
    const { stdout } = await cli('validate -', Buffer.from(`\ufeff${formatNdjson(base)}`, 'utf16le'));
    expect(stdout).toBe('stdin is valid primbench NDJSON: 2 measured, 0 skipped, 0 failed.');
    expect(await cli('validate amd.json')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("AMD's") });
  });
});

describe('compare', () => {
  test('exits 1 on a slower row, and shows it first', async () => {
    const { exitCode, stdout } = await cli('compare base.json slower.json');
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/Row\nslower +\+10\.0% .* scan\/impl: b\nsame [^]*Failed: 1 slower/);
  });

  test('reads a folder of repeats and stdin, and prints JSON that fits its schema', async () => {
    const { exitCode, stdout } = await cli('compare repeats - --json', formatJson(slower));
    const comparison = JSON.parse(stdout as string);
    expect(schemaProblem('comparison.schema.json', comparison)).toBeUndefined();
    expect([exitCode, comparison]).toMatchObject([1, { base: { runs: 2 }, counts: { slower: 1, same: 1 } }]);
  });

  test.each([
    ['base.json slower.json --threshold 15%', 0],
    ['--filter a$ base.json slower.json', 0],
    ['--exclude b$ base.json slower.json', 0],
    ['base.json fewer.json --format markdown', 1],
    ['base.json fewer.json --allow-missing', 0],
    ['base.json hot.json --force', 0],
    ['slower.json --by impl=a', 1],
  ])('%s exits %i', async (line, exitCode) => {
    expect(await cli(`compare ${line}`)).toMatchObject({ exitCode, stderr: '' });
  });

  test('still exits 1 when nobody reads its output', async () => {
    const child = primbench(['compare', 'base.json', 'slower.json'], { cwd });
    child.stdout!.destroy();
    expect((await child).exitCode).toBe(1);
  });
});

test('report takes its format from the name of --out, and makes the folder', async () => {
  expect(await cli('report base.json amd.json --out site/report.html')).toMatchObject({ exitCode: 0, stdout: '' });
  expect(read('site/report.html')).toMatch(/^<!doctype html>[^]*Some Radeon/);
});

test("merge turns AMD's layout into ours", async () => {
  const { stdout } = await cli('merge amd.json');
  expect((await cli('validate -', stdout as string)).stdout).toContain('valid primbench JSON: 1 measured');
});

test.each([
  ['validate cut.json', 'cut.json is truncated'],
  ['merge base.json fewer.json --out base.json', 'overlap'],
  ['report base.json --format csv --out ./base.json', 'would replace'],
  ['compare base.json hot.json', 'hot is false in base.json but true in hot.json'],
  ['compare base.json', 'Name two results'],
  ['compare - -', 'stdin can be read just once'],
  ['compare base.json --by impl', '--by takes KEY=VALUE'],
  ['compare base.json base.json --threshold=-1', '--threshold takes a percentage'],
  ['compare base.json base.json --filter (', 'no valid regular expression'],
])('%s exits 2 with the cause, and harms no file', async (line, cause) => {
  const { exitCode, stdout, stderr } = await cli(line);
  expect([exitCode, stdout]).toEqual([2, '']);
  expect((stderr as string).replace(/\s+›\s+/g, ' ')).toContain(cause);
  expect(read('base.json')).toBe(formatJson(base));
});
