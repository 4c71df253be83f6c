import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';

const STEPS = resolve('test/fixtures/runtimes/steps.bench.ts');

it.each([
  [['--runtime', 'safari'], 2, '--runtime takes one of node, chrome, firefox, deno, remote'],
  [['--listen', '127.0.0.2'], 2, '--listen is for --runtime remote'],
  [['--runtime-path', 'chrome'], 2, 'names the program of --runtime chrome'],
  [['--runtime', 'remote', '--listen', '8080'], 2, '--listen takes an address'],
  [['--runtime', 'remote', '--cert', STEPS], 2, '--cert and --key go together'],
  [['--runtime', 'remote', '--cert', STEPS, '--key', STEPS], 2, 'take a certificate and its key, in PEM'],
  [['--runtime', 'Firefox'], 3, 'Firefox was not found. Install'],
  [['--runtime', 'deno', '--runtime-path', './nowhere'], 3, '--runtime-path ./nowhere is not a program'],
])('answers %j with exit %d', async (args, exitCode, message) => {
  const result = await inProcess(['devices', ...args], { env: { PATH: scratchFolder() } });
  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
});

it('says what a program printed if it does not start, and leaves no profile', async () => {
  const [folder, temporary] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(folder, 'broken'), '#!/bin/sh\necho "libgtk-3.so.0: not found" >&2\nexit 127\n', { mode: 0o755 });
  const { exitCode, stderr } = await inProcess(['run', STEPS, '--runtime', 'firefox', '--runtime-path', './broken'], {
    cwd: folder,
    env: { TMPDIR: temporary },
  });
  expect([exitCode, readdirSync(temporary)]).toEqual([3, []]);
  expect(stderr).toMatch(/did not start as Firefox. It exited with code 127.\s+libgtk-3.so.0: not found/);
});

it('names a port that is taken', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const result = await inProcess(['devices', '--runtime', 'remote', '--listen', `127.0.0.1:${server.address().port}`]);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/Cannot listen: .*EADDRINUSE/) });
});

it("does not match runs of different runtimes, and takes a file without one for Node's", async () => {
  const cwd = scratchFolder();
  await scripted(['run', STEPS, '--json-out', 'node.json'], { cwd });
  const result = JSON.parse(readFileSync(join(cwd, 'node.json'), 'utf8'));
  const as = (name, runtime) => {
    result.context.general.runtime = runtime;
    writeFileSync(join(cwd, name), JSON.stringify(result));
    return name;
  };
  expect((await scripted(['compare', 'node.json', as('old.json', undefined)], { cwd })).exitCode).toBe(0);
  const other = await scripted(
    ['compare', 'node.json', as('phone.json', { name: 'remote', version: '26', browser: 'safari' })],
    { cwd },
  );
  expect(other).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/runtime is "node" in .* but "remote safari"/),
  });
  const resumed = await scripted(['run', STEPS, '--json-out', 'phone.json', '--resume'], { cwd });
  expect(resumed).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('runtime is "remote safari"') });
});
