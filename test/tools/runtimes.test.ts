import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { ALL_CASES } from '../../primitives/test/support/all-cases.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { endings, fixture, start, steps } from './runs.js';

vi.mock('../../dist/src/host/runtimes/node/find-adapter.js', async (original) => ({
  ...(await original()),
  tryAdapter: async () => ({ names: ['NVIDIA T4'], machine: { name: 'NVIDIA T4' } }),
}));

const has = (text) => expect.stringContaining(text);
const BRIEF = ['--quick', '--noise-timeout-secs', '0.01'];

const RUNTIMES = ['chrome', 'firefox', 'deno'];

const SHARED_PLUGINS = { device_scatter: 'device-gather', topk: 'device-topk' };
const pluginOf = (algo) => SHARED_PLUGINS[algo] ?? algo.replace(/_radix_sort_\w+/, '_sort').replaceAll('_', '-');

describe.each(RUNTIMES)('--runtime %s', (runtime) => {
  const on = ['--runtime', runtime, '--adapter', 'software'];

  it('verifies rows of the built-in plugins', async () => {
    const listed = JSON.parse((await primbench(['list', '--json'])).stdout);
    // Short of all cases, the runtimes share the algorithms out, but each saves the transform's shader.
    const algos = [...new Set(listed.map(({ meta }) => meta.algo))].filter(
      (algo, at) => ALL_CASES || algo === 'predicate_iterator' || RUNTIMES[at % RUNTIMES.length] === runtime,
    );
    const ids = algos.map((algo) => {
      const rows = listed.filter(({ meta }) => meta.algo === algo && !(meta.elements > 2 ** 16));
      // Each runtime takes another, since every row has kernels of its own to compile.
      return rows[Math.floor((RUNTIMES.indexOf(runtime) * rows.length) / RUNTIMES.length)].id;
    });
    const exact = (id) => id.replace(/[^\w\s]/g, '\\$&');
    const run = start(['run', ...on, ...BRIEF, '--shaders', 'wgsl', '--filter', `^(${ids.map(exact).join('|')})$`]);
    expect((await run.command).exitCode).toBe(0);
    const { context, specializations } = run.result();
    expect(
      specializations
        .filter(({ verified, timer }) => verified && timer === 'timestamp')
        .map(({ id }) => id)
        .sort(),
    ).toEqual(ids.sort());
    const kernels = specializations.flatMap((row) => row.kernels);
    expect([kernels.length >= ids.length, kernels.every(({ compile_ns }) => compile_ns > 0)]).toEqual([true, true]);
    expect(readFileSync(join(run.cwd, 'wgsl', 'transform.wgsl'), 'utf8')).toContain('@compute');
    expect(context.general).toMatchObject({
      runtime: { name: runtime, version: expect.stringMatching(/^\d/) },
      gpu: { is_software: true },
    });
    const builtIn = readdirSync('plugins').filter((name) => existsSync(join('plugins', name, 'index.ts')));
    const used = context.plugins.map(({ name }) => name);
    expect(used).toEqual(builtIn.filter((name) => ALL_CASES || algos.map(pluginOf).includes(name)));
    expect([run.processes(), run.files()]).toEqual([[], []]);
  });

  it('lets each fault of a lone .ts file cost one row, and names the plugins that need Node', async () => {
    const faults = [
      '11slip',
      '12destroy',
      '13invalid',
      '14wgsl',
      '15reject',
      '16unawaited',
      '17print',
      '18loop',
      '19wrong',
      '20late',
    ];
    const needy = ['needs-node.bench.js', 'lazy-node.bench.js'].map(fixture);
    const run = start(['run', ...needy, ...steps(10, ...faults, 21), ...on, '--timeout', '8']);
    const { exitCode, stderr } = await run.command;
    expect(endings(run.result())).toEqual({
      'lazy/': has('It imports "node:os"'),
      10: true,
      '11slip': has(`${fixture('steps.bench.ts')}:8:`),
      '12destroy': has('The device was lost'),
      '13invalid': has('WebGPU error'),
      '14wgsl': has('let x = missing;'),
      '15reject': has('nobody waited'),
      '16unawaited': has('output is 1, expected 2'),
      '17print': true,
      '18loop': has('It took more than 8 s'),
      '19wrong': has('output at index 64 is 5'),
      '20late': has('after the timed call had returned'),
      21: true,
    });
    expect(run.result().context.failed_plugins).toEqual([
      { name: 'needs-node', reason: expect.stringMatching(/"node:os".*needs-node.bench.js:2\)$/) },
    ]);
    expect([exitCode, stderr]).toEqual([1, has('hello from the row {"n":"1n"} \\u001b[2J')]);
    expect([run.processes(), run.files()]).toEqual([[], []]);
  });

  it('loses one row to a crash, leaves nothing behind when it is killed, and resumes', async () => {
    const run = start(['run', ...steps(1, '2stuck', 3, '4slow', 5), ...on]);
    await run.says(/stuck/);
    // The processes of pages, where there are any: the browser itself lives on.
    const victims = run.processes().filter(({ line }) => /--type=renderer|\btab\W*$|^\S*deno\0/.test(line));
    expect(victims).not.toEqual([]);
    for (const { pid } of victims) process.kill(pid, 'SIGKILL');
    await run.says(/slowly/);
    run.command.kill('SIGKILL');
    await expect.poll(() => [run.processes(), run.files()]).toEqual([[], []]);

    const again = start(['run', ...steps(1, 3, '4slow', 5), ...on, '--resume'], { cwd: run.cwd });
    expect(await run.command).toMatchObject({
      stdout: expect.stringMatching(/FAILED.*2stuck\s+(The page crashed|Deno was ended by SIGKILL)/),
    });
    expect(await again.command).toMatchObject({ exitCode: 0, stderr: has('Resuming after 2 of 4 rows') });
    expect(endings(again.result())).toEqual({ 1: true, 3: true, '4slow': true, 5: true });
  });

  it('lists its adapter as software, whatever it calls it', async () => {
    const [machine] = JSON.parse((await primbench(['devices', '--runtime', runtime, '--json'])).stdout);
    expect(machine).toMatchObject({
      is_software: /swiftshader|llvmpipe/i.test(machine.name),
      timer: 'timestamp',
      runtime: { name: runtime },
    });
  });
});

