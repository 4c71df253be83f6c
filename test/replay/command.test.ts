import { decode } from 'fast-png';
import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { primbench } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';
import { commitAll, newUser } from '../support/plugins.js';
import { scene, steady } from './builder.js';

function userWith(start = inProcess, build = scene) {
  const user = newUser({}, start);
  build(join(user.cwd, 'scene')).write();
  const edit = (file, ...change) => {
    const path = join(user.cwd, 'scene/shaders', file);
    writeFileSync(path, readFileSync(path, 'utf8').replace(...change));
  };
  return { ...user, edit };
}

test('list and validate take a capture, and one that is damaged is bad input to every command', async () => {
  const user = userWith();
  user.edit('add.wgsl', '8u', '16u');
  expect(await user.ok('list', 'scene', '-a', 'kernel=[add,double]')).toBe('scene/kernel: add\nscene/kernel: double');
  expect(await user.ok('validate', 'scene')).toBe(
    'scene is a valid capture of scene: 1 frame and 3 shaders.\nshaders/add.wgsl is edited.',
  );
  writeFileSync(join(user.cwd, 'scene/capture.json'), '{"format": "prim');
  for (const command of ['run', 'ab', 'tune', 'list', 'validate']) {
    const { exitCode, stderr } = await user.run(command, 'scene');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('scene/capture.json is truncated')]);
  }
});

test('git is not run in a capture, whose own repository could name a program', async () => {
  const { cwd } = userWith();
  const [folder, mark] = [join(cwd, 'scene'), join(cwd, 'mark')];
  await commitAll(folder);
  appendFileSync(join(folder, '.git/config'), `[core]\nfsmonitor = "touch '${mark}'"\n`);
  for (const from of [cwd, folder, join(folder, 'shaders')]) {
    const { stdout } = await scripted(['run', folder, '--json'], { cwd: from });
    expect(JSON.parse(stdout).context.general).not.toHaveProperty('commit_hash');
  }
  expect(existsSync(mark)).toBe(false);
});

test('less needless work keeps the output, and another colour is lost with three pictures, whichever kernel is timed', async () => {
  const user = userWith();
  user.edit('paint.wgsl', 'round < rounds', 'round < 0');
  const { rows } = JSON.parse((await user.run('ab', 'scene', '--quick', '--json')).stdout);
  expect(rows).toMatchObject([{ outputs: { state: 'same', same: ['canvas', 'counts'] } }]);

  user.edit('paint.wgsl', '0.2,', '0.8,');
  const { exitCode, stdout } = await user.run('ab', 'scene', '-a', 'kernel=add');
  const pictures = stdout.match(/\S+-(base|new|difference)\.png/g).map((path) => decode(readFileSync(path)).data);
  expect([exitCode, pictures.length]).toEqual([1, 3]);
  expect(pictures.slice(0, 2).map((pixels) => [...pixels.slice(0, 4)])).toEqual([
    [7, 51, 102, 255],
    [7, 204, 102, 255],
  ]);
});

test('ab says so if BASE does not write what the program wrote', async () => {
  const user = newUser({}, inProcess);
  const builder = scene(join(user.cwd, 'scene'));
  builder.steps.splice(2, 1);
  builder.write();
  const { stdout, stderr } = await user.run('ab', 'scene', '--quick');
  expect(stderr).toContain('Warning: BASE of scene/ is unverified: counts differs');
  expect(stdout).toContain('No shader of scene is edited.');
});

test('two captures pair whatever their names, and a revision is no BASE', async () => {
  const user = userWith();
  scene(join(user.cwd, 'before'), { name: 'other' }).write();
  user.edit('double.wgsl', '*= 2', '*= 3');
  expect(await user.run('ab', 'scene', '--base', 'before')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('changed'),
  });
  scene(join(user.cwd, 'again')).write();
  expect((await user.run('list', 'scene', 'again')).stderr).toContain('are both captures of scene');
  expect(await user.run('ab', 'scene', '--base', 'HEAD')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('there is no such capture'),
  });
});

test('tune takes an added range, and rejects the value that changes the output', async () => {
  const user = userWith();
  user.edit('add.wgsl', /^/, '// %RANGE% WIDTH width 4:16:4\n');
  const output = await user.ok('tune', 'scene', '-a', 'kernel=add', '-p', 'width=[4,16]');
  expect(output.match(/wrong: width=\d+/g)).toEqual(['wrong: width=4']);
});

test('tune does not race the default against itself, in a capture or a bare shader', async () => {
  const user = userWith(inProcess, steady);
  user.edit('square.wgsl', /^/, '// %RANGE% WIDTH width 4:16:4\n');
  cpSync(join(user.cwd, 'scene/shaders/square.wgsl'), join(user.cwd, 'bare.wgsl'));
  const allowed = async (...args) => /4 points, (\d) allowed/.exec(await user.ok('tune', '--dry', ...args))[1];
  expect([await allowed('scene'), await allowed('bare.wgsl')]).toEqual(['3', '3']);
  expect(await allowed('bare.wgsl', '--set', 'WIDTH=5')).toBe('4');
  expect(await allowed('scene', '--baseline', 'width=4')).toBe('4');
});

test('work that is left undone shows, although the frame before had left the same output', async () => {
  const user = userWith(inProcess, steady);
  user.edit('square.wgsl', /^/, '// %RANGE% WIDTH width 4:16:12\n');
  expect((await user.json('run', 'scene', '--quick')).specializations[0].verified).toBe(true);
  expect((await user.ok('tune', 'scene')).match(/wrong: width=\d+/g)).toEqual(['wrong: width=4']);
  user.edit('square.wgsl', '8u', '4u');
  expect((await user.run('ab', 'scene')).stdout).toMatch(/changed .* out differs in 4 of 8 items/);
  expect((await user.json('run', 'scene', '--quick')).specializations[0].unverified_reason).toMatch(/out differs in 4/);
});

test('a watch outlives a slip in a shader, and catches a wrong edit', async () => {
  const { cwd, edit } = userWith(primbench);
  edit('double.wgsl', '*= 2', '*= two');
  const command = primbench(['ab', 'scene', '--watch'], { cwd, all: true });
  onTestFinished(() => void command.kill('SIGKILL'));
  let output = '';
  command.all.on('data', (chunk) => (output += chunk));
  await expect.poll(() => output, { timeout: 120_000 }).toMatch(/double.wgsl:2:\d+: [^]*Watching/);
  edit('double.wgsl', 'two', '3');
  await expect.poll(() => output, { timeout: 120_000 }).toMatch(/changed +scene/);
});

test('a capture of version 1 still replays', async () => {
  const user = newUser({}, inProcess);
  cpSync('test/fixtures/captures/version-1', join(user.cwd, 'old'), { recursive: true });
  const { specializations } = await user.json('run', 'old', '--quick');
  expect(specializations).toMatchObject([{ id: 'scene/', verified: true, commands: { dispatches: 3, draws: 1 } }]);
});
