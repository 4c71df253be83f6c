import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { changes, kernel, pluginFiles, repository, rowsFile } from '../support/ab.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';

test('each save is held against BASE and the best so far, and no slip ends the watch', async () => {
  const [cwd, TMPDIR] = [await repository(pluginFiles({ a: 4 })), scratchFolder()];
  const command = primbench(['ab', 'index.ts', '--watch', '--json'], { cwd, env: { TMPDIR } });
  onTestFinished(() => void command.kill('SIGKILL'));
  let [stdout, stderr] = ['', ''];
  command.stdout.on('data', (chunk) => (stdout += chunk));
  command.stderr.on('data', (chunk) => (stderr += chunk));
  /** Saves as an editor does that replaces the file. */
  async function save(name, text) {
    [stdout, stderr] = ['', ''];
    if (name) renameSync(join(writeFiles(cwd, { swap: text }), 'swap'), join(cwd, name));
    await expect.poll(() => stderr, { timeout: 120_000 }).toContain('Watching');
    return stdout && JSON.parse(stdout);
  }

  expect(changes(await save())).toEqual(['cost/row: a same 0']);
  const faster = await save('rows.ts', rowsFile({ a: 1 }));
  expect([changes(faster), faster.rows[0].best.label]).toEqual([['cost/row: a faster -75'], 'BASE']);

  expect((await save('kernel.wgsl', kernel(1, 'nonsense'))).lost[0].reason).toMatch(/^kernel\.wgsl:4:52: .*nonsense/);
  expect(stderr).not.toContain('nonsense');
  expect((await save('kernel.wgsl', kernel(1, '6'))).lost[0].reason).toContain('is 6, expected 7');
  const mended = await save('kernel.wgsl', kernel(2));
  expect(changes(mended)).toEqual(['cost/row: a faster -50']);
  expect(mended.rows[0]).toMatchObject({
    base: { verified: true },
    best: { label: 'save 1', verdict: 'slower', change_percent: expect.closeTo(100, 0) },
  });
  // BASE is still set up, and so the worker is still the first.
  expect(stderr.match(/set-up of .*/g)).toEqual(['set-up of a at 1', 'set-up of a at 1']);

  const reading =
    "import { readFileSync } from 'node:fs'; export const rows = { a: Number(readFileSync('cost.txt')) };";
  writeFiles(cwd, { 'cost.txt': '1' });
  await save('rows.ts', reading);
  expect(changes(await save('cost.txt', '4'))).toEqual(['cost/row: a slower 100']);

  await save('rows.ts', "export { rows } from './later.js';");
  expect(stderr).toMatch(/Could not resolve "\.\/later\.js" \(.*rows\.ts:1\)/);
  expect((await save('later.ts', rowsFile({ a: 'crash' }))).lost[0].reason).toContain('SIGKILL');
  expect(changes(await save('later.ts', rowsFile({ a: 3 })))).toEqual(['cost/row: a slower 50']);

  command.kill('SIGINT');
  expect([(await command).exitCode, readdirSync(TMPDIR)]).toEqual([130, []]);
});
