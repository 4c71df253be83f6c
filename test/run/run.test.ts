import { execa } from 'execa';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { lineProblem, resultProblem } from '../../src/results/validate.js';
import { executable, primbench, scratchFolder } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';
import { actOutSteps, fixture, readJson, steps, stepsOf } from './support.js';

// No driver can load, so a command that touched the GPU would exit 3.
const noDriver = { env: { VK_DRIVER_FILES: '/nonexistent.json' } };

describe('run', () => {
  it('prints plain lines, and saves a valid result and nothing else', async () => {
    const cwd = scratchFolder();
    const { exitCode, stdout, stderr } = await primbench([...steps(1, 2), '--set', 'flavour=mint', '--seed', '7'], {
      cwd,
    });
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^ *[\d.]+ [nµm]?s .*B\/s .*% +steps\/step: 2$/m);
    expect(stderr).not.toMatch(/without a reset|no effect/);
    expect(readdirSync(cwd)).toEqual(['results.json']);

    const result = readJson(cwd, 'results.json');
    expect(resultProblem(result)).toBeUndefined();
    expect(stdout.includes("a CPU's")).toBe(result.context.general.gpu.is_software);
    expect(result.context.general.runtime).toEqual({ name: 'node', version: process.versions.node });
    expect(result.context.general.gpu.copy_bytes_per_second).toBeGreaterThan(0);
    expect(result.context).toMatchObject({
      complete: true,
      plugins: [{ name: 'steps', settings: { size: 4096, seed: 7 }, options: { flavour: 'mint' } }],
    });
    expect(result.specializations).toMatchObject([0, 1].map((index) => ({ index, verified: true, items: 1024 })));
  });

  it("keeps a plugin's prints off stdout, and writes no file under --json", async () => {
    const cwd = scratchFolder();
    const { stdout, stderr } = await primbench([...steps('1print'), '--json', '--size', '[2,1 kib]'], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({
      specializations: [{ name: 'size: 1024, step: 1print', items: 256 }],
      skipped: [{ name: 'size: 2, step: 1print', reason: expect.stringContaining('below one item') }],
    });
    for (const line of ['hello from the module', 'hello from the row', 'and raw']) expect(stderr).toContain(line);
    expect(readdirSync(cwd)).toEqual([]);
  });

  it('warns of a check without a reset, and of retries that nothing can trigger', async () => {
    const warned = await inProcess([...steps(1, '2noreset'), '--retry-throttled', '5', '--json']);
    const { settings, general } = JSON.parse(warned.stdout).context;
    expect([warned.exitCode, settings.retry_throttled_secs]).toEqual([0, 5]);
    expect(warned.stderr).toContain('The plugin steps has a check without a reset');
    expect(warned.stderr.includes('--retry-throttled has no effect')).toBe(general.monitoring?.name !== 'nvidia-smi');
  });

  it('streams one shard as NDJSON', async () => {
    const { stdout } = await scripted([...steps(1, 2, 3, '4greedy'), '--ndjson', '--shard', '2/2'], {
      script: actOutSteps,
    });
    const lines = stdout.split('\n').map((line) => JSON.parse(line));
    expect(lines.map(lineProblem).filter(Boolean)).toEqual([]);
    expect(lines).toMatchObject([
      { kind: 'context', shard: { index: 2, count: 2 } },
      { kind: 'row', index: 1, id: 'steps/step: 2' },
      { kind: 'skipped', id: 'steps/step: 4greedy' },
      { kind: 'summary', complete: true },
    ]);
  });

  it('under --dry runs no benchmark, and writes zeros only where it is told to', async () => {
    const cwd = scratchFolder();
    const { exitCode, stdout } = await scripted([...steps('1abort'), '--dry', '--csv-out', '-'], {
      cwd,
      script: actOutSteps,
    });
    expect(exitCode).toBe(0);
    expect(stdout.split('\n')[1]).toMatch(/^0,"step: 1abort",0,0,0,0,0,/);
    expect(readdirSync(cwd)).toEqual([]);
  });

  it('goes on past a plugin that fails, and past one whose ids differ in the worker', async () => {
    const cwd = scratchFolder();
    const queuing = (meta) =>
      `export default { name: '${meta.length}', register: (e) => e.queue({ meta: () => (${meta}), run() {} }) };`;
    writeFileSync(join(cwd, 'nan.mjs'), queuing(`{ algo: 'a', ratio: NaN }`));
    writeFileSync(join(cwd, 'pid.mjs'), queuing(`{ algo: 'b', pid: process.pid }`));
    const { exitCode, stdout, stderr } = await inProcess([...steps(1), 'nan.mjs', 'pid.mjs', '--json'], { cwd });
    expect(exitCode).toBe(1);
    expect(stderr).toContain('The meta key "ratio" is NaN');
    const { context, specializations, failed } = JSON.parse(stdout);
    expect([context.failed_plugins.length, stepsOf(specializations)]).toEqual([1, ['1']]);
    expect(failed[0].reason).toContain('two processes');
  });

  it.runIf(process.platform === 'linux')('on a terminal shows progress in colour, within 80 columns', async () => {
    const args = [
      process.execPath,
      executable,
      ...steps(1, `2${'long, '.repeat(9)}`.replaceAll(',', ';')),
      '--min-secs',
      '0.5',
    ];
    const command = `stty cols 80 rows 24; ${args.map((arg) => `'${arg}'`).join(' ')}`;
    const show = async (env) =>
      (await execa('script', ['-qec', command, '/dev/null'], { cwd: scratchFolder(), env, stdin: 'ignore' })).stdout;
    const screen = await show({ TERM: 'xterm', NO_COLOR: '' });
    expect(screen).toContain('\u001b[32m');
    expect(screen).toMatch(/1\/2, .* left {2}batch \d+/);
    const lines = stripVTControlCharacters(screen).split(/[\r\n]/);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(await show({ TERM: 'xterm', NO_COLOR: '1' })).not.toContain('\u001b');
  });
});

