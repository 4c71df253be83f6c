import { execa } from 'execa';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Realm } from '../../src/base/realm.js';
import { withScratch } from '../../src/host/files/scratch.js';
import { abJson, callsPlugin, changes, GLOBAL_ROWS, laterFiles, repository } from '../support/ab.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { commitAll, writeFiles } from '../support/plugins.js';

test('each side has its own globals, packages, submodules and files', async () => {
  const rows = `${GLOBAL_ROWS}
    global: () => ((global.viaGlobal = COST), () => global.viaGlobal),
    environment: () => ((process.env.COST = COST), () => Number(process.env.COST)),
    esm: () => ((esm.cost = COST), () => esm.cost),
    commonjs: () => ((commonjs.cost = COST), () => commonjs.cost),
    submodule: () => () => ofSubmodule,
    atLoad: () => () => atLoad,
    inSetUp: async () => always(Number(await readFile('cost.txt'))),
    absolute: () => always(Number(readFileSync(process.env.WORKING + '/cost.txt'))),
    listed: () => always(readdirSync('kernels').length),
    ignored: () => always(COST * readdirSync('data').length),
    untracked: () => always(COST * readFileSync('untracked.txt')),
    outside: () => always(COST * readFileSync('../outside.txt')),`;
  const imports = `
    import { readdirSync, readFileSync } from 'node:fs';
    import { readFile } from 'node:fs/promises';
    import esm from 'esm';
    import 'backend';
    import commonjs from 'commonjs';
    import ofSubmodule from './lib/cost.js';
    const atLoad = Number(readFileSync('cost.txt'));`;
  const cwd = join(writeFiles(scratchFolder(), { 'outside.txt': '1' }), 'repository');
  await repository({ 'cost.js': 'export default 1;' }, join(cwd, 'lib'));
  const versioned = { 'cost.ts': 'export const COST = 1;', 'cost.txt': '1', 'kernels/a': '' };
  const settings = { '.gitignore': 'node_modules\ndata', '.gitattributes': 'cost.txt export-ignore' };
  await repository({ 'index.ts': callsPlugin(rows, imports), ...versioned, ...settings }, cwd);
  await commitAll(writeFiles(join(cwd, 'lib'), { 'cost.js': 'export default 2;' }));
  writeFiles(cwd, {
    'cost.ts': 'export const COST = 2;',
    'cost.txt': '2',
    'kernels/b': '',
    'data/set': '',
    'untracked.txt': '1',
    'node_modules/esm/package.json': { type: 'module', main: 'index.js' },
    'node_modules/esm/index.js': "export { default } from './state.js';",
    'node_modules/esm/state.js': 'export default {};',
    'node_modules/backend/index.js': "if (!require('commonjs').isLoaded) throw new Error('It is empty.');",
    'node_modules/commonjs/index.js': "module.exports = require('./state.js');",
    'node_modules/commonjs/state.js': 'module.exports = { isLoaded: true };',
  });

  const comparison = await abJson(['index.ts'], { cwd, env: { WORKING: cwd } });
  const names = [...rows.matchAll(/^ +(\w+): /gm)].map(([, name]) => name);
  expect(changes(comparison).sort()).toEqual(names.map((name) => `calls/row: ${name} slower 100`).sort());
  expect(comparison.notes).toEqual([expect.stringContaining('BASE reads untracked.txt as it stands')]);
  expect(readdirSync(join(cwd, 'data'))).toEqual(['set']);
});

test('set-up code that runs once works, and a new row that fails exits 1', async () => {
  const once = `once: () => { if (used++) throw new Error('Used up.'); return () => COST; },`;
  const plugin = (rows) => callsPlugin(rows, 'let used = 0;', 'once');
  const cwd = await repository({ ...laterFiles(1), 'once.ts': plugin(once) });
  writeFiles(cwd, { ...laterFiles(0.5), 'once.ts': plugin(`${once} born() { throw new Error('Wrong.'); },`) });
  const comparison = await abJson(['index.ts', 'once.ts', '--allow-missing'], { cwd });
  expect(changes(comparison).sort()).toEqual(['calls/row: later faster -50', 'once/row: once faster -50']);
  expect(comparison).toMatchObject({
    exitCode: 1,
    passed: false,
    lost: [],
    notes: [expect.stringContaining('Wrong.')],
  });
  expect(comparison.stderr.match(/plugin \w+ failed when/g)).toEqual(['plugin once failed when']);
});

