import { execa } from 'execa';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { abJson, changes, CLOCK, kernel, pluginFiles, repository, rowsFile } from '../support/ab.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { commitAll, writeFiles } from '../support/plugins.js';

const has = (text) => expect.stringContaining(text);
const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name), 'base64')]);

test('BASE has its own imports and shaders, and rows count as in compare', async () => {
  const before = { same: 2, up: 2, down: 2, gone: 1, wrong: 1, skip: 1, unchecked: 2, crash: 1, mended: 'wrong' };
  const cwd = await repository(pluginFiles(before), join(scratchFolder(), "it's $HOME #1"));
  const faults = { wrong: 'wrong', skip: 'skip', unchecked: 'unchecked', crash: 'crash', born: 'wrong' };
  writeFiles(cwd, { 'rows.ts': rowsFile({ same: 1, up: 1.5, down: 0.5, fresh: 1, mended: 1, ...faults }) });
  await execa({ cwd })`git add rows.ts`;
  writeFiles(cwd, { 'kernel.wgsl': kernel(2) });
  const [files, TMPDIR] = [contentsOf(cwd), scratchFolder()];

  const comparison = await abJson(['index.ts'], { cwd, env: { TMPDIR } });
  expect(changes(comparison).sort()).toEqual([
    'cost/row: down faster -50',
    'cost/row: same same 0',
    'cost/row: unchecked same 0',
    'cost/row: up slower 50',
  ]);
  expect(comparison).toMatchObject({
    exitCode: 1,
    base: { label: expect.stringMatching(/^HEAD \([\da-f]{7}\)$/) },
    added: ['cost/row: fresh', 'cost/row: mended'],
    lost: [
      { id: 'cost/row: crash', state: 'failed', reason: has('SIGKILL') },
      { id: 'cost/row: gone', state: 'missing' },
      { id: 'cost/row: skip', state: 'skipped', reason: 'Not today.' },
      { id: 'cost/row: unchecked', state: 'unverified' },
      { id: 'cost/row: wrong', state: 'failed', reason: has('is 7, expected 8') },
    ],
    notes: [has('"cost/row: born" fails in NEW'), has('"cost/row: mended" fails in BASE')],
  });
  const [up] = comparison.rows;
  expect(up).toMatchObject({ base: { verified: true }, new: { verified: true } });
  expect(up.turns.set_ups).toBeGreaterThan(1);
  for (const cost of [2, 1.5]) expect(comparison.stderr.split(`of up at ${cost}`)).toHaveLength(up.turns.set_ups + 1);
  expect([contentsOf(cwd), readdirSync(TMPDIR)]).toEqual([files, []]);
});

test('a package in a folder uses the installed dependencies, and its own version of all else', async () => {
  const cwd = await repository({
    ...Object.fromEntries(Object.entries(pluginFiles({})).map(([name, text]) => [`bench/${name}`, text])),
    '.gitignore': 'node_modules\nmade.js',
    'bench/package.json': { name: 'bench', primbench: './index.ts' },
    'bench/cost.txt': '1',
    'bench/rows.ts': `
      import { readFileSync } from 'node:fs';
      import installed from 'installed';
      import linked from 'linked';
      import made from './made.js';
      export const rows = { installed, linked, made, read: Number(readFileSync(new URL('cost.txt', import.meta.url))) };`,
    'packages/linked/index.js': 'export default 1;',
  });
  writeFiles(cwd, {
    'node_modules/installed/index.js': "module.exports = require('fs').existsSync(__dirname + '/index.js') || 'wrong';",
    'packages/linked/index.js': 'export default 2;',
    'bench/cost.txt': '3',
    'bench/made.js': 'export default 1;',
  });
  symlinkSync('../packages/linked', join(cwd, 'node_modules/linked'));
  const comparison = await abJson(['.'], { cwd: join(cwd, 'bench') });
  expect(changes(comparison).sort()).toEqual([
    'cost/row: installed same 0',
    'cost/row: linked slower 100',
    'cost/row: made same 0',
    'cost/row: read slower 200',
  ]);
  expect(comparison.notes).toEqual([has('BASE imports made.js as it stands')]);
});

test("in primbench's own tree, BASE has its own library, element types and built-in plugins", async () => {
  const cwd = scratchFolder();
  cpSync('package.json', join(cwd, 'package.json'));
  const plugin = (name) => `
    import { ELEMENT_COST, definePlugin } from 'primbench';
    import { COST } from 'primbench/primitives';
    ${CLOCK}
    const run = (state) => (state.setItems(1), state.run(() => spend(COST * ELEMENT_COST)));
    export default definePlugin({ name: '${name}', register: (executor) => executor.queue({ meta: () => ({ algo: '${name}', n: 1 }), run }) });`;
  // Each revision says where its library is.
  const library = (cost) => ({
    'tsconfig.json': { compilerOptions: { paths: { 'primbench/primitives': [`./library-${cost}.ts`] } } },
    [`library-${cost}.ts`]: `export const COST = ${cost}; export const ELEMENT_COST = ${cost};`,
  });
  const plugins = { 'plugins/kept/index.ts': plugin('kept'), 'plugins/gone/index.ts': plugin('gone') };
  await repository({ ...library(1), ...plugins, '.gitignore': 'node_modules' }, cwd);
  symlinkSync(join(process.cwd(), 'node_modules'), join(cwd, 'node_modules'));
  rmSync(join(writeFiles(cwd, library(2)), 'plugins/gone'), { recursive: true });
  const comparison = await abJson([], { cwd });
  expect([changes(comparison), comparison.lost]).toMatchObject([['kept/n: 1 slower 300'], [{ id: 'gone/n: 1' }]]);
});

