import { execa } from 'execa';
import { cpSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { commitAll, writeFiles } from '../support/plugins.js';

const oneRow = ['run', '--quick', '--json', '--filter', 'data_type: i32, probability: 0.50, subalgo: predicate$'];
const verifiedOf = ({ stdout }) => JSON.parse(stdout).specializations.map(({ verified }) => verified);

const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
const hasConda = (folder) => ['micromamba', 'mamba', 'conda'].some((name) => existsSync(join(folder, name)));

/** Runs programs as someone with an empty data folder, and without what `npm run` put into the environment. */
function shell(cwd, path = folders) {
  const outer = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VK_)/.test(name));
  const env = { ...Object.fromEntries(outer), PATH: path.join(delimiter), PRIMBENCH_DATA_DIR: scratchFolder() };
  return execa({ cwd, env, extendEnv: false });
}

const repository = scratchFolder();
const clone = scratchFolder();
let firstRun;
let packed;

beforeAll(async () => {
  const files = await execa({ lines: true })`git ls-files --cached --others --exclude-standard`;
  for (const file of files.stdout.filter(existsSync)) cpSync(file, join(repository, file));
  await commitAll(repository);
  await execa`git clone --quiet ${repository} ${clone}`;
  firstRun = await shell(clone)`npm start --silent -- ${oneRow}`;
  [packed] = JSON.parse((await shell(clone)`npm pack --json`).stdout);
});

test('npm start in a fresh clone installs, builds, sets up and runs, with only the results on stdout', () => {
  expect(verifiedOf(firstRun)).toEqual([true]);
});

test('npm start sets up without conda too, and does not install or build again', async () => {
  const withoutConda = [join(process.execPath, '..'), ...folders].filter((folder) => !hasConda(folder));
  const run = await shell(clone, withoutConda)`npm start --silent -- ${oneRow}`;
  expect(verifiedOf(run)).toEqual([true]);
  expect(run.stderr).not.toMatch(/lavapipe|dependencies|Building/);
});

test('the tarball has the manifest, the schemas, the types and the template, and no tests', () => {
  const paths = packed.files.map(({ path }) => path);
  const wanted = ['oclif.manifest.json', 'schemas/result.schema.json', 'templates/plugin/kernel.wgsl'];
  expect(paths).toEqual(expect.arrayContaining([...wanted, 'dist/types/primitives/index.d.ts']));
  expect(paths.filter((path) => /^test\/|\.test\./.test(path))).toEqual([]);
});

test.each([
  ['the tarball', 'locally'],
  ['the tarball', 'globally'],
  ['git', 'locally'],
  ['git', 'globally'],
])('installed from %s %s, it sets up and runs built-in plugins, a file and a package', async (source, scope) => {
  const home = writeFiles(scratchFolder(), { 'package.json': {} });
  const sh = shell(home);
  const spec = source === 'git' ? `git+${pathToFileURL(repository)}` : join(clone, packed.filename);
  const global = ['--global', '--prefix', join(home, 'prefix'), ...(source === 'git' ? ['--install-links'] : [])];
  await sh`npm install ${scope === 'globally' ? global : []} ${spec}`;
  const primbench = join(home, scope === 'globally' ? 'prefix/bin' : 'node_modules/.bin', 'primbench');

  await sh`${primbench} setup`;
  expect(verifiedOf(await sh`${primbench} ${oneRow}`)).toEqual([true]);

  cpSync('examples/clear.bench.ts', join(home, 'my.bench.ts'));
  const file = await sh`${primbench} run my.bench.ts --quick --json`;
  expect(verifiedOf(file)).toEqual([true]);
  expect(file.stderr).not.toMatch(/(Deprecation|Experimental)Warning/);

  await sh`${primbench} init mine`;
  await sh`${process.execPath} ${join(clone, 'node_modules/typescript/bin/tsc')} --project mine`;
  await sh`${primbench} plugins install ./mine ${join(repository, 'examples/command')}`;
  expect(verifiedOf(await sh`${primbench} run --algo mine --quick --json`)).toEqual([true, true]);
  expect((await sh`${primbench} sizeof i128`).stdout).toBe('16');
});
