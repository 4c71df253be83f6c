import { execa } from 'execa';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { maskOutput, maskSource, maskUrls } from '../../src/base/mask-secrets.js';
import { reasonOf } from '../../src/base/reason.js';
import { installedPlugins } from '../../src/host/discovery/installed.js';
import { chrome } from '../../src/host/runtimes/web/programs/chrome.js';
import { deno } from '../../src/host/runtimes/web/programs/deno.js';
import { firefox } from '../../src/host/runtimes/web/programs/firefox.js';
import { executable, scratchFolder } from '../support/cli.js';
import { commitAll, newUser, writeFiles } from '../support/plugins.js';

// Made up anew, so that no other process has it on its command line.
const SECRET = `madeup${process.pid}word`;
const modeOf = (path) => statSync(path).mode & 0o777;

test.each([
  ['https://me:pw@host/a.tgz', 'https://***@host/a.tgz'],
  ['git+https://token@host/a.git#v1', 'git+https://***@host/a.git#v1'],
  ['git+https://token:x-oauth-basic@host/a.git', 'git+https://***@host/a.git'],
  ['HTTP://me:p@s s@host:80/@scope/a.tgz', 'HTTP://***@host:80/@scope/a.tgz'],
  ['https://me:a/b#c@host/a.tgz', 'https://***@host/a.tgz'],
  ['@scope/a@https://me:pw@host/a.tgz', '@scope/a@https://***@host/a.tgz'],
  ['https://token@host?to=a@b&t=1&bare#v1', 'https://***@host?to=***&t=***&***#v1'],
  ['git+ssh://me:pw@host/a.git', 'git+ssh://***@host/a.git'],
  ['me:pw@host/a.tgz', '***@host/a.tgz'],
  ...['git+ssh://git@host:me/a.git', 'git@host:me/a.git', 'http://[::1]:80/@a/b.tgz', 'http://host:80/@a/b.tgz'].map(
    (same) => [same, same],
  ),
  ...['@a/b@^1', 'a@npm:b@1', 'npm:b@1', '/a:b@c/d?e', 'C:\\a@b', 'git+file:///a@b/c'].map((same) => [same, same]),
])('%s shows as %s', (source, shown) => expect(maskSource(source)).toBe(shown));

test("a message, a row's reason and another program's output lose their secrets", () => {
  expect(maskUrls("Not 'http://a:b@c/d?n=1&api_key=2', nor /tmp/https:/a:b@c.")).toBe(
    "Not 'http://***@c/d?n=1&api_key=***', nor /tmp/https:/***@c.",
  );
  expect(reasonOf(new Error('No https://a:b@c/d'), false)).toBe('No https://***@c/d');
  expect(maskOutput('p@ssword failed at http://c/?t=1', ['http://me:p%40ssword@c'])).toBe(
    '*** failed at http://c/?t=***',
  );
});

test.each([chrome, firefox, deno])('$title gets its link privately', (program) => {
  const { args, files, piped } = program.start(`http://127.0.0.1:1/${SECRET}/`, '/profile', {
    enabled: [],
    disabled: [],
  });
  expect(args.join()).not.toContain(SECRET);
  expect(JSON.stringify([files, piped])).toContain(SECRET);
});

const PACKAGE = {
  'package.json': { name: '@acme/guarded', version: '1.0.0', type: 'module', primbench: './index.js' },
  'index.js': `export default { name: 'guarded', register(executor) {
    executor.option('data', '', 'A URL.');
    executor.queue({ meta: () => ({ algo: 'guarded' }), run() {} });
  } };`,
};

function commandLines() {
  const pids = existsSync('/proc') ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return [];
    }
  });
}

