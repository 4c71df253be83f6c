import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { primbench, scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';

const UNITS = resolve('test/fixtures/run/units.mjs');
const has = (text) => expect.stringContaining(text);

/** The reason of each row, or `true` if it was verified. */
async function endings(kinds, ...flags) {
  const start = flags.includes('--stack') ? primbench : inProcess;
  const { stdout } = await start(['run', UNITS, '-a', `kind=[${kinds}]`, '--json', ...flags]);
  const { context, specializations, skipped, failed } = JSON.parse(stdout);
  return {
    context,
    ...Object.fromEntries(
      [...specializations, ...skipped, ...failed].map((row) => [row.meta.kind, row.reason ?? row.verified]),
    ),
  };
}

describe('a run with FLOPs, counters and a trace', () => {
  const cwd = scratchFolder();
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const report = async (format) => (await inProcess(['report', 'results.json', '--format', format], { cwd })).stdout;
  let [table, plain, row] = [];
  beforeAll(async () => {
    table = (await inProcess(['run', UNITS, '--trace', 'trace.json'], { cwd })).stdout;
    [plain, row] = JSON.parse(read('results.json')).specializations;
  });

  it('has them in its rows, with the share of the roofline', () => {
    const secs = row.time_ns.median / 1e9;
    const near = (value) => expect.toSatisfy((found) => Math.abs(found / value - 1) < 1e-5);
    expect(row).toMatchObject({
      flops: 1024,
      flops_per_second: near(1024 / secs),
      host_ns: expect.any(Number),
      first_call_ns: expect.any(Number),
      counters: { rays: { value: near(2048 / secs), unit: 'rays/s' }, real_time: { value: -3, unit: '=1+1' } },
      percent_of_roofline: near(Math.max(row.percent_of_copy, (100 * row.flops_per_second) / row.flops_ceiling)),
    });
    expect(Object.keys(plain).filter((key) => /flops|roofline|counters/.test(key))).toEqual([]);
  });

  it('shows them in every format, as text', async () => {
    const own = /FLOP\/s, [\d.]+% of the roofline, rays .* rays\/s, =hit\\u001b\[2J 0.25, real_time -3 =1\+1/;
    expect(table).toMatch(own);
    expect(table).toMatch(/% .* clears\n.*on the CPU, and .* for the first call/);
    expect(await report('markdown')).toMatch(/Compute ceiling[^]*of the roofline[^]*clears/);
    const [header, , line] = (await report('csv')).split('\n');
    expect(header).toContain('flops,flops_per_second,percent_of_roofline,counter.=hit\\u001b[2J,');
    expect(line).toContain(`,0.25,,${row.counters.rays.value},"rays/s",-3,"'=1+1"`);
    expect(JSON.parse(await report('gbench')).benchmarks[1]).toMatchObject({
      flops_per_second: row.flops_per_second,
      rays: row.counters.rays.value,
      real_time: row.time_ns.median,
      'counter.real_time': -3,
    });
    const data = JSON.parse(/id="data">(.*?)<\/script>/.exec(await report('html'))[1]);
    expect(data.rows[1]).toMatchObject({ figures: { flops: row.flops_per_second }, counters: { 0: { name: 'rays' } } });
  });

  it('records when it ended, for merge to see what ran beside it', () => {
    const { context, summary } = JSON.parse(read('results.json'));
    const moments = [context.general.date, summary.ended, new Date().toISOString()].map(Date.parse);
    expect([moments.includes(NaN), moments.toSorted()]).toEqual([false, moments]);
  });

  it('writes a trace with each pass inside its row', () => {
    const [first, pass, second] = JSON.parse(read('trace.json')).traceEvents.filter(({ ph }) => ph === 'X');
    expect([first.name, pass.name, second.name]).toEqual([plain.id, 'clearBuffer', row.id]);
    expect([pass.ts >= first.ts, pass.ts + pass.dur <= first.ts + first.dur, first.ts + first.dur < second.ts]).toEqual(
      [true, true, true],
    );
  });

  it('does not match a run on another device', async () => {
    await inProcess(['run', UNITS, '--limits', 'default', '--without', 'subgroups', '--json-out', 'page.json'], {
      cwd,
    });
    const compared = await inProcess(['compare', 'results.json', 'page.json'], { cwd });
    expect(compared).toMatchObject({ exitCode: 2, stderr: has('"--limits default --without subgroups" in page.json') });
  });
});

it("fails bad counts, and names the line of a plugin's error or, on request, its stack", async () => {
  const brief = await endings(['counter', 'flops', 'thrown']);
  expect(brief).toMatchObject({
    counter: has("a finite number as the value of 'rays', not NaN"),
    flops: has("not 'many'"),
  });
  expect(brief.thrown).toMatch(/^deep down, at fail \(.*units\.mjs:\d+:\d+\)$/);
  expect((await endings(['thrown'], '--stack')).thrown).toMatch(/^deep down\n +at fail .*\n +at .*thrown .*\n +at /);
});

describe('the device', () => {
  it("is navigator.gpu's too, with all that the adapter has", async () => {
    const { device, roomy } = await endings(['device', 'roomy']);
    expect([roomy, ...JSON.parse(device)]).toEqual([
      true,
      true,
      expect.toSatisfy((room) => room >= 32_768),
      expect.arrayContaining(['subgroups']),
    ]);
  });

  it("is a page's on request, and that is recorded", async () => {
    const flags = [
      '--limits',
      'default',
      '--without',
      'Subgroups',
      '--toggle',
      'timestamp_quantization',
      '--toggle',
      'no-lazy_clear_resource_on_first_use',
    ];
    const { context, device, roomy } = await endings(['device', 'roomy'], ...flags);
    expect(JSON.parse(device)).toEqual([true, 16_384, []]);
    expect(roomy).toMatch(/workgroup storage \(32768 bytes\) is larger than the maximum allowed \(16384/);
    expect(context.general.gpu).toMatchObject({
      limits: 'default',
      without: ['subgroups'],
      toggles: { enabled: ['timestamp_quantization'], disabled: ['lazy_clear_resource_on_first_use'] },
    });
  });

  it.each([
    [['--without', 'subgroup'], /--without "subgroup" names no feature. This adapter has .*subgroups/],
    [['--toggle', 'allow_unsafe_api'], /this Dawn has no such toggle/],
    [['--toggle', 'a b'], /takes a name such as allow_unsafe_apis/],
    [['--toggle', 'allow_unsafe_apis', '--toggle', 'no-allow_unsafe_apis'], /contradicts/],
    [['--toggle', 'allow_unsafe_apis', '--runtime', 'remote'], /--toggle is for Dawn/],
    [['--limits', 'small'], /--limits takes one of adapter, default/],
  ])('refuses %j', async (flags, message) => {
    expect(await inProcess(['devices', ...flags])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(message),
    });
  });

  it.each([
    ['globalThis.navigator = { gpu: own }'],
    ["Object.defineProperty(globalThis, 'navigator', { value: { gpu: own }, configurable: true })"],
    ['navigator.gpu = own'],
  ])('leaves a plugin its own navigator: %s', async (line) => {
    const cwd = scratchFolder();
    const row = "{ meta: () => ({ algo: 'own' }), run: (state) => state.skip(String(navigator.gpu === own)) }";
    writeFileSync(
      join(cwd, 'own.mjs'),
      `const own = {}; ${line}; export default { name: 'own', register: (executor) => executor.queue(${row}) };`,
    );
    expect(JSON.parse((await inProcess(['run', 'own.mjs', '--json'], { cwd })).stdout).skipped[0].reason).toBe('true');
  });
});
