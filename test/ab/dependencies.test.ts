import { execa } from 'execa';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { differencesOf } from '../../src/host/ab/versions/dependencies.js';
import { versionsOf } from '../../src/host/ab/versions/index.js';
import { install } from '../../src/host/ab/versions/install.js';
import { sourcesAt } from '../../src/host/discovery/sources.js';
import { abJson, callsPlugin, changes, repository } from '../support/ab.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';

/** The plugin imports `kern`, which depends on `inner`. Nothing imports `lint`. */
const installed = ({ kern = '1.0.0', inner = '1.0.0' } = {}) => ({
  'node_modules/kern/package.json': { name: 'kern', version: kern, dependencies: { inner: '*' } },
  'node_modules/inner/package.json': { name: 'inner', version: inner },
});
const each = (versions, spell) =>
  Object.entries({ kern: '1.0.0', inner: '1.0.0', 'kern-lint': '1.0.0', ...versions }).map(([name, version]) =>
    spell(name, version),
  );
const LOCKS = {
  'package-lock.json': (versions) => ({
    packages: Object.fromEntries(each(versions, (name, version) => [`node_modules/${name}`, { version }])),
  }),
  'npm-shrinkwrap.json': (versions) => ({
    dependencies: Object.fromEntries(each(versions, (name, version) => [name, { version }])),
  }),
  'yarn.lock': (versions) => each(versions, (name, version) => `"${name}@*":\n  version "${version}"\n`).join('\n'),
  'pnpm-lock.yaml': (versions) =>
    `packages:\n\n${each(versions, (name, version) => `  ${name}@${version}: {}\n`).join('\n')}`,
  'bun.lock': (versions) =>
    each(versions, (name, version) => `    "${name}": ["${name}@${version}", "", {}],`).join('\n'),
};

function compare(before, after, name = 'kern') {
  const checkout = { copy: writeFiles(scratchFolder(), before), root: writeFiles(scratchFolder(), after) };
  const differences = differencesOf(checkout, [{ name, from: checkout.copy }]);
  const installer = { cache: scratchFolder(), signal: new AbortController().signal, note() {} };
  return {
    changed: differences.flatMap(({ changed }) => changed),
    install: () => install(checkout, differences[0], installer),
  };
}

test.each(Object.entries(LOCKS))('%s differs only in what the plugin imports, at any depth', (file, lock) => {
  const changed = (versions) =>
    compare({ [file]: lock({}) }, { [file]: lock(versions), ...installed(versions) }).changed;
  expect(changed({ kern: '2.0.0' })).toEqual(['kern']);
  expect(changed({ inner: '2.0.0' })).toEqual(['inner']);
  expect(changed({ 'kern-lint': '2.0.0' })).toEqual([]);
});

test('a version also differs by package.json, by a patch, or by what is installed', () => {
  const asks = (kern, more = {}) => ({ 'package.json': { dependencies: { kern }, ...more } });
  const [locked, second] = [{ 'package-lock.json': LOCKS['package-lock.json']({}) }, installed({ kern: '2.0.0' })];
  expect(compare(asks('1.0.0'), { ...asks('2.0.0'), ...second }).changed).toEqual(['kern']);
  expect(compare(asks('*'), { ...asks('*', { overrides: { inner: '1.0.0' } }), ...second }).changed).toEqual(['inner']);
  expect(compare(asks('*'), { ...asks('*', { version: '2.0.0' }), ...second }).changed).toEqual([]);
  expect(compare(locked, { ...locked, ...second }).changed).toEqual(['kern']);
  expect(compare(locked, { ...locked, ...installed(), 'patches/inner+1.0.0.patch': '+' }).changed).toEqual(['inner']);
  const saved = `\uFEFF${LOCKS['yarn.lock']({}).replaceAll('\n', '\r\n')}`;
  expect(compare({ 'yarn.lock': saved }, { 'yarn.lock': LOCKS['yarn.lock']({}), ...installed() }).changed).toEqual([]);

  const bumped = { 'package-lock.json': LOCKS['package-lock.json']({ inner: '2.0.0' }), ...installed() };
  expect(() => compare(locked, bumped)).toThrow('asks for inner 2.0.0, but 1.0.0 is installed');
  expect(() => compare(asks('^1.0.0'), { ...asks('^1.1.0'), ...installed() })).toThrow('asks for kern ^1.1.0');
});

test("a lock file's own manager installs it, and a failure names the package", async () => {
  const lock = LOCKS['pnpm-lock.yaml'];
  const bump = compare({ 'pnpm-lock.yaml': lock({}) }, { 'pnpm-lock.yaml': lock({ kern: '2.0.0' }), ...installed() });
  const bin = writeFiles(scratchFolder(), { pnpm: '#!/bin/sh\necho "No registry for $*" >&2; exit 1' });
  chmodSync(join(bin, 'pnpm'), 0o755);
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(bump.install()).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(
      /version of kern, which cannot be installed:\nNo registry for install --frozen-lockfile --ignore-scripts/,
    ),
  });
  const asks = (primbench) => ({ 'package.json': { dependencies: { primbench } } });
  await expect(compare(asks('1.0.0'), asks('2.0.0'), 'primbench').install()).rejects.toThrow('version of primbench');
});

test("BASE gets its own version, once, with only the imported packages' install scripts", async () => {
  const [outside, dataDir] = [scratchFolder(), scratchFolder()];
  const manifest = { name: 'kern', version: '1.0.0', scripts: { install: 'echo "module.exports = 1" > index.js' } };
  writeFiles(outside, { 'package/package.json': manifest });
  await execa({ cwd: outside })`tar czf kern.tgz package`;
  const project = (kern, version) => {
    const dependencies = { kern, absent: 'file:../absent.tgz' };
    const packages = {
      '': { dependencies },
      'node_modules/kern': { version, resolved: kern, hasInstallScript: true },
      'node_modules/absent': { version: '1.0.0', resolved: dependencies.absent },
    };
    return {
      'package.json': { dependencies, scripts: { postinstall: `touch ${outside}/ran` } },
      'package-lock.json': { lockfileVersion: 3, packages },
    };
  };
  const cwd = await repository(
    {
      ...project('file:../kern.tgz', '1.0.0'),
      'index.ts': callsPlugin('kern: () => () => COST,'),
      'cost.ts': "export { default as COST } from 'kern';",
      '.gitignore': 'node_modules',
    },
    join(outside, 'repository'),
  );
  writeFiles(cwd, {
    ...project('file:../kern-2.tgz', '2.0.0'),
    'node_modules/kern/package.json': { name: 'kern', version: '2.0.0' },
    'node_modules/kern/index.js': 'module.exports = 30;',
  });
  const env = { PRIMBENCH_DATA_DIR: dataDir, npm_config_offline: 'true', npm_config_cache: scratchFolder() };
  const first = await abJson(['index.ts'], { cwd, env });
  expect([changes(first), first.notes]).toEqual([
    ['calls/row: kern slower 2900'],
    ['BASE has its own version of kern.'],
  ]);
  expect([existsSync(join(outside, 'ran')), readdirSync(join(dataDir, 'dependencies')).length]).toEqual([false, 1]);
  expect(readFileSync(join(cwd, 'node_modules/kern/index.js'), 'utf8')).toContain('30');

  rmSync(join(outside, 'kern.tgz'));
  const installer = { cache: join(dataDir, 'dependencies'), note: vi.fn() };
  const again = await versionsOf({ sources: sourcesAt(join(cwd, 'index.ts')) }, scratchFolder(), installer);
  expect([again.notes, installer.note.mock.calls]).toEqual([first.notes, []]);
});
