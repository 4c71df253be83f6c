import { execa } from 'execa';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { executable, primbench, scratchFolder } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';

const example = fileURLToPath(new URL('../../examples/tunable.bench.ts', import.meta.url));
const readJson = (folder, name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

/** A folder with `k.mjs`: a kernel that stores 7, where `work` may misbehave for some values of `n`. */
function withPlugin({ tuning = '{ ranges: { n: [1, 2] } }', axes = '{}', work = '', check = true, reset = true } = {}) {
  const cwd = scratchFolder();
  const source = `
    import { assertEqual, ct, io, matrix } from 'primbench';
    export default { name: 'k', register: (executor) => executor.queueEach(matrix(${axes}), (point) => ({
      meta: () => ({ algo: 'k', ...point }),
      tuning: ${tuning},
      async run(state) {
        const { n = 0 } = state.params;
        let body = 'out = 7;';
        ${work}
        const out = state.buffer(4);
        const kernel = state.kernel('@group(0) @binding(0) var<storage, read_write> out: u32; @compute @workgroup_size(1) fn main() {' + body + '}');
        state.setItems(1);
        if (${check}) state.test(async () => assertEqual(await state.read(out, Uint32Array), [7]), ${reset} ? { reset: (stream) => stream.fill(out, 0) } : {});
        await state.run((stream) => stream.dispatch(kernel, [out], 1));
      },
    })) };`;
  writeFileSync(join(cwd, 'k.mjs'), source);
  return cwd;
}

describe('tune', () => {
  test('tunes the example, and run --tuned shows the parameters under the same ids', async () => {
    const cwd = scratchFolder();
    const tuned = await primbench(
      ['tune', example, '-p', 'tpb=[64,128]', '-p', 'ipt=4', '--baseline', 'tpb=32,ipt=1'],
      { cwd },
    );
    expect(tuned.exitCode, tuned.stderr).toBe(0);
    expect(tuned.stdout).toMatch(/2 of 2 variants tried on 2 rows, 2 ranked\n\s+score\s+min\s+mean\s+max/);
    const [group] = readJson(cwd, 'tuned.json').groups;
    expect(group.search.rows.map(({ weight }) => weight.toFixed(3))).toEqual(['0.380', '0.620']);

    const run = await inProcess(['run', example, '--quick', '--json', '--tuned', 'tuned.json'], { cwd });
    expect(run.stderr).not.toContain('tuned.json');
    const { context, specializations } = JSON.parse(run.stdout);
    expect(context.settings.tuned).toBe('tuned.json');
    expect(specializations).toMatchObject(
      [0.25, 1].map((share) => ({ id: `double/share: ${share}`, meta: { cfg: group.params }, verified: true })),
    );
  });

  test('records variants that are wrong, do not compile, crash, lose the device, hang or throw, and goes on', async () => {
    const work = `
      if (n === 1) body = 'out = 8;';
      if (n === 2) body = 'out = nothing;';
      if (n === 3) process.kill(process.pid, 'SIGKILL');
      if (n === 4) state.device.destroy();
      while (n === 5);
      if (n === 6) throw new Error('no');`;
    const cwd = withPlugin({ tuning: "{ ranges: '// %RANGE% N n 1:7:1' }", work });
    const { stdout, exitCode } = await inProcess(['tune', 'k.mjs', '--json', '--budget', '200'], { cwd });
    const [group] = JSON.parse(stdout).groups;
    const statuses = group.search.variants.toSorted((a, b) => a.params.n - b.params.n).map(({ status }) => status);
    expect(statuses).toEqual(['wrong', 'compile', 'crash', 'crash', 'timeout', 'error', 'ranked']);
    expect([{}, { n: 7 }]).toContainEqual(group.params);
    expect([exitCode, existsSync(join(cwd, 'tuned.json'))]).toEqual([0, false]);
  });

  test.runIf(process.platform === 'linux')('on a terminal redraws its progress, unless NO_COLOR is set', async () => {
    const command = `stty cols 80 rows 24; '${process.execPath}' '${executable}' tune k.mjs -p n=1`;
    const show = async (NO_COLOR) => {
      const options = { cwd: withPlugin(), env: { TERM: 'xterm', NO_COLOR }, stdin: 'ignore' };
      return (await execa('script', ['-qec', command, '/dev/null'], options)).stdout;
    };
    const [coloured, plain] = await Promise.all([show(''), show('1')]);
    for (const code of ['[1m', '[2K']) expect(coloured).toContain(`\u001b${code}`);
    expect(plain).toContain('Saved to tuned.json');
    expect(plain).not.toContain('\u001b');
  });

  test('never writes over the plugin', async () => {
    const { stderr, exitCode } = await scripted(['tune', 'k.mjs', '--out', 'k.mjs'], { cwd: withPlugin() });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('--out k.mjs would replace a file')]);
  });

  test.each(['check', 'reset'])(
    "holds the variants of a benchmark that has no %s to the default's output",
    async (part) => {
      const cwd = withPlugin({ [part]: false, work: "if (n === 1) body = 'if (out == 1) { out = 7; }';" });
      const { stdout, exitCode } = await inProcess(['tune', 'k.mjs', '--json'], { cwd });
      const variants = JSON.parse(stdout).groups[0].search.variants.toSorted((a, b) => a.params.n - b.params.n);
      expect([exitCode, ...variants.map(({ status }) => status)]).toEqual([0, 'wrong', 'ranked']);
      if (part === 'check') expect(variants[0].reason).toContain('out differs. It was 7 and is 0.');
    },
  );

  test('refuses a benchmark that has no check and a random output', async () => {
    const cwd = withPlugin({
      check: false,
      work: "body = 'out = ' + (globalThis.made = (globalThis.made ?? 0) + 1) + ';';",
    });
    const { stderr, exitCode } = await inProcess(['tune', 'k.mjs'], { cwd });
    expect([exitCode, existsSync(join(cwd, 'tuned.json'))]).toEqual([2, false]);
    expect(stderr).toMatch(/has no output check.*differs between two set-ups/s);
  });

  test("gives the constraints the device's limits", async () => {
    const tuning = '{ ranges: { n: [1, 1e6] }, allow: ({ n }, limits) => n <= limits.maxComputeWorkgroupSizeX }';
    const { stdout } = await scripted(['tune', 'k.mjs', '--json'], { cwd: withPlugin({ tuning }) });
    expect(JSON.parse(stdout).groups[0].search).toMatchObject({ allowed: 1, variants: [{ params: { n: 1 } }] });
  });

  test('stops a hanging variant when the budget ends', async () => {
    const cwd = withPlugin();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const script = (_, worker, { params }) => (params.n ? vi.advanceTimersByTime(500_000) : worker.measured());
    const { stderr, exitCode } = await scripted(['tune', 'k.mjs', '--budget', '500', '--timeout', '1000'], {
      cwd,
      script,
    });
    expect([exitCode, readJson(cwd, 'tuned.json').groups[0].verdict]).toEqual([0, 'unfinished']);
    expect(stderr).toContain('the budget ran out');
  });

  test('keeps what it found on Ctrl-C, and --resume goes on from there', async () => {
    const work =
      "if (n && process.env.STALL && (globalThis.seen = (globalThis.seen ?? 0) + 1) === 3) for (console.log('stalled'); ; ) await new Promise(setImmediate);";
    const cwd = withPlugin({ tuning: '{ ranges: { n: [1, 2, 3, 4] } }', work });
    const args = ['tune', 'k.mjs', '--timeout', '1000', '--budget', '200'];
    const child = primbench(args, { cwd, env: { STALL: '1' } });
    let stderr = '';
    child.stderr.on('data', (chunk) => (stderr += chunk));
    await vi.waitUntil(() => stderr.includes('stalled'), { timeout: 100_000 });
    child.kill('SIGINT');
    expect((await child).exitCode).toBe(130);
    const [before] = readJson(cwd, 'tuned.json').groups;
    expect([before.verdict, before.search.variants.length]).toEqual(['unfinished', 2]);

    const other = await inProcess([...args, '--resume', '--hot'], { cwd });
    expect([other.exitCode, other.stderr]).toEqual([2, expect.stringContaining('hot was false and is now true')]);
    expect((await inProcess([...args, '--resume'], { cwd })).exitCode).toBe(0);
    const { search } = readJson(cwd, 'tuned.json').groups[0];
    expect([search.exhausted, search.variants.length]).toEqual([true, 4]);
    for (const { params, times_ns } of before.search.variants) {
      expect(search.variants).toContainEqual(expect.objectContaining({ params, times_ns }));
    }
  });

  test('--dry counts a group for each compile-time value, without an adapter', async () => {
    const tuning = '{ ranges: { n: [1, 2, 3], m: [1, 2] }, allow: ({ n, m }) => n !== m }';
    const cwd = withPlugin({ tuning, axes: "{ kind: ct(['a', 'b']), items: io([1, 2, 3]) }" });
    const { stdout } = await scripted(['tune', 'k.mjs', '--dry', '--adapter', 'none such'], { cwd });
    expect(stdout.split('\n')).toEqual(
      ['a', 'b'].map((kind) => `k/kind: ${kind}  3 rows, 3 n × 2 m = 6 points, 4 allowed`),
    );
  });

  test.each([
    [{ tuning: "{ ranges: '\\n// %RANGE% N n 1:7' }" }, [], 'Line 2 of the tuning source of k/ is malformed'],
    [{ tuning: 'undefined' }, [], 'None of the selected benchmarks is tunable'],
    [{}, ['-p', 'm=1'], 'no selected benchmark has "m". They have n'],
    [{}, ['--baseline', 'n=x'], '--baseline "n=x" takes numbers'],
    [{}, ['--budget', '0'], '--budget takes seconds'],
  ])('exits 2 for %j %j', async (plugin, flags, message) => {
    const { stderr, exitCode } = await scripted(['tune', 'k.mjs', ...flags], { cwd: withPlugin(plugin) });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe('run --tuned', () => {
  const fileWith = (...groups) => JSON.stringify({ schema_version: 1, adapter: 'Elsewhere', groups }, null, 2);
  function runWith(text, plugin) {
    const cwd = withPlugin(plugin);
    writeFileSync(join(cwd, 't.json'), text);
    return inProcess(['run', 'k.mjs', '--quick', '--json', '--tuned', 't.json'], { cwd });
  }

  test('hands each group its own parameters, from a file with a byte-order mark, and warns on another adapter', async () => {
    const text = `\ufeff${fileWith({ id: 'k/kind: a', params: { n: 2 } }).replaceAll('\n', '\r\n')}`;
    const work = "if (n !== (point.kind === 'a' ? 2 : 0)) body = 'out = 0;';";
    const { stdout, stderr, exitCode } = await runWith(text, { axes: "{ kind: ct(['a', 'b']) }", work });
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout).specializations.map(({ name }) => name)).toEqual(['cfg: { n: 2 }, kind: a', 'kind: b']);
    expect(stderr).toContain('t.json was tuned on Elsewhere');
    expect(stderr).toContain('lacks 1 selected group, such as "k/kind: b"');
  });

  test.each([
    [fileWith({ id: 'k/', params: { n: '2' } }), '.groups[0].params.n must be number'],
    [fileWith({ id: 'k/', params: { m: 2 } }), '.groups[0].params has the unknown key "m"'],
    [fileWith({ id: 'k/', params: {} }, { id: 'k/', params: {} }), '.groups[1].id is that of an earlier group'],
    [fileWith().replace(',', ''), 't.json is not valid JSON in line 3'],
  ])('exits 2 for a malformed file, and names the place (%#)', async (text, message) => {
    const { stderr, exitCode } = await runWith(text);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
