import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compare } from '../../src/analysis/compare/index.js';
import { formatComparison, formatReport } from '../../src/analysis/report/formats.js';
import { runsPage } from '../../src/analysis/report/page-data/runs.js';
import { formatTrace } from '../../src/analysis/report/trace.js';
import { withShaderPlace } from '../../src/host/ab/shader-errors.js';
import { ShaderFolder } from '../../src/host/run/shader-folder.js';
import { profileText } from '../../src/host/terminal/live-profile.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { profiled, result, row } from '../support/results.js';

const side = (label, rows) => ({ label, runs: [{ label, result: result(rows) }] });
const compared = (base, next) => compare(side('base', [base]), side('new', [next]), { thresholdPercent: 2 });
const unprofiled = (each) => ({ ...each, kernels: undefined, passes: undefined });
const FIVE = { 'main-a': 100, 'main-b': 200, 'main-c': 300, 'main-d': 150, 'main-e': 250 };

test('a slowdown in one of five unnamed kernels is put down to it, in every format', async () => {
  const [base, next] = [
    profiled(FIVE),
    profiled({ 'main-a': 101, 'main-f': 500, 'main-c': 298, 'main-d': 150, 'main-e': 250 }),
  ];
  const comparison = compared(base, next);
  const [{ cause, kernels, same_commands }] = JSON.parse(await formatComparison(comparison, 'json')).rows;
  expect([cause, same_commands, kernels.length]).toEqual(['main-ffffff', false, 5]);
  expect(kernels[0]).toMatchObject({
    state: 'changed',
    base: { label: 'main-bbbbbb' },
    change_ns: 300e3,
    change_percent: 150,
  });
  const text = await formatComparison(comparison, 'table');
  expect(text).toContain('Most of the change is in main-ffffff. The code differs in main-ffffff.');
  expect(text).toMatch(/\+300.0 µs +\+150% +200.0 µs +500.0 µs +1 +changed +main-ffffff/);
  expect(await formatComparison(comparison, 'markdown')).toContain('| 1 | changed | `main-ffffff` |');

  const blind = await formatComparison(compared(unprofiled(base), next), 'table');
  expect(blind).toContain(': The code differs in main-ffffff.\n');
  expect(blind).not.toContain('Kernel');
});

test('a comparison names what came and went, and blames no kernel for a change in all', async () => {
  const fused = { ...profiled({ 'map-a': 100, 'both-d': 150 }), memory_bytes: 2 ** 21 };
  expect(
    await formatComparison(compared(profiled({ 'map-a': 100, 'scan-b': 200, 'sum-c': 200 }), fused), 'table'),
  ).toContain(
    'Only in NEW: both-dddddd. Only in BASE: scan-bbbbbb, sum-cccccc. Dispatches went from 3 to 2. Memory went from 1 MiB to 2 MiB.',
  );
  const twice = Object.fromEntries(Object.entries(FIVE).map(([name, us]) => [name, 2 * us]));
  const drifted = compared(profiled(FIVE), profiled(twice));
  expect(drifted.rows[0]).not.toHaveProperty('cause');
  expect(await formatComparison(drifted, 'table')).toContain(': Both sides ran the same shaders and commands.');
  expect(await formatComparison(compared(row({}, 1e5), profiled(FIVE)), 'table')).not.toMatch(/shaders|Only in/);
});

test('the terminal, the report and the page give a kernel one share, and the trace has its dispatch', async () => {
  const slow = { ...profiled({ 'cheap-a': 10, 'dear-b': 90 }), time_ns: row({}, 2e5).time_ns };
  const runs = side('run', [slow]).runs;
  for (const text of [profileText(slow).join('\n'), await formatReport(runs, 'table')])
    expect(text).toMatch(/90.00 µs +90.0% +1 +64 +3.000 ms +dear-bbbbbb.*\n.* 10.0% /);
  expect(runsPage(runs, 2).rows[0]).toMatchObject({
    kernels: [{ percent: 90 }, { percent: 10 }],
    passes: [{ percent: 100 }],
  });
  const events = JSON.parse(formatTrace(runs[0].result)).traceEvents.filter(({ cat }) => cat === 'dispatch');
  expect(events.map(({ name, ts, dur }) => [name, ts, dur])).toEqual([
    ['cheap-aaaaaa', 0, 10],
    ['dear-bbbbbb', 10, 90],
  ]);
});

