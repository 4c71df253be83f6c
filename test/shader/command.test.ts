import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { primbench } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';
import { commitAll, newUser, writeFiles } from '../support/plugins.js';
import { npy, scale } from './support.js';

const example = (name) => resolve('examples/shaders', name);
const LINES = ['%SET% n = length(a)', '%FILL% a = "a.npy"'];

function userWith(start, code = scale(...LINES)) {
  const user = newUser({}, start);
  const fill = (value) => writeFileSync(join(user.cwd, 'a.npy'), npy('64,', new Float32Array(64).fill(value)));
  writeFiles(user.cwd, { 'k.wgsl': code });
  fill(1);
  return { ...user, fill };
}

test('the examples, and the shader that init writes, run with no warning', async () => {
  const user = newUser({}, inProcess);
  await user.ok('init', 'new/own.wgsl');
  expect((await user.run('init', 'new/own.wgsl')).stderr).toContain('exists already');
  const flags = ['--quick', '--size', '16KiB', '--set', 'dims.n=32', '--set', 'board=[32,32]', '--json'];
  const { stdout, stderr } = await user.run('run', 'new/own.wgsl', example('.'), ...flags);
  expect(stderr).not.toContain('Warning');
  expect(stderr).toContain('a, b, product: 1024 items; 32 × 32 threads in workgroups of 8 × 8');
  expect(new Set(JSON.parse(stdout).specializations.map(({ plugin }) => plugin)).size).toBe(13);
});

test('a mistake is bad input, and the way in which the file was saved is none', async () => {
  const user = userWith(scripted, scale(LINES[0], '%FILL% a = "b.npy"'));
  expect(await user.run('list', 'k.wgsl')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('k.wgsl:2: There is no file b.npy.'),
  });
  const fingerprint = async (code) => {
    writeFiles(user.cwd, { 'k.wgsl': code });
    return (await user.json('run', 'k.wgsl')).context.plugins[0].fingerprint;
  };
  const clean = await fingerprint(scale(...LINES));
  expect(await fingerprint(`\ufeff${scale(...LINES).replaceAll('\n', '\r\n')}`)).toBe(clean);
  user.fill(2);
  expect(await fingerprint(scale(...LINES))).not.toBe(clean);
});

test('tune rejects the workgroup size that changes the sums', async () => {
  const flags = ['--size', '4KiB', '-p', 'threads=[64,96]'];
  const output = await newUser({}, inProcess).ok('tune', example('reduce.wgsl'), ...flags);
  expect(output.match(/wrong: threads=\d+/g)).toEqual(['wrong: threads=96']);
});

test('a BASE from before the lines were added takes those of NEW, from git or from a file of another name', async () => {
  const user = userWith(inProcess, scale());
  await commitAll(user.cwd);
  writeFiles(user.cwd, { 'old.wgsl': scale(), 'k.wgsl': scale(...LINES).replace('2 *', '3 *') });
  for (const base of ['HEAD', 'old.wgsl']) {
    const { exitCode, stdout } = await user.run('ab', 'k.wgsl', '--base', base);
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/was 2 and is 3[^]*takes those of NEW/)]);
  }
});

test('a watch catches a wrong edit of the shader or its file, and outlives a slip in a line', async () => {
  const { cwd, fill } = userWith(primbench, scale('%SET% n = lenght(a)', LINES[1]));
  const [path, slipped] = [join(cwd, 'k.wgsl'), readFileSync(join(cwd, 'k.wgsl'))];
  writeFileSync(path, scale(...LINES));
  await commitAll(cwd);
  writeFileSync(path, slipped);
  const command = primbench(['ab', 'k.wgsl', '--watch'], { cwd, all: true });
  onTestFinished(() => void command.kill('SIGKILL'));
  let output = '';
  command.all.on('data', (chunk) => (output += chunk));
  async function after(save) {
    output = '';
    save();
    await expect.poll(() => output, { timeout: 60_000 }).toContain('Watching');
    return output;
  }
  expect(await after(() => {})).toContain('k.wgsl:1: There is no function lenght');
  expect(await after(() => writeFileSync(path, scale(...LINES).replace('2 *', '3 *')))).toContain('was 2 and is 3');
  expect(await after(() => fill(2))).toContain('was 2 and is 6');
});
