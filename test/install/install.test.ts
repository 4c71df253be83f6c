import { execa } from 'execa';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readJson } from '../run/support.js';
import { scratchFolder } from '../support/cli.js';
import { commitAll, writeFiles } from '../support/plugins.js';
import { launchChromium } from '../tools/chromium.js';

const oneRow = ['run', '--quick', '--json', '--filter', 'data_type: i32, probability: 0.50, subalgo: predicate$'];
const verifiedOf = ({ stdout }) => JSON.parse(stdout).specializations.map(({ verified }) => verified);

const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
const hasConda = (folder) => ['micromamba', 'mamba', 'conda'].some((name) => existsSync(join(folder, name)));

/** Runs programs as someone with an empty data folder, and without what `npm run` put into the environment. */
function shell(cwd, path = folders, data = scratchFolder()) {
  const outer = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|VK_)/.test(name));
  const env = { ...Object.fromEntries(outer), PATH: path.join(delimiter), PRIMBENCH_DATA_DIR: data };
  return execa({ cwd, env, extendEnv: false });
}

const repository = scratchFolder();
const clone = scratchFolder();
const tsc = join(clone, 'node_modules/typescript/bin/tsc');
/** The data folder of the first run, which has a driver. */
const firstData = scratchFolder();
let firstRun;
let packed;

beforeAll(async () => {
  const files = await execa({ lines: true })`git ls-files --cached --others --exclude-standard`;
  for (const file of files.stdout.filter(existsSync)) cpSync(file, join(repository, file));
  await commitAll(repository);
  await execa`git clone --quiet ${repository} ${clone}`;
  firstRun = await shell(clone, folders, firstData)`npm start --silent -- ${oneRow}`;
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
  cpSync('test/fixtures/app/library-types.ts', join(home, 'mine/library-types.ts'));
  await sh`${process.execPath} ${tsc} --project mine`;
  await sh`${primbench} plugins install ./mine ${join(repository, 'examples/command')}`;
  expect(verifiedOf(await sh`${primbench} run --algo mine --quick --json`)).toEqual([true, true]);
  expect((await sh`${primbench} sizeof i128`).stdout).toBe('16');
});

describe('the library, packed in the clone and installed in an app', () => {
  // The app's tools lie above it, so that its own node_modules has only what the library brings.
  const app = join(scratchFolder(), 'app');
  const sh = shell(app);

  beforeAll(async () => {
    const [{ filename }] = JSON.parse((await shell(clone)`npm pack ./primitives --json`).stdout);
    cpSync('test/fixtures/app', app, { recursive: true });
    await sh`npm install ${join(clone, filename)}`;
    symlinkSync(join(clone, 'node_modules'), join(app, '../node_modules'), 'junction');
  });

  test('is one small package, with its manual, and no native code or install script', () => {
    const installed = readJson(app, 'node_modules/.package-lock.json').packages;
    expect(Object.keys(installed)).toEqual(['node_modules/@primbench/primitives']);
    expect(Object.values(installed)[0]).not.toHaveProperty('hasInstallScript');

    const root = join(app, 'node_modules/@primbench/primitives');
    const files = readdirSync(root, { recursive: true }).filter((file) => statSync(join(root, file)).isFile());
    expect(files).toEqual(expect.arrayContaining(['README.md', 'LICENSE', join('docs', 'guide.md')]));
    expect(files.filter((file) => !/(\.js|\.d\.ts|\.json|\.md|LICENSES?)$/.test(file))).toEqual([]);
    expect(files.reduce((bytes, file) => bytes + statSync(join(root, file)).size, 0)).toBeLessThan(3e6);
  });

  test.each(['tsconfig.json', 'tsconfig.node.json'])('has types that pass under %s', async (config) => {
    const { stdout } = await sh({ reject: false })`${process.execPath} ${tsc} --project ${config}`;
    expect(stdout).toBe('');
  });

  test('sorts in Chromium, in a page that Vite has built', async () => {
    await sh`${process.execPath} ${join(clone, 'node_modules/vite/bin/vite.js')} build`;
    const browser = await launchChromium(['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader']);
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    // WebGPU needs a secure origin. The requests are answered from the files, so nothing listens there.
    await page.route('**', (route) =>
      route.fulfill({ path: join(app, 'dist', new URL(route.request().url()).pathname) }),
    );
    const logged = new Promise((resolve, reject) => {
      page.on('console', (message) => message.type() === 'log' && resolve(message.text()));
      page.on('pageerror', reject);
    });
    await page.goto('http://localhost/index.html');
    expect(await logged).toBe('-1 0 2.5 7');
  });

  test("is measured through the app's plugin, by run and by ab", async () => {
    const primbench = [process.execPath, join(clone, 'bin/run.js')];
    const measuring = shell(app, folders, firstData);
    expect(verifiedOf(await measuring`${primbench} run sort.bench.ts --quick --json`)).toEqual([true]);

    await commitAll(writeFiles(app, { '.gitignore': 'node_modules' }));
    const sorted = join(app, 'src/sorted.ts');
    writeFileSync(sorted, readFileSync(sorted, 'utf8').replace('{ workspace', '{ descending: false, workspace'));
    // Its exit code depends on the times.
    const { stdout } = await measuring({ reject: false })`${primbench} ab sort.bench.ts --quick --json`;
    expect(JSON.parse(stdout).rows).toMatchObject([{ id: 'app/', base: { verified: true }, new: { verified: true } }]);
  });
});
