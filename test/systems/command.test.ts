// The command's main jobs, on Windows' Node under Wine.
import { execa } from 'execa';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { eventually, readJson, stepsOf } from '../run/support.js';
import { writeFiles, writePackage } from '../support/plugins.js';
import { bystander, install, localAppData, processesWith, temporary, workplace } from './windows-user.js';
import { windowsPath } from './wine.js';

const QUICK = ['--quick', '--size', '16KiB'];
const SHARE = { nothing: 0, read: 1, readAndWrite: 3, all: 7 };

// Its second step starts a program through a shell, which puts that out of Node's own reach, and then hangs once.
const STUCK = `
  import { spawn } from 'node:child_process';
  import { existsSync } from 'node:fs';
  import { matrix, u32 } from 'primbench';
  export default {
    name: 'stuck',
    register: (executor) => executor.queueEach(matrix({ step: [1, 2, 3] }), ({ step }) => ({
      meta: () => ({ algo: 'stuck', step }),
      async run(state) {
        if (step === 2 && !existsSync('started')) {
          spawn('node lingerer.cjs', { shell: true, stdio: 'ignore' });
          for (;;);
        }
        const output = state.buffer(64);
        state.addWrites(u32, 16);
        await state.run((stream) => stream.encoder.clearBuffer(output));
      },
    })),
  };`;
const LINGERER = "require('node:fs').writeFileSync('started', ''); setInterval(() => {}, 1000);";

// It starts programs until one gets one of these process ids, and leaves that one running.
const reusing = (ids) => `
  import { spawn } from 'node:child_process';
  import { once } from 'node:events';
  const start = () => spawn(${JSON.stringify(windowsPath(bystander))}, ['await', 'never'], { stdio: 'ignore', detached: true });
  export default {
    name: 'reusing',
    register: (executor) => executor.queue({
      meta: () => ({ algo: 'reusing' }),
      async run(state) {
        for (let child = start(); ![${ids}].includes(child.pid); child = start()) {
          child.kill();
          await once(child, 'exit');
        }
        const output = state.buffer(64);
        await state.run((stream) => stream.encoder.clearBuffer(output));
      },
    }),
  };`;

const SCRIPT = `
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const code = \`
    @group(0) @binding(0) var<storage, read_write> squares: array<u32>;
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) at: u32) { squares[at] = at * at; }\`;
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
  const entries = [{ binding: 0, resource: { buffer: device.createBuffer({ size: 256, usage: GPUBufferUsage.STORAGE }) } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await device.queue.onSubmittedWorkDone();`;

const edit = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
const rowsIn = (...path) => readJson(...path).specializations;

beforeAll(install, 900_000);

test('devices, list and a built-in row', async () => {
  const { cwd, primbench } = workplace();
  expect(await primbench('devices')).toContain('llvmpipe');
  expect(await primbench('list', '--algo', 'device_reduce')).toContain('i32');
  const args = ['run', '--algo', 'device_reduce', '-a', 'key_type=i32', ...QUICK, '--json', '--json-out', 'NUL'];
  const { specializations } = JSON.parse(await primbench(...args));
  expect(new Set(specializations.map(({ verified }) => verified))).toEqual(new Set([true]));
  expect(readdirSync(cwd)).toEqual([]);
});

test('a new plugin is run, compared, merged and reported', async () => {
  const { cwd, primbench } = workplace();
  await primbench('init', 'doubler');
  await primbench('run', '.\\doubler', ...QUICK, '--shaders', 'wgsl', '--json-out', 'out\\a.json');
  expect(rowsIn(cwd, 'out/a.json').map(({ verified }) => verified)).toEqual([true, true]);
  expect(readdirSync(join(cwd, 'wgsl'))).toHaveLength(2);
  await primbench('merge', 'out\\a.json', '--out', 'out\\b.json');
  expect(await primbench('compare', 'out\\a.json', 'out/b.json')).toContain('threads: 256');
  await primbench('report', 'out\\a.json', '--format', 'html', '--out', 'page.html');
  expect(readFileSync(join(cwd, 'page.html'), 'utf8')).toContain('threads: 256');
  expect(readdirSync(join(cwd, 'out'))).toEqual(['a.json', 'b.json']);
});

