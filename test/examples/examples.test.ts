import { execa } from 'execa';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inProcess } from '../support/command.js';
import { newUser, writeFiles } from '../support/plugins.js';

const example = (name) => resolve('examples', name);
const measure = (path, ...args) => newUser({}, inProcess).json('run', path, '--quick', ...args);
const verifiedOf = (result) => result.specializations.map(({ verified }) => verified);

test('every benchmark file runs, and all of its rows are checked', async () => {
  const files = readdirSync('examples').filter((name) => name.endsWith('.bench.ts'));
  const result = await newUser().json('run', ...files.map(example), '--quick', '--size', '40004');
  expect(new Set(verifiedOf(result))).toEqual(new Set([true]));
  expect(new Set(result.specializations.map(({ plugin }) => plugin)).size).toBe(files.length);
  expect(result.skipped.map(({ id }) => id)).toEqual(['count_threads/threads: 2048']);
  expect(result.specializations.find(({ plugin }) => plugin === 'sync').stream).toBe('sync');
});

test("a plugin's options and settings are listed, type-checked and recorded", async () => {
  const file = example('options.bench.ts');
  expect(await newUser({}, inProcess).ok('list', file, '--options')).toMatch(/--set word +The 32-bit word.*42/);

  const refused = await newUser({}, inProcess).run('run', file, '--set', 'word=many');
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toContain('takes a number');

  const { context, specializations } = await measure(file, '--set', 'word=7', '--size', '4KiB');
  expect(context.plugins).toMatchObject([{ options: { word: 7 }, settings: { hot: true, size: 4096 } }]);
  expect(specializations).toMatchObject([{ id: 'fill_word/word: 7', verified: true }]);
});

test('two implementations are swept over sizes', async () => {
  const { specializations } = await measure(example('histogram.bench.ts'), '--size', '[4KiB,64KiB]');
  const points = specializations.map(({ meta }) => `${meta.impl} ${meta.size}`);
  expect(points).toEqual(['global 4096', 'global 65536', 'local 4096', 'local 65536']);
});

test('a plain program measures on its own device', async () => {
  const { stdout } = await execa(process.execPath, [example('executor.js')]);
  expect(stdout.match(/^clear\/bytes: \d+ takes [1-9]\d* ns$/gm)).toHaveLength(2);
});

test('a package adds a command, which imports primbench', async () => {
  const user = newUser();
  await user.ok('plugins', 'link', example('command'));
  expect(await user.run('sizeof', 'i128')).toMatchObject({ stdout: '16', stderr: '' });
  expect(await user.ok('--help')).toContain('sizeof');
});

describe('the reduce package', () => {
  const tile = 128 * 1024;

  test('is right around the edges of a vector and a tile, and for any number of tiles', async () => {
    const sizes = [4, 12, 16, 20, tile - 4, tile, tile + 4, 3 * tile, 7 * tile - 8, 20 * tile + 12];
    const result = await measure(example('reduce'), '--size', `[${sizes}]`);
    expect(verifiedOf(result)).toEqual(Array(2 * sizes.length).fill(true));
  });

  test('is right for an input that spans several bindings', async () => {
    const result = await measure(example('reduce'), '--size', `${5 * tile + 4}`, '--set', `part-bytes=${tile + 48}`);
    expect(verifiedOf(result)).toEqual([true, true]);
  });

  test.each([
    ['loses the last item', 'vec4u(part.items)', 'vec4u(part.items - 1)'],
    ['adds the padding', 'vec4u(part.items)', 'vec4u(part.items + 1)'],
  ])('fails its check if the kernel %s', async (_, right, wrong) => {
    const user = newUser({}, inProcess);
    cpSync(example('reduce'), user.cwd, { recursive: true });
    const kernel = readFileSync(join(user.cwd, 'reduce.wgsl'), 'utf8');
    writeFiles(user.cwd, { 'reduce.wgsl': kernel.replace(right, wrong) });
    const { stdout } = await user.run('run', '.', '--quick', '--json', '--size', String(5 * tile + 4));
    expect(JSON.parse(stdout).failed.map(({ reason }) => reason.includes('the sum'))).toEqual([true, true]);
  });
});