test('where BASE takes a generated file and the rest is the same, nothing was compared', async () => {
  const index = callsPlugin('made: () => () => COST,');
  const cwd = await repository({ 'index.ts': index, '.gitignore': 'cost.ts', 'cost.in': '1' });
  writeFiles(cwd, { 'index.ts': `// A comment.\n${index}`, 'cost.in': '30', 'cost.ts': 'export const COST = 30;' });
  const { exitCode, stdout, stderr } = await primbench(['ab', 'index.ts'], { cwd });
  expect([exitCode, stdout, stderr]).toEqual([2, '', expect.stringMatching(/Nothing was compared.*cost\.ts/)]);
});

test('a global that cannot be taken away is refused', async () => {
  const realm = new URL('../../dist/src/base/realm.js', import.meta.url);
  const code = `await new (await import('${realm}')).Realm().visit(async () => Object.defineProperty(globalThis, 'frame', { value: 1 }));`;
  const { stderr } = await execa(process.execPath, ['--input-type=module', '-e', code], { reject: false });
  expect(stderr).toContain('globalThis.frame can be neither changed nor deleted');
});

test('a realm has its own additions, replacements and deletions', async () => {
  const [a, b, { random }] = [new Realm(), new Realm(), Math];
  const seen = () => [globalThis.mine, Math.random === random, 'escape' in globalThis];
  await a.visit(async () => ((globalThis.mine = 1), (Math.random = () => 4), delete globalThis.escape));
  expect(await b.visit(async () => seen())).toEqual([undefined, true, true]);
  expect(await a.visit(async () => seen())).toEqual([1, false, false]);
  expect(seen()).toEqual([undefined, true, true]);
});

test("a killed run's folder is removed by the next run, and a live one's is not", async () => {
  const parent = scratchFolder();
  const scratch = new URL('../../dist/src/host/files/scratch.js', import.meta.url);
  const code = `await (await import('${scratch}')).withScratch(process.argv[1], () => process.kill(process.pid, 'SIGKILL'));`;
  mkdirSync(join(parent, 'primbench-ab-notes'));
  await withScratch(parent, async (live) => {
    writeFileSync(join(live, 'file'), '');
    await execa(process.execPath, ['--input-type=module', '-e', code, parent], { reject: false });
    expect(readdirSync(parent).filter((name) => name.startsWith('primbench'))).toHaveLength(3);
    await withScratch(parent, async () => {});
    expect(existsSync(join(live, 'file'))).toBe(true);
  });
  expect(readdirSync(parent)).toEqual(['primbench-ab-notes']);
});

test("under --by, and for the set-ups that a watch keeps, a module's variables are not shared", async () => {
  const rows = `a: () => ((cost = COST), () => cost), b: () => ((cost = 4 * COST), () => cost),`;
  const cwd = await repository({ 'index.ts': callsPlugin(rows, 'let cost;'), 'cost.ts': 'export const COST = 1;' });
  expect(changes(await abJson(['index.ts', '--by', 'row=a'], { cwd }))).toEqual(['calls/row: b slower 300']);

  const command = primbench(['ab', 'index.ts', '--watch', '--json'], { cwd, env: { TMPDIR: scratchFolder() } });
  onTestFinished(() => void command.kill('SIGKILL'));
  let [stdout, passes] = ['', 0];
  command.stdout.on('data', (chunk) => (stdout += chunk));
  for await (const line of command.iterable({ from: 'stderr' })) {
    if (!line.includes('Watching')) continue;
    if (++passes === 1) writeFiles(cwd, { 'cost.ts': 'export const COST = 2;' });
    else command.kill('SIGINT');
  }
  const last = JSON.parse(stdout.slice(stdout.lastIndexOf('\n{') + 1));
  expect(changes(last).sort()).toEqual(['calls/row: a slower 100', 'calls/row: b slower 100']);
});
