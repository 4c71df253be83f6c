import { expect, test } from 'vitest';
import { startDawn } from '../../src/host/runtimes/node/dawn.js';
import { inProcess } from '../support/command.js';
import { newUser, pluginCode, writeFiles } from '../support/plugins.js';

// A second copy would not know the matrix, and the decoy throws.
const body = (name) => `({
  name: '${name}',
  register: (executor) => executor.queueEach(matrix({ text: [text] }), (point) => ({
    meta: () => ({ algo: '${name}', ...point }),
    run: async () => {},
  })),
})`;
const esm = (name, from = 'primbench') =>
  `import { matrix } from '${from}'; import 'primbench/primitives'; import text from './k.wgsl';
   export default ${body(name)};`;
const cjs = (name) =>
  `const { matrix } = require('primbench'); const text = require('./k.wgsl'); module.exports = ${body(name)};`;

test.each([
  ['no package.json', {}],
  ['an ES module package', { 'package.json': { type: 'module' } }],
  ['a CommonJS package', { 'package.json': { type: 'commonjs' } }],
])('every kind of file gets the running primbench and its WGSL, in a folder with %s', async (_, manifest) => {
  const user = newUser();
  const files = {
    'a.ts': `enum Typed { yes } ${esm('a')}`,
    'b.mts': esm('b'),
    'c.js': `\uFEFF${esm('c').replaceAll('\n', '\r\n')}`,
    'd.mjs': esm('d'),
    'e.cjs': cjs('e'),
    'C# %41/f.ts': esm('f', 'library'),
    'g.ts': esm('g', './helper.js'),
  };
  writeFiles(user.cwd, {
    ...files,
    ...manifest,
    'k.wgsl': '\uFEFFwgsl',
    'C# %41/k.wgsl': 'wgsl',
    'helper.ts': "export { matrix } from 'primbench';",
    'node_modules/library/package.json': { name: 'library', type: 'module', main: 'index.js' },
    'node_modules/library/index.js': "export { matrix } from 'primbench';",
    'node_modules/primbench/package.json': { name: 'primbench', main: 'index.js' },
    'node_modules/primbench/index.js': 'throw new Error("the decoy was loaded");',
  });
  const rows = await user.json('list', ...Object.keys(files));
  expect(rows.map(({ id }) => id)).toEqual([...'abcdefg'].map((algo) => `${algo}/text: wgsl`));
});

test("WebGPU's constants exist as a plugin loads, with Dawn's values", async () => {
  await startDawn();
  const names = ['GPUBufferUsage', 'GPUMapMode', 'GPUTextureUsage', 'GPUShaderStage', 'GPUColorWrite'];
  const user = newUser();
  writeFiles(user.cwd, { 'a.mjs': `const found = { ${names} }; ${pluginCode('a', '...found')}` });
  const [{ meta }] = await user.json('list', 'a.mjs');
  for (const name of names) expect(meta[name]).toEqual({ ...globalThis[name] });
});

test.each(['a.ts', 'a.mjs'])('what %s prints goes to stderr, from a timer too', async (file) => {
  const user = newUser();
  const prints = "console.log('now'); process.stdout.write('raw'); setTimeout(() => console.info('later'), 50);";
  writeFiles(user.cwd, { [file]: prints + pluginCode('a') });
  const { stdout, stderr } = await user.run('list', file, '--json');
  expect(JSON.parse(stdout)).toHaveLength(1);
  expect(stderr).toMatch(/now\nraw[^]*later/);
});

test('a misspelt import is named with the line that uses it', async () => {
  const user = newUser({}, inProcess);
  writeFiles(user.cwd, {
    'a.ts': "import { matrx } from 'primbench';\n\nexport default { name: 'a', register: () => matrx({}) };",
  });
  expect((await user.run('list', 'a.ts')).stderr).toMatch(/matrx\) is not a function, at .*a\.ts:3:/);
});

test('a folder stands for the benchmark files under it', async () => {
  const user = newUser({}, inProcess);
  const paths = ['a.bench.ts', 'deep/b.bench.mjs', 'c.ts', 'd.bench.json', 'node_modules/e.bench.ts', '.f/g.bench.ts'];
  writeFiles(user.cwd, Object.fromEntries(paths.map((path, at) => [path, pluginCode(`p${at}`)])));
  const { exitCode, stdout } = await user.run('list', '.', 'a.bench.ts');
  expect([exitCode, stdout]).toEqual([0, 'p0/type: u32\np1/type: u32']);
});

test.each([
  ['missing.ts', 'no file missing.ts'],
  ['notes.txt', 'not a plugin file'],
  ['folder', 'without a package.json'],
])('naming %s exits 2 with the cause', async (file, cause) => {
  const user = newUser({}, inProcess);
  writeFiles(user.cwd, { 'notes.txt': '', 'folder/a.ts': '' });
  const { exitCode, stderr } = await user.run('list', file);
  expect(exitCode).toBe(2);
  expect(stderr).toContain(cause);
});