test("a trace's times come back as whole nanoseconds when a reader cuts their fractions off", () => {
  const [{ result }] = side('run', [profiled({ 'first-a': 1.001, 'second-b': 1.003 })]).runs;
  const events = JSON.parse(formatTrace(result)).traceEvents.filter(({ cat }) => cat === 'dispatch');
  expect(events.flatMap(({ ts, dur }) => [ts, dur]).map((us) => Math.trunc(us * 1000))).toEqual([0, 1001, 1001, 1003]);
});

test('saved shaders get safe names, and replace only what a run saved and nobody edited', async () => {
  const folder = writeFiles(scratchFolder(), { 'mine.wgsl': 'my own', 'target.txt': '' });
  symlinkSync('target.txt', join(folder, 'link.wgsl'));
  const save = async (code, ...labels) => {
    const kernels = labels.map((label, at) => ({
      label,
      shader: `${at}`.repeat(16),
      modules: [{ code: `${code} ${at}`, stages: [] }],
    }));
    await (await ShaderFolder.open(folder)).save(kernels);
  };
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  await save('first', '../up/x', 'mine', 'link', 'Blur', 'blur', 'NUL', '..', '長'.repeat(300));
  const names = [
    'up_x',
    'mine',
    'mine-111111',
    'link',
    'link-222222',
    'Blur',
    'blur-444444',
    'NUL_',
    'kernel',
    '長'.repeat(50),
  ];
  expect(readdirSync(folder).sort()).toEqual([...names.map((name) => `${name}.wgsl`), 'target.txt'].sort());
  writeFileSync(join(folder, 'Blur.wgsl'), read('Blur.wgsl').replace('first', 'edited'));
  await save('second', '../up/x', 'Blur');
  const files = ['up_x.wgsl', 'Blur.wgsl', 'Blur-111111.wgsl', 'mine.wgsl', 'target.txt'];
  expect(files.map((name) => read(name).split('\n')[0])).toEqual(['second 0', 'edited 3', 'second 1', 'my own', '']);
  await expect(ShaderFolder.open(join(folder, 'mine.wgsl'))).rejects.toThrow(/Cannot write --shaders .* not a folder/);
  await expect(ShaderFolder.open(writeFiles(scratchFolder(), { 'index.ts': '' }))).rejects.toThrow('a folder of code');
});

test('a WGSL error names its file and line, and a comparison prints it once', async () => {
  const folder = writeFiles(scratchFolder(), {
    'a.wgsl': '\ufefffn a() {\r\n  oops();\r\n}\r\n',
    'b.wgsl': '// b\nfn b() {\n  oops();\n}\n',
    'c.ts': 'const n = 1;\nconst code = `fn c() {\n  let x = ${n} + oops;\n}`;',
  });
  const reasonFor = async (code, line, column) => {
    const shader = { code, messages: [{ type: 'error', message: 'unresolved', line, column, length: 4 }] };
    const files = readdirSync(folder).map((name) => join(folder, name));
    return (await withShaderPlace({ status: 'failed', cause: 'webgpu', reason: 'as it was', shader }, files)).reason;
  };
  const reason = await reasonFor('const N = 1;\n// b\nfn b() {\n  oops();\n}\n', 4, 3);
  expect(reason).toMatch(/b\.wgsl:3:3: error: unresolved\n {2}oops\(\);\n {2}\^{4}$/);
  expect(await reasonFor('fn a() {\r\n  oops();\r\n}', 2, 3)).toContain('a.wgsl:2:3:');
  expect(await reasonFor('fn c() {\n  let x = 1 + oops;\n}', 2, 15)).toContain('c.ts:3: error');
  expect(await reasonFor('fn made_up() {}', 1, 1)).toBe('as it was');

  const lost = ['x', 'y'].map((id) => ({ id, state: 'failed', reason }));
  for (const format of ['table', 'markdown']) {
    const text = await formatComparison({ ...compared(row({}, 1e5), row({}, 1e5)), lost }, format);
    expect([text.match(/unresolved/g).length, text.includes('\\n')]).toEqual([1, false]);
  }
});