test('a shader is tuned, and run with what was found', async () => {
  const { cwd, primbench } = workplace();
  await primbench('init', 'smooth.wgsl');
  edit(join(cwd, 'smooth.wgsl'), '32:256:32', '32:64:32');
  await primbench('tune', 'smooth.wgsl', ...QUICK, '--budget', '600', '--out', 'tuned.json');
  await primbench('run', 'smooth.wgsl', ...QUICK, '--tuned', 'tuned.json');
  expect(readJson(cwd, 'tuned.json').groups).toMatchObject([{ search: { variants: [{ params: { threads: 32 } }] } }]);
  expect(rowsIn(cwd, 'results.json')).toMatchObject([{ meta: { algo: 'smooth' } }]);
});

test('plugins are installed with npm, linked and removed', async () => {
  // npm 10 takes no path with a # or a %.
  const { cwd, primbench } = workplace('日本 (1) & ');
  for (const name of ['copied', 'linked']) writePackage(join(cwd, name), name);
  await primbench('plugins', 'install', '.\\copied');
  await primbench('plugins', 'link', 'linked');
  expect(await primbench('plugins')).toMatch(/copied[^]*linked/);
  expect(await primbench('list', '--algo', 'copied', '--algo', 'linked')).toMatch(/copied[^]*linked/);
  for (const name of ['copied', 'linked']) await primbench('plugins', 'uninstall', name);
  expect(readdirSync(join(localAppData, 'primbench/plugins'))).toEqual([]);
  expect(existsSync(join(cwd, 'linked/index.js'))).toBe(true);
});

test('ab takes BASE from git, which gives it CRLF', async () => {
  const { cwd, primbench, attempt, git } = workplace();
  await primbench('init', 'doubler');
  await primbench('init', 'shaders\\smooth.wgsl');
  await git('init');
  await git('config', 'core.autocrlf', 'true');
  await git('add', '--all');
  await git('commit', '--message', 'Start');

  // Only a BASE that is really the commit's passes its check, or writes something else.
  edit(join(cwd, 'doubler/kernel.wgsl'), '2 * input', '3 * input');
  edit(join(cwd, 'shaders/smooth.wgsl'), 'sum += ', 'sum -= ');
  const plugin = await attempt('ab', 'doubler', '-a', 'threads=64', ...QUICK);
  expect([plugin.exitCode, plugin.stdout + plugin.stderr]).toEqual([
    1,
    expect.stringMatching(/Lost .*\nfailed +doubler/),
  ]);
  const shader = await attempt('ab', 'shaders\\smooth.wgsl', ...QUICK);
  expect([shader.exitCode, shader.stdout + shader.stderr]).toEqual([1, expect.stringMatching(/output.* differ/)]);
  const allowed = await primbench('ab', 'shaders\\smooth.wgsl', ...QUICK, '--allow-change', '--threshold', '1000');
  expect(allowed).toContain('smooth');
  expect(readdirSync(temporary).filter((name) => name.includes('primbench'))).toEqual([]);
});

test('Ctrl-C ends the whole tree of the worker, and --resume goes on', async () => {
  const { cwd, primbench, interrupt } = workplace();
  writeFiles(cwd, { 'stuck.mjs': STUCK, 'lingerer.cjs': LINGERER });
  const { exitCode, stderr } = await interrupt('started', 'run', 'stuck.mjs', ...QUICK);
  expect([exitCode, stderr]).toEqual([130, expect.stringContaining('--resume')]);
  await expect.poll(() => processesWith('lingerer.cjs'), { timeout: 20_000 }).toBe('');
  const [first] = rowsIn(cwd, 'results.json');
  await primbench('run', 'stuck.mjs', ...QUICK, '--resume');
  expect(stepsOf(rowsIn(cwd, 'results.json'))).toEqual([1, 2, 3]);
  expect(rowsIn(cwd, 'results.json')[0]).toEqual(first);
});

test('a command that is killed leaves nothing of its stuck worker', async () => {
  const { cwd, attempt } = workplace();
  writeFiles(cwd, { 'killed.mjs': STUCK, 'lingerer.cjs': LINGERER });
  const running = attempt('run', 'killed.mjs', ...QUICK);
  await eventually(() => existsSync(join(cwd, 'started'))).toBe(true);
  // The newest is the command itself. The older ones are Wine's starter and pipes.js.
  await execa`pkill --signal KILL --newest --full killed.mjs`;
  await expect.poll(() => processesWith('lingerer.cjs|worker.js'), { timeout: 20_000 }).toBe('');
  await running;
});