describe('bad usage exits 2 with the cause and the fix, before any GPU work', () => {
  it.each([
    [['--filter', 'nothing'], /No specialization matches.*primbench list/],
    [['--exclude', '[a'], /--exclude.*no valid regular expression.*backslash/],
    [['--filter', 'step:', '1,', 'x'], /needs quotes: --filter 'step: 1, x'/],
    [['--hot', 'true'], /--hot takes no value/],
    [['--size', '12 parsecs'], /--size takes.*128MiB/],
    [['-a', 'stop=1'], /no benchmark has the axis "stop". The axes are step/],
    [['--size', '[1:1e7]'], /limit is 1,000,000/],
    [['--size', '[1:60000]'], /limit of 100,000 specializations/],
    [['--min-secs', '-1'], /--min-secs takes a number of 0 or more, not "-1"/],
    [['--retry-throttled', '5s'], /--retry-throttled takes a number of 0 or more, not "5s"/],
    [['--no-verfy'], /--no-verfy. Did you mean --no-verify\?/],
    [['--sise=4'], /Did you mean --size\?/],
    [['--out', 'x.json'], /Did you mean --json-out\?/],
    [['--nothing-like-it'], /--nothing-like-it\n/],
    [['--timeout', 'NaN'], /--timeout takes a number above 0/],
    [['--seed', ''], /--seed takes a whole number from 0 to 4294967295, not ""/],
    [['--min-secs', '3', '--noise-timeout-secs', '2'], /--min-secs \(3\) must be at most --noise-timeout-secs/],
    [['--sync', '--stream', 'packed'], /--sync contradicts --stream packed/],
    [['--shard', '3/2'], /--shard takes K\/N/],
    [['--json', '--ndjson'], /--json and --ndjson both write to stdout/],
    [['--json', '--resume'], /--resume needs a result file/],
    [['--json-out', '.'], /--json-out \.: it is a folder/],
    [['--csv-out', `${executable}/x.csv`], /--csv-out.*a file, not a folder/],
  ])('%j', async (flags, message) => {
    const { exitCode, stdout, stderr } = await inProcess(['run', fixture('steps.mjs'), ...flags], noDriver);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([exitCode, stdout]).toEqual([2, '']);
  });
});

describe('list', () => {
  const list = async (...flags) => (await inProcess(['list', fixture('steps.mjs'), ...flags], noDriver)).stdout;

  it('prints ids, or JSON, without an adapter', async () => {
    expect(await list()).toBe('steps/step: 1\nsteps/step: 2');
    expect(JSON.parse(await list('--json', '--shard', '2/2'))).toEqual([
      { id: 'steps/step: 2', name: 'step: 2', meta: { algo: 'steps', step: '2' } },
    ]);
  });

  it('says which rows an axis did not narrow', async () => {
    const stderrOf = async (...flags) => (await inProcess(['list', '-a', 'data_type=i32', ...flags], noDriver)).stderr;
    expect(await stderrOf()).toMatch(/^Keeping \d+ rows without the axis "data_type", of .*fill/);
    expect(await stderrOf('--filter', 'data_type')).toBe('');
  });

  it("shows a plugin's axes, options and defaults", async () => {
    expect(await list('--options')).toMatch(
      /-a step +1, 2\n +--set flavour +Changes nothing. \(default: "plain"\)\n.*size 4 KiB/,
    );
  });
});

describe('adapters', () => {
  it('are described by devices, and chosen by part of the name in any case', async () => {
    const [adapter] = JSON.parse((await inProcess(['devices', '--json'])).stdout);
    expect(adapter).toMatchObject({ timer: 'timestamp', features: expect.arrayContaining(['timestamp-query']) });
    expect(adapter.limits.maxBufferSize).toBeGreaterThanOrEqual(2 ** 28);
    const { stdout } = await inProcess([
      ...steps(1),
      '--dry',
      '--json',
      '--adapter',
      adapter.name.slice(1, 6).toUpperCase(),
    ]);
    expect(JSON.parse(stdout).context.general.gpu.name).toBe(adapter.name);

    const other = await inProcess([...steps(1), '--adapter', adapter.is_software ? 'hardware' : 'no such card']);
    expect([other.exitCode, other.stderr.includes(adapter.name)]).toEqual([3, true]);
  });

  it.runIf(process.platform === 'linux')('when there are none, are missed with the cure and exit code 3', async () => {
    const { exitCode, stderr } = await primbench(['devices'], noDriver);
    expect(exitCode).toBe(3);
    expect(stderr).toMatch(/found no adapter.*libvulkan1.*primbench setup/s);
  });
});
