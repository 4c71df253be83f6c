import { execa } from 'execa';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inProcess } from '../support/command.js';
import { newUser, writeFiles } from '../support/plugins.js';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

test('a new plugin has real types, with nothing installed', async () => {
  const user = newUser({}, inProcess);
  await user.ok('init', 'typed');
  writeFiles(user.cwd, { 'typed/wrong.ts': "import { u32 } from 'primbench';\nexport const size: string = u32.size;" });
  const { stdout } = await execa(process.execPath, [tsc], { cwd: join(user.cwd, 'typed'), reject: false });
  expect(stdout).toMatch(/^wrong\.ts\(2,14\): error TS2322[^\n]*$/);
});

test("a new plugin's check fails once its kernel is wrong", async () => {
  const user = newUser({}, inProcess);
  await user.ok('init', 'edited');
  const kernel = readFileSync(join(user.cwd, 'edited/kernel.wgsl'), 'utf8');
  writeFiles(user.cwd, { 'edited/kernel.wgsl': kernel.replace('&output)', '&output) - 1') });
  const { exitCode, stdout } = await user.run('run', 'edited', '--quick', '--size', '4KiB', '--json');
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout).failed[0].reason).toContain('index 1023');
});

test('init overwrites nothing', async () => {
  const user = newUser({}, inProcess);
  writeFiles(user.cwd, { 'taken/index.ts': 'mine' });
  const { exitCode, stderr } = await user.run('init', 'taken');
  expect(exitCode).toBe(2);
  expect(stderr).toContain('already has index.ts');
  expect(readFileSync(join(user.cwd, 'taken/index.ts'), 'utf8')).toBe('mine');
});