test('a run ends its own programs, and none whose ended parent had the same id', async () => {
  const { cwd, primbench, abandon } = workplace();
  try {
    const ids = [];
    while (ids.length < 20) ids.push(await abandon('the-end'));
    writeFiles(cwd, { 'reusing.mjs': reusing(ids) });
    await primbench('run', 'reusing.mjs', ...QUICK, '--timeout', '600');
    expect(await processesWith('await never')).toBe('');
    expect((await processesWith('await the-end')).split('\n')).toHaveLength(ids.length);
  } finally {
    writeFiles(cwd, { 'the-end': '' });
  }
});

test('ab --watch hears a save', async () => {
  const { cwd, primbench, interrupt } = workplace();
  await primbench('init', 'smooth.wgsl');
  cpSync(join(cwd, 'smooth.wgsl'), join(cwd, 'old/smooth.wgsl'));
  const watching = interrupt('enough', 'ab', 'smooth.wgsl', '--base', 'old\\smooth.wgsl', ...QUICK, '--watch');
  let said = '';
  for (const stream of [watching.stdout, watching.stderr]) stream.on('data', (bytes) => (said += bytes));
  try {
    await eventually(() => said).toMatch(/\d+ slower/);
    edit(join(cwd, 'smooth.wgsl'), 'sum += ', 'sum += no_such_name * ');
    await eventually(() => said).toMatch(/smooth.wgsl:\d+[^]*no_such_name/);
  } finally {
    writeFiles(cwd, { enough: '' });
    await watching;
  }
});

test('a run outlasts the programs that hold its files', async () => {
  const { cwd, primbench, attempt, hold } = workplace();
  await primbench('init', 'doubler');
  const args = ['run', 'doubler', ...QUICK, '--csv-out', 'rows.csv', '--trace', 'trace.json'];
  await primbench(...args, '-a', 'threads=32');
  writeFiles(cwd, { 'results.json.journal': '' });
  const releases = [
    await hold('results.json', SHARE.readAndWrite),
    await hold('results.json.journal', SHARE.readAndWrite),
    await hold('trace.json', SHARE.all),
    await hold('rows.csv', SHARE.read),
  ];
  const { exitCode, stderr } = await attempt(...args);
  await Promise.all(releases.map((release) => release()));

  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/rows.csv: another program has it[^]*rows-2.csv/)]);
  expect(readJson(cwd, 'results.json').context.complete).toBe(true);
  for (const file of ['results.json', 'trace.json', 'rows-2.csv'])
    expect(readFileSync(join(cwd, file), 'utf8')).toContain('threads: 256');
  expect(readdirSync(cwd).filter((name) => /\.\d+$|lock$/.test(name))).toEqual([]);
});

test('a second run leaves a locked file alone', async () => {
  const { cwd, attempt, interrupt } = workplace();
  writeFiles(cwd, { 'stuck.mjs': STUCK, 'lingerer.cjs': LINGERER });
  const first = interrupt('enough', 'run', 'stuck.mjs', ...QUICK);
  await eventually(() => existsSync(join(cwd, 'started'))).toBe(true);
  const { exitCode, stderr } = await attempt('run', 'stuck.mjs', '--json-out', 'RESULTS.JSON');
  writeFiles(cwd, { enough: '' });
  await first;
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('Another primbench is writing')]);
});

test("a script's work is captured twice over, and replayed", async () => {
  const { cwd, primbench } = workplace();
  writeFiles(cwd, { 'script.mjs': SCRIPT });
  for (let time = 0; time < 2; time++) await primbench('capture', 'script.mjs', '--out', 'my capture');
  await primbench('run', 'my capture', '--quick');
  expect(rowsIn(cwd, 'results.json')).toMatchObject([{ verified: true, commands: { dispatches: 1 } }]);
  expect(readdirSync(cwd)).toEqual(['my capture', 'results.json', 'script.mjs']);
});

test('Deno runs a shader, and leaves no profile or process', async () => {
  const { cwd, primbench } = workplace();
  await primbench('init', 'smooth.wgsl');
  await primbench('run', 'smooth.wgsl', ...QUICK, '--runtime', 'deno');
  expect(rowsIn(cwd, 'results.json')).toHaveLength(1);
  expect(readdirSync(temporary).filter((name) => name.includes('primbench'))).toEqual([]);
  expect(await processesWith('start.js')).toBe('');
});
