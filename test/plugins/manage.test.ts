import { execa } from 'execa';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';
import { commitAll, newUser, pluginCode, writeFiles, writePackage } from '../support/plugins.js';

const namesOf = async (user) => (await user.json('plugins')).map(({ name }) => name);
const idsOf = async (user, ...algos) =>
  (await user.json('list', ...algos.flatMap((algo) => ['--algo', algo]))).map(({ id }) => id);

/** An npm registry on this machine that has one package, and notes what it is asked for. */
async function registryWith(folder) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const tarball = readFileSync(join(folder, (await execa({ cwd: folder })`npm pack --silent`).stdout));
  const asked = new Set();
  const server = createServer(({ url }, response) => {
    asked.add(decodeURIComponent(url));
    const dist = { tarball: `${origin}/a.tgz`, shasum: createHash('sha1').update(tarball).digest('hex') };
    const versions = { [manifest.version]: { ...manifest, dist } };
    if (url === '/a.tgz') return response.end(tarball);
    if (decodeURIComponent(url) !== `/${manifest.name}`) return response.writeHead(404).end('{}');
    response.end(JSON.stringify({ name: manifest.name, 'dist-tags': { latest: manifest.version }, versions }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { env: { PRIMBENCH_NPM_REGISTRY: origin, npm_config_cache: scratchFolder() }, asked };
}

test('a new plugin is packed, installed, listed, run and removed', async () => {
  const user = newUser({}, inProcess);
  await user.ok('init', 'My Kernels');
  await execa({ cwd: user.cwd })`npm pack --silent ${'./My Kernels'}`;
  expect(await user.ok('plugins', 'install', 'my-kernels-0.1.0.tgz')).toBe('Installed my-kernels 0.1.0.');
  rmSync(join(user.cwd, 'My Kernels'), { recursive: true });

  expect(await idsOf(user, 'my_kernels')).toEqual(['my_kernels/threads: 64', 'my_kernels/threads: 256']);
  const { specializations, context } = await user.json('run', '--quick', '--algo', 'my_kernels');
  expect(specializations.map(({ verified }) => verified)).toEqual([true, true]);
  expect(context.plugins).toMatchObject([{ name: 'my-kernels', version: '0.1.0' }]);

  await user.ok('plugins', 'uninstall', 'my-kernels');
  expect(await namesOf(user)).toEqual([]);
  expect(readdirSync(join(user.dataDir, 'plugins'))).toEqual([]);
  expect((await user.run('list', '--algo', 'my_kernels')).exitCode).toBe(2);
});

test.each(['ascending', 'descending'])('two folders and two git URLs install side by side, %s', async (order) => {
  const user = newUser({}, inProcess);
  const names = ['dir_a', 'dir_z', 'git_a', 'git_z'];
  const specs = [];
  for (const name of names) {
    // The last part of every path is the same.
    const folder = writePackage(join(user.cwd, name, 'plugin'), name);
    if (name.startsWith('git')) await commitAll(folder);
    specs.push(name.startsWith('git') ? `git+${pathToFileURL(folder)}` : `./${name}/plugin`);
  }
  await user.ok('plugins', 'install', ...(order === 'ascending' ? specs : specs.toReversed()));
  for (const name of names) rmSync(join(user.cwd, name), { recursive: true });

  expect(await namesOf(user)).toEqual(names);
  expect(await idsOf(user, ...names)).toEqual(names.map((name) => `${name}/type: u32`));
});

test.each(['dependencies', 'peerDependencies'])(
  'a plugin from npm with primbench and webgpu as %s downloads neither',
  async (key) => {
    const manifest = { name: '@acme/sums', [key]: { primbench: '^9.0.0', webgpu: '*' } };
    const { env, asked } = await registryWith(writePackage(scratchFolder(), 'sums', manifest));
    const user = newUser(env, inProcess);
    await user.ok('plugins', 'install', '@acme/sums@^1');
    expect(asked).toEqual(new Set(['/@acme/sums', '/a.tgz']));
    expect(await idsOf(user, 'sums')).toEqual(['sums/type: u32']);
  },
);

test('update takes what is new, and keeps a plugin whose source is broken or gone', async () => {
  const user = newUser({}, inProcess);
  for (const name of ['broken', 'gone', 'newer']) writePackage(join(user.cwd, name), name);
  await commitAll(join(user.cwd, 'newer'));
  await user.ok('plugins', 'install', 'broken', 'gone', 'git+file:./newer');
  writeFiles(user.cwd, { 'broken/index.js': 'throw new Error("oops")', 'newer/index.js': pluginCode('newer', 'v: 2') });
  await commitAll(join(user.cwd, 'newer'));
  rmSync(join(user.cwd, 'gone'), { recursive: true });

  const { exitCode, stderr } = await user.run('plugins', 'update');
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/oops[^]*gone stays as it is/);
  const ids = await idsOf(user, 'broken', 'gone', 'newer');
  expect(ids).toEqual(['broken/type: u32', 'gone/type: u32', 'newer/type: u32, v: 2']);
  expect(readdirSync(join(user.dataDir, 'plugins'))).toHaveLength(3);
});

test('a linked plugin shows its edits at once and without warnings, and keeps its folder when removed', async () => {
  const user = newUser();
  const folder = writePackage(join(user.cwd, 'live'), 'live');
  await user.ok('plugins', 'link', 'live');
  writeFiles(folder, { 'index.js': pluginCode('live', 'v: 2') });
  const { stdout, stderr } = await user.run('list', '--algo', 'live');
  expect(stdout).toContain('v: 2');
  expect(stderr).not.toMatch(/warn/i);

  await user.ok('plugins', 'uninstall', './live');
  expect(await namesOf(user)).toEqual([]);
  expect(existsSync(join(folder, 'index.js'))).toBe(true);
});

test('a linked plugin whose folder is gone is named, the others run, and it can be removed', async () => {
  const user = newUser({}, scripted);
  for (const name of ['lost', 'kept']) await user.ok('plugins', 'link', writePackage(join(user.cwd, name), name));
  rmSync(join(user.cwd, 'lost'), { recursive: true });

  const { exitCode, stdout, stderr } = await user.run('run', '--quick', '--algo', 'kept', '--json');
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/lost[^]*package\.json/);
  expect(JSON.parse(stdout).specializations).toHaveLength(1);
  await user.ok('plugins', 'uninstall', 'lost');
  expect(await namesOf(user)).toEqual(['kept']);
});

test.each([
  ['missing.tgz', /no folder or tarball/],
  ['./empty', /has no package\.json/],
  ['one.ts', /primbench run one\.ts/],
  ['./plain', /"primbench": "\.\/index\.js"/],
  ['./unbuilt', /no such file/],
])('installing %s exits 2 with the cause, and installs nothing', async (spec, cause) => {
  const user = newUser({}, inProcess);
  writeFiles(user.cwd, { 'empty/notes.txt': '', 'one.ts': '' });
  writePackage(join(user.cwd, 'plain'), 'plain', { primbench: undefined });
  writePackage(join(user.cwd, 'unbuilt'), 'unbuilt', { primbench: './dist/index.js' });
  const { exitCode, stderr } = await user.run('plugins', 'install', spec);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(cause);
  expect(await namesOf(user)).toEqual([]);
});