it('fails the row whose leftover code throws, and never the row in flight', async () => {
  const run = start(['run', fixture('late.bench.js'), '--runtime', 'chrome', '--adapter', 'software', ...BRIEF]);
  const { exitCode, stderr } = await run.command;
  const { failed, specializations } = run.result();
  const reason = expect.stringMatching(/after it had ended.*left over.*late\.bench\.js:7/);
  expect(failed.map(({ meta, reason }) => [meta.step, reason])).toEqual([
    ['0 timer guilty', reason],
    ['1 promise guilty', reason],
  ]);
  expect([exitCode, specializations.length, stderr]).toEqual([1, 4, has('the code of an earlier row threw')]);
});

it('bundles an installed package with its dependencies', async () => {
  const [cwd, env] = [scratchFolder(), { PRIMBENCH_DATA_DIR: scratchFolder() }];
  cpSync('examples/reduce', join(cwd, 'reduce'), { recursive: true });
  const dependency = join(cwd, 'reduce/node_modules/greeting');
  mkdirSync(dependency, { recursive: true });
  writeFileSync(
    join(dependency, 'index.js'),
    "if (typeof process === 'object') require('fs'); else console.log('hello from a page');",
  );
  const { primbench: main } = JSON.parse(readFileSync(join(cwd, 'reduce/package.json'), 'utf8'));
  const entry = join(cwd, 'reduce', main);
  writeFileSync(entry, `import 'greeting';\n${readFileSync(entry, 'utf8')}`);
  await primbench(['plugins', 'link', 'reduce'], { cwd, env });

  const flags = [
    '--runtime',
    'chrome',
    '--adapter',
    'software',
    '--algo',
    'reduce',
    '-a',
    'type=u32',
    '--size',
    '16KiB',
  ];
  const run = start(['run', ...flags, '--quick'], { cwd, env });
  expect(await run.command).toMatchObject({ exitCode: 0, stderr: has('hello from a page') });
  expect(new Set(Object.values(endings(run.result())))).toEqual(new Set([true]));
});

it('tunes in a browser', async () => {
  const tuned = await start([
    'tune',
    resolve('examples/tunable.bench.ts'),
    '--runtime',
    'chrome',
    '--size',
    '16KiB',
    '--budget',
    '15',
    '--json',
  ]).command;
  const { search } = JSON.parse(tuned.stdout).groups[0];
  expect(search.settings.runtime).toBe('chrome');
  expect(search.variants.filter(({ speedup }) => speedup).length).toBeGreaterThan(1);
});

it('does not take a software adapter unasked on a machine that has a GPU', async () => {
  const { LocalRuntime } = await import('../../dist/src/host/runtimes/web/local.js');
  const path = join(scratchFolder(), 'chromium');
  writeFileSync(path, '#!/bin/sh\nexec chromium "$@" --use-webgpu-adapter=swiftshader\n', { mode: 0o755 });
  const runtime = new LocalRuntime('chrome', path, scratchFolder());
  try {
    await expect(runtime.start()).rejects.toMatchObject({
      exitCode: 3,
      message: expect.stringMatching(/SwiftShader.*though this machine has the NVIDIA T4[^]*--adapter software/),
    });
    expect((await runtime.start('software')).machine.isSoftware).toBe(true);
  } finally {
    await runtime.close();
  }
});

it('starts Chrome under a TMPDIR that is too long for its socket', async () => {
  const TMPDIR = join(scratchFolder(), 'long'.repeat(25));
  mkdirSync(TMPDIR);
  const { stdout, stderr } = await primbench(['devices', '--runtime', 'chrome'], { env: { TMPDIR } });
  expect(stdout, stderr).toMatch(/Runtime +chrome/);
});
