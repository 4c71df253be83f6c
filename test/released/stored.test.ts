// Files as each release wrote them. They are never edited: what users stored must keep opening.
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readRun } from '../../src/host/files/read.js';
import { schemaProblem } from '../../src/results/schema.js';
import { readJson, steps, stepsOf } from '../run/support.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { newUser, writeFiles } from '../support/plugins.js';

const json = async (...args) => JSON.parse((await inProcess([...args, '--json'])).stdout);

describe.each(readdirSync('test/fixtures/stored'))('stored by %s', (release) => {
  const folder = resolve('test/fixtures/stored', release);
  const stored = (name) => resolve(folder, name);
  const named = (pattern) => readdirSync(folder).filter((name) => pattern.test(name));

  test.each(named(/^(?!tuned|comparison|plugin-store).*\.json$/))('%s opens whole', async (name) => {
    expect((await readRun(stored(name))).result).toMatchObject(readJson(stored(name)));
  });

  test('NDJSON gives the result of the same run', async () => {
    expect((await readRun(stored('faults.ndjson'))).result).toEqual(readJson(stored('faults.json')));
  });

  test('a comparison is still valid, and the same files still give it', async () => {
    const { base, new: next, notes, ...comparison } = readJson(stored('comparison.json'));
    expect(schemaProblem('comparison.schema.json', { base, new: next, notes, ...comparison })).toBeUndefined();
    expect(await json('compare', stored('faults.json'), stored('faults.json'))).toMatchObject(comparison);
  });

  test('a killed run goes on from its journal, which is ahead of its file', async () => {
    const { gpu } = (await json(...steps(1), '--dry')).context.general;
    const { name } = readJson(stored('killed.json')).context.general.gpu;
    const here = (file) => readFileSync(stored(file), 'utf8').replaceAll(name, gpu.name);
    const cwd = writeFiles(scratchFolder(), {
      'results.json': here('killed.json'),
      'results.json.journal': here('killed.json.journal'),
      'worker.pid': '0',
    });
    const { exitCode, stderr } = await primbench([...steps(1, 2, '3loop', 4), '--resume'], { cwd });
    // Its settings are those of a software adapter.
    if (!gpu.is_software) return expect(stderr).toContain('cache_flush_bytes is 1048576 in the file');
    const { specializations } = readJson(cwd, 'results.json');
    expect([exitCode, stepsOf(specializations)]).toEqual([0, ['1', '2', '3loop', '4']]);
    expect(specializations.slice(0, 2)).toEqual((await readRun(stored('killed.json.journal'))).result.specializations);
  });

  test.each(named(/^tuned/))('%s still gives its parameters', async (name) => {
    const [{ params, search }] = readJson(stored(name)).groups;
    const { specializations } = await json(
      'run',
      '--filter',
      `^${search.rows[0].id}$`,
      '--dry',
      '--tuned',
      stored(name),
    );
    expect(params).not.toEqual({});
    expect(specializations.map(({ meta }) => meta.cfg)).toEqual([params]);
  });

  test('a plugin store keeps its benchmarks and commands, and can be changed', async () => {
    const root = scratchFolder();
    const files = readFileSync(stored('plugin-store.json'), 'utf8').replaceAll('<root>', root);
    const user = newUser({ PRIMBENCH_DATA_DIR: resolve(writeFiles(root, JSON.parse(files)), 'data') });
    expect(await user.json('plugins')).toMatchObject([
      { name: 'copied', version: '1.0.0', linked: false, source: `${root}/copied`, root: expect.any(String) },
      { name: 'greeter' },
      { name: 'linked', linked: true },
    ]);
    expect(await user.ok('list', '--algo', 'copied', '--algo', 'linked')).toBe('copied/\nlinked/');
    await user.ok('plugins', 'update', 'copied');
    await user.ok('plugins', 'uninstall', 'linked');
    expect((await user.json('plugins')).map(({ name }) => name)).toEqual(['copied', 'greeter']);
    expect(await user.ok('greet')).toBe('hello 1048576');
  });
});