/** Serves a package as a tarball and as a repository, to whoever has the secret. */
async function guardedServer() {
  const folder = writeFiles(scratchFolder(), PACKAGE);
  await commitAll(folder);
  await execa({ cwd: folder })`git update-server-info`;
  await execa({ cwd: folder })`git archive --prefix=package/ --output=a.tgz HEAD`;
  const exposed = [];
  const server = createServer(({ url, headers }, response) => {
    exposed.push(...commandLines().filter((line) => line.includes(SECRET)));
    const [path, query] = url.split('?');
    const login = atob(headers.authorization?.split(' ')[1] ?? '');
    if (![`me:${SECRET}`, `me:${SECRET}@'`, `${SECRET}:`].includes(login) && query !== `t=${SECRET}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="a"' }).end();
    }
    const file = join(folder, path.replace('/a.git', '.git'));
    response.writeHead(existsSync(file) ? 200 : 404).end(existsSync(file) ? readFileSync(file) : '');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, exposed };
}

const filesWithSecret = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path, 'utf8').includes(SECRET));

test.each([
  `http://me:${SECRET}@HOST/a.tgz`,
  `git+http://me:${SECRET}%40'@HOST/a.git`,
  `git+http://${SECRET}@HOST/a.git#HEAD`,
])("a secret is on no child process's command line, and only in the private list: %#", async (pattern) => {
  const { host, exposed } = await guardedServer();
  const cache = scratchFolder();
  const { run, dataDir } = newUser({ npm_config_cache: cache });
  const { stdout, stderr } = await run('plugins', 'install', pattern.replace('HOST', host));
  expect(stderr).toMatch(/^Installing (git\+)?http:\/\/\*{3}@127\S+$/);
  expect(stdout).toBe('Installed @acme/guarded 1.0.0.');
  expect(installedPlugins(dataDir)[0].root).toMatch(/node_modules.@acme.guarded$/);
  expect(exposed.filter((line) => !line.includes(executable))).toEqual([]);
  const list = join(dataDir, 'package.json');
  expect([...filesWithSecret(dataDir), ...filesWithSecret(cache)]).toEqual([list]);
  expect([modeOf(list), modeOf(join(dataDir, 'plugins'))]).toEqual([0o600, 0o700]);
});

test('a list that all can read becomes private, updates, and no command prints its secret', async () => {
  const { host } = await guardedServer();
  const user = newUser({ npm_config_cache: scratchFolder() });
  const root = writeFiles(join(user.dataDir, 'plugins/plugin-a/node_modules/@acme/guarded'), PACKAGE);
  const [list, url] = [join(user.dataDir, 'package.json'), `http://${host}/a.tgz?t=${SECRET}`];
  writeFileSync(list, JSON.stringify({ oclif: { plugins: [{ name: '@acme/guarded', type: 'user', root, url }] } }));
  chmodSync(list, 0o644);
  expect(await user.json('plugins')).toMatchObject([{ source: `http://${host}/a.tgz?t=***` }]);
  expect(modeOf(list)).toBe(0o600);
  expect(await user.ok('plugins', 'update', `http://${host}/a.tgz?t=***`)).toBe('Updated to @acme/guarded 1.0.0.');
  expect(installedPlugins(user.dataDir)).toMatchObject([{ url }]);

  const wrong = `http://wrong${SECRET}@${host}/a.tgz?t=wrong${SECRET}`;
  const { stderr } = await user.run('plugins', 'install', wrong);
  expect(stderr).toContain(`http://***@${host}/a.tgz?t=*** was not installed.`);
  expect(stderr).not.toContain(SECRET);
  const { context } = await user.json('run', '--dry', '--algo', 'guarded', '--set', `data=http://me:${SECRET}@${host}`);
  expect(context.plugins[0].options).toEqual({ data: `http://***@${host}` });
});

test('linking the installed copy of a plugin does not delete it', async () => {
  const { ok, dataDir } = newUser();
  const root = writeFiles(join(dataDir, 'plugins/plugin-a/node_modules/@acme/guarded'), PACKAGE);
  writeFiles(dataDir, { 'package.json': { oclif: { plugins: [{ name: '@acme/guarded', type: 'user', root }] } } });
  await ok('plugins', 'link', root);
  expect(readdirSync(root)).toEqual(['index.js', 'package.json']);
});