test('an earlier revision is named as git names it, and Markdown keeps that name text', async () => {
  const cwd = await repository(pluginFiles({ a: 1, b: 1 }));
  await execa({ cwd })`git branch ${'<b>$(x)`y'}`;
  await commitAll(writeFiles(cwd, { 'rows.ts': rowsFile({ a: 0.5 }) }));
  const flags = ['--base', '<b>$(x)`y', '--format', 'markdown', '--allow-missing'];
  const { exitCode, stdout } = await primbench(['ab', 'index.ts', ...flags], { cwd });
  expect([exitCode, stdout]).toEqual([0, has('### **Passed**: 0 slower, 1 faster, 0 same, 0 unsure, 1 lost.')]);
  expect(stdout).toMatch(/Base `` <b>\$\(x\)`y \([\da-f]{7}\) ``, new `working tree`, in turns/);
});

test('--base PATH and --by need no repository', async () => {
  const cwd = writeFiles(scratchFolder(), pluginFiles({ a: 2, b: 3, c: 1, large: 'large' }));
  writeFiles(join(cwd, 'old'), pluginFiles({ a: 4, large: 'large' }));
  const byPath = await abJson(['index.ts', '--base', 'old/index.ts', '--max-memory', '4MiB'], { cwd });
  expect(changes(byPath)).toEqual(['cost/row: a faster -50']);
  expect(byPath.lost).toEqual([{ id: 'cost/row: large', state: 'skipped', reason: has('not beside BASE') }]);
  const byKey = await abJson(['index.ts', '--by', 'row=a', '--filter', 'row: [bc]'], { cwd });
  expect(changes(byKey)).toEqual(['cost/row: b slower 50', 'cost/row: c faster -50']);
  expect(byKey.rows[0].base_id).toBe('cost/row: a');
});

test('--tuned holds the parameters of a file against the default', async () => {
  const cwd = writeFiles(scratchFolder(), {
    'tuned.json': { schema_version: 1, adapter: 'any', groups: [{ id: 'knob/n: 1', params: { cost: 1 } }] },
    'knob.cjs': `${CLOCK}
      const { matrix, ct } = require('primbench');
      const run = (state) => (state.setItems(1), state.run(() => spend(state.params.cost ?? 4)));
      const make = ({ n }) => ({ meta: () => ({ algo: 'knob', n }), tuning: { ranges: '// %RANGE% COST cost 1:4:1' }, run });
      module.exports = { name: 'knob', register: (executor) => executor.queueEach(matrix({ n: ct([1]) }), make) };`,
  });
  expect(changes(await abJson(['knob.cjs', '--tuned', 'tuned.json'], { cwd }))).toEqual(['knob/n: 1 faster -75']);
});

test('what cannot be compared exits 2, with the fix', async () => {
  const cwd = await repository({ ...pluginFiles({ a: 1 }), 'broken.ts': '\nthrow new Error("Broken then.");' });
  writeFileSync(join(cwd, 'broken.ts'), readFileSync(join(cwd, 'index.ts')));
  const cases = [
    [['broken.ts'], /No rows pair[^]*no rows in BASE: Broken then\. \(HEAD:broken.ts:2\)/],
    [['index.ts', '--by', 'row=z'], /no row has row=z/],
    [['index.ts', '--by', 'row=a', '--base', 'HEAD'], /cannot also be provided/],
    [['index.ts', '--watch', '--algo', 'none'], /names no algorithm/],
  ];
  for (const [args, message] of cases) {
    const { exitCode, stdout, stderr } = await primbench(['ab', ...args], { cwd });
    expect([exitCode, stdout, stderr]).toEqual([2, '', expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/\n\s+at /);
  }
});

test('where nothing pairs, what NEW broke exits 1, and a skip gives its reason', async () => {
  const cwd = await repository(pluginFiles({ a: 1, b: 'skip' }));
  writeFiles(cwd, { 'rows.ts': rowsFile({ a: 'wrong', b: 'skip' }) });
  expect(await abJson(['index.ts', '--allow-missing'], { cwd })).toMatchObject({
    exitCode: 1,
    lost: [{ id: 'cost/row: a', state: 'failed' }],
  });
  const skipped = await primbench(['ab', 'index.ts', '--filter', 'row: b'], { cwd });
  expect([skipped.exitCode, skipped.stderr]).toEqual([2, has('is skipped: Not today.')]);
  writeFiles(cwd, { 'rows.ts': 'throw new Error("Broken now."); export const rows = {};' });
  const broken = await primbench(['ab', 'index.ts'], { cwd });
  expect([broken.exitCode, broken.stdout]).toEqual([1, expect.stringMatching(/cost\/row: a[^]*Broken now/)]);
});
