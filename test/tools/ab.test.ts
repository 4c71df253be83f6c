import { execa } from 'execa';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  abJson,
  callsPlugin,
  changes,
  GLOBAL_ROWS,
  kernel,
  laterFiles,
  pluginFiles,
  repository,
  rowsFile,
} from '../support/ab.js';
import { executable, scratchFolder } from '../support/cli.js';
import { expectEditsToldApart } from '../support/edits.js';
import { commitAll, writeFiles } from '../support/plugins.js';

test.each(['chrome', 'firefox', 'deno'])('ab --runtime %s has both versions', async (runtime) => {
  const cwd = await repository(pluginFiles({ same: 2, up: 1, wrong: 1 }));
  writeFiles(cwd, { 'kernel.wgsl': kernel(2), 'rows.ts': rowsFile({ same: 1, up: 1, wrong: 'wrong' }) });
  const comparison = await abJson(['index.ts', '--runtime', runtime, '--adapter', 'software'], { cwd });
  expect(changes(comparison)).toEqual(['cost/row: up slower 100', 'cost/row: same same 0']);
  expect(comparison).toMatchObject({ exitCode: 1, lost: [{ reason: expect.stringContaining('is 7, expected 8') }] });
});

test.each(['chrome', 'firefox', 'deno'])('ab --runtime %s gives each side its own globals', async (runtime) => {
  const rows = `${GLOBAL_ROWS}
    listener() {
      globalThis.isListening ??= !addEventListener('cost', (event) => (event.cost = COST));
      const event = new Event('cost');
      return () => (dispatchEvent(event), event.cost);
    },`;
  const cwd = await repository({ ...laterFiles(1), 'globals.ts': callsPlugin(rows, '', 'globals') });
  writeFiles(cwd, laterFiles(2));
  const comparison = await abJson(['index.ts', 'globals.ts', '--runtime', runtime, '--adapter', 'software'], { cwd });
  expect(comparison.rows.map(({ change_percent }) => Math.round(change_percent))).toEqual(Array(8).fill(100));
});

test('ab --runtime chrome tells wrong edits from harmless ones', async () => {
  await expectEditsToldApart(['--runtime', 'chrome', '--adapter', 'software']);
});

test("the recipe for a pull request's check fails on a slower row, and writes the summary", async () => {
  const origin = await repository({
    'package.json': { name: 'costs', primbench: './index.ts' },
    ...pluginFiles({ a: 1 }),
  });
  await commitAll(writeFiles(origin, { 'kernel.wgsl': kernel(2) }));
  const recipe = readFileSync('docs/guides/ab.md', 'utf8').split('```yaml')[1]!.split('```')[0]!;
  const [cwd, bin] = [scratchFolder(), scratchFolder()];
  await execa`git clone --quiet --depth ${/fetch-depth: (\d+)/.exec(recipe)![1]!} ${`file://${origin}`} ${cwd}`;
  symlinkSync(executable, join(bin, 'primbench'));
  const env = { PATH: `${bin}:${process.env.PATH}`, GITHUB_STEP_SUMMARY: join(bin, 'summary.md') };
  const step = /run: (primbench .*)/.exec(recipe)![1]!.replace('--adapter hardware', '');
  expect((await execa('sh', ['-ec', step], { cwd, env, reject: false })).exitCode).toBe(1);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(/^### \*\*Failed\*\*: 1 slower/);
});
