// Files as each version of a format wrote them. They are never edited: what users stored must keep opening.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readRun } from '../../src/host/files/read.js';
import { schemaProblem } from '../../src/results/schema.js';
import { readJson, steps, stepsOf } from '../run/support.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { newUser, writeFiles } from '../support/plugins.js';

const stored = (name) => resolve('test/fixtures/stored', name);
const json = async (...args) => JSON.parse((await primbench([...args, '--json'])).stdout);

test.each(['result-1.json', 'faults-1.json', 'killed-1.json'])('%s opens whole', async (name) => {
  expect((await readRun(stored(name))).result).toMatchObject(readJson(stored(name)));
});

test('NDJSON of version 1 gives the result of the same run', async () => {
  expect((await readRun(stored('faults-1.ndjson'))).result).toEqual(readJson(stored('faults-1.json')));
});

test('a comparison of version 1 is still valid, and the same files still give it', async () => {
  const { base, new: next, notes, ...comparison } = readJson(stored('comparison-1.json'));
  expect(schemaProblem('comparison.schema.json', { base, new: next, notes, ...comparison })).toBeUndefined();
  expect(await json('compare', stored('faults-1.json'), stored('faults-1.json'))).toMatchObject(comparison);
});

test('a killed run of version 1 goes on from its journal, which is ahead of its file', async () => {
  const { gpu } = (await json(...steps(1), '--dry')).context.general;
  const { name } = readJson(stored('killed-1.json')).context.general.gpu;
  const here = (file) => readFileSync(stored(file), 'utf8').replaceAll(name, gpu.name);
  const cwd = writeFiles(scratchFolder(), {
    'results.json': here('killed-1.json'),
    'results.json.journal': here('killed-1.json.journal'),
    'worker.pid': '0',
  });
  const { exitCode, stderr } = await primbench([...steps(1, 2, '3loop', 4), '--resume'], { cwd });
  // Its settings are those of a software adapter.
  if (!gpu.is_software) return expect(stderr).toContain('cache_flush_bytes is 1048576 in the file');
  const { specializations } = readJson(cwd, 'results.json');
  expect([exitCode, stepsOf(specializations)]).toEqual([0, ['1', '2', '3loop', '4']]);
  expect(specializations.slice(0, 2)).toEqual((await readRun(stored('killed-1.json.journal'))).result.specializations);
});

test.each([
  ['tuned-1.json', 'fill/aligned: no, elements: 65536, type: i8', { alg: 1, ipt: 1, tpb: 768, unrl: 1, vsp2: 1 }],
  [
    'tuned-select-1.json',
    'data_type: i8, probability: 0.50, subalgo: predicate',
    { bs: 128, hold: 1, ipt: 32, lb: 64, swt: 3, wif: 8 },
  ],
])('%s still gives its parameters', async (name, id, cfg) => {
  const { specializations } = await json('run', '--filter', `${id}$`, '--dry', '--tuned', stored(name));
  expect(specializations.map(({ meta }) => meta.cfg)).toEqual([cfg]);
});

test('a plugin store of version 1 keeps its benchmarks and commands, and can be changed', async () => {
  const root = scratchFolder();
  const files = readFileSync(stored('plugin-store-1.json'), 'utf8').replaceAll('<root>', root);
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
