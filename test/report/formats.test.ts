import { Chalk } from 'chalk';
import { describe, expect, test } from 'vitest';
import { compare } from '../../src/analysis/compare/index.js';
import { formatComparison, formatReport } from '../../src/analysis/report/formats.js';
import { formatJson } from '../../src/analysis/report/json.js';
import {
  formatByteRate,
  formatChange,
  formatDuration,
  formatSize,
  formatTime,
} from '../../src/analysis/report/numbers.js';
import { formatTerminal } from '../../src/analysis/report/terminal.js';
import { failed, HOSTILE, row, run, skipped } from '../support/results.js';

const mixed = run('mixed.json', [
  row({ percent: 100 }, 200e3, { noise_timeout: true, noise_percent: 3 }),
  row({ percent: 25 }, 100e3, { verified: false, timer: 'wall_clock' }),
  skipped({ percent: 5 }),
  failed({ percent: -1 }),
]);
const hostile = run(
  'hostile.json',
  HOSTILE.flatMap((text) => [row({ text }), failed({ algo: text }, text)]),
);
const comparisonOf = (base, next) =>
  compare({ label: 'base', runs: [base] }, { label: 'new', runs: [next] }, { thresholdPercent: 2 });

test('a run whose clock kept falling carries a warning, unless it is too short to tell', async () => {
  const tableOf = (length, repeated_batches) => {
    const rows = Array.from({ length }, (_, n) =>
      row({ n }, 100e3, { gpu_clock: { percent_of_top: 99, repeated_batches } }),
    );
    return formatReport([run('run.json', rows)], 'table');
  };
  expect(await tableOf(20, 2)).toContain('40 batches in 20 rows had to be repeated');
  expect(await tableOf(20, 0)).not.toContain('repeated');
  expect(await tableOf(4, 2)).not.toContain('repeated');
});

test('a merge that lacks a shard does not claim to have all of its rows', async () => {
  const merged = run('part.json', [row({})], (context) => (context.complete = false));
  expect(await formatReport([merged], 'table')).toContain('merged without some of its shards');
});

test('every format marks a throttled row', async () => {
  const held = run('run.json', [row({ n: 0 }), row({ n: 1 }, 100e3, { throttled: ['power', 'heat'] })]);
  const table = await formatReport([held], 'table');
  expect(table).toMatch(/throttled +n: 1/);
  expect(table).toContain('throttled (power, heat) during 1 row,');
  expect(JSON.parse(await formatReport([held], 'gbench')).benchmarks[1].label).toBe('throttled');
  const lastCells = (await formatReport([held], 'csv')).match(/[^,]*\n/g);
  expect(lastCells).toEqual(['throttled\n', '\n', '"power heat"\n']);
  expect(await formatComparison(comparisonOf(held, held), 'table')).toMatch(
    /base throttled, new throttled +scan\/n: 1/,
  );
});

test('a table that is wider than the terminal puts its names on lines of their own', () => {
  const name = 'select/data_type: i32, flag_type: i8, probability: 0.50';
  const table = {
    kind: 'table',
    columns: [{ title: 'Time', isNumeric: true }, { title: 'Row' }],
    rows: [['75.4 µs', name]],
  };
  const draw = (width) =>
    formatTerminal([table], new Chalk({ level: 0 }), width)
      .trimEnd()
      .split('\n');
  expect(draw(64)).toEqual(['   Time  Row', `75.4 µs  ${name}`]);
  expect(draw(45).slice(2)).toEqual(['75.4 µs', '    select/data_type: i32, flag_type: i8,', '    probability: 0.50']);
});

test('the table orders numbers numerically, and marks every row that needs care', async () => {
  expect(await formatReport([mixed], 'table')).toMatchInlineSnapshot(`
    "File          mixed.json
    Adapter       Test GPU
    Backend       webgpu, driver 1.0
    Copy ceiling  2.50 TB/s
    Size          128 MiB
    Method        cold cache, queued
    Run           2026-01-02 03:04:05+00:00 on bench, 2.0 s
    Rows          2 measured (1 unverified, 1 noisy), 1 skipped, 1 failed

    scan

        Time  Throughput  Of copy     Items  Noise  Note                    Specialization
    100.0 µs   1.34 TB/s    53.7%   168 G/s   0.1%  unverified, wall clock  percent: 25
    200.0 µs    671 GB/s    26.8%  83.9 G/s   3.0%  noisy                   percent: 100

    Status   Specialization  Reason
    failed   percent: -1     wrong at index 3
    skipped  percent: 5      needs 32 GiB
    "
  `);
});

test.each(['table', 'markdown', 'csv', 'gbench'] as const)("%s says when the figures are a CPU's", async (format) => {
  const software = run('cpu.json', [row({})], (context) => (context.general.gpu.is_software = true));
  const sign = format === 'csv' ? /is_software.*\n.*"Test GPU",1,/ : /figures are a CPU's/;
  expect(await formatReport([software], format)).toMatch(sign);
  expect(await formatReport([run('gpu.json', [row({})])], format)).not.toMatch(sign);
});

test('no format lets a name or a reason steer the terminal', async () => {
  const comparison = comparisonOf(hostile, hostile);
  const outputs = await Promise.all([
    formatJson(hostile.result),
    ...(['table', 'markdown', 'csv', 'gbench'] as const).map((format) => formatReport([hostile], format)),
    ...(['table', 'markdown', 'json'] as const).map((format) => formatComparison(comparison, format)),
  ]);
  for (const output of outputs) {
    expect(output).toContain('\\u001b[31m \\u009b2J');
    expect(output.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

describe('CSV', () => {
  test("starts with AMD's seven columns, and has a line for every outcome", async () => {
    expect(await formatReport([mixed], 'csv')).toMatchInlineSnapshot(`
      "index,name,bytes_per_second,gib_per_second,items_per_second,noise_timeout,noise_percent,id,status,verified,time_ns,percent_of_copy,items,bytes_read,bytes_written,size,stream,timer,reason,adapter,is_software,meta.algo,meta.percent
      ,"percent: -1",,,,,,"scan/percent: -1","failed",,,,,,,,,,"wrong at index 3","Test GPU",0,"scan",-1
      ,"percent: 5",,,,,,"scan/percent: 5","skipped",,,,,,,,,,"needs 32 GiB","Test GPU",0,"scan",5
      0,"percent: 25",1342177280000,1250,167772160000,0,0.1,"scan/percent: 25","measured",0,100000,53.6870912,16777216,67108864,67108864,134217728,"queued","wall_clock",,"Test GPU",0,"scan",25
      0,"percent: 100",671088640000,625,83886080000,1,3,"scan/percent: 100","measured",1,200000,26.8435456,16777216,67108864,67108864,134217728,"queued","timestamp",,"Test GPU",0,"scan",100
      "
    `);
  });

  test('quotes text and disarms formulas', async () => {
    const csv = await formatReport([hostile], 'csv');
    expect(csv).toContain(`"'=HYPERLINK(""x"",""y""), ""quoted"""`);
    expect(csv).not.toMatch(/(^|,)"?=/m);
  });

  test('names the file where there are several', async () => {
    expect(await formatReport([mixed, hostile], 'csv')).toMatch(/,file,[^]*"mixed.json"[^]*"hostile.json"/);
  });
});

describe('Markdown', () => {
  test("keeps users' text in code spans that it cannot leave", async () => {
    const markdown = await formatReport([hostile], 'markdown');
    expect(markdown).toContain('| `` text: a \\| b \\\\\\| `c` **d** @someone `` |');
    expect(markdown.replace(/(`+).+?\1/g, '')).not.toMatch(/[<@]/);
  });

  test('of a comparison leads with the outcome, and fits a pull request comment', async () => {
    const rows = (time) => Array.from({ length: 900 }, (_, n) => row({ n, pad: 'x'.repeat(90) }, time(n)));
    const [base, next] = [
      run(
        'a',
        rows(() => 100e3),
      ),
      run(
        'b',
        rows((n) => [50e3, 100e3, 200e3][n % 3]),
      ),
    ];
    const markdown = await formatComparison(comparisonOf(base, next), 'markdown');
    expect(markdown).toMatch(/^### \*\*Failed\*\*: 300 slower, 300 faster, 300 same, 0 unsure/);
    expect(markdown).toContain('| 240 more |');
    expect(markdown.length).toBeLessThan(65_536);
  });
});

describe('Google Benchmark JSON', () => {
  test('has what its readers need, for the measured rows only', async () => {
    expect(JSON.parse(await formatReport([mixed], 'gbench'))).toMatchObject({
      context: { caches: [] },
      benchmarks: [
        { name: 'scan/percent: 100', real_time: 200e3, cpu_time: 200e3, time_unit: 'ns', iterations: 80, threads: 1 },
        { name: 'scan/percent: 25', label: 'unverified, wall clock' },
      ],
    });
  });

  test('refuses a dry run, and a name that comes twice', async () => {
    const dry = run('dry.json', [], (context) => (context.settings.dry = true));
    await expect(formatReport([dry], 'gbench')).rejects.toThrow('dry run');
    await expect(formatReport([mixed, mixed], 'gbench')).rejects.toThrow('takes a name once');
  });
});

test('numbers take the unit that their rounded value fits', () => {
  expect([0, 0.25, 91_240, 999_990, 12e12].map(formatTime)).toEqual([
    '0 ns',
    '0.2500 ns',
    '91.24 µs',
    '1.000 ms',
    '12000 s',
  ]);
  expect([999.6e9, 2.214e12].map(formatByteRate)).toEqual(['1.00 TB/s', '2.21 TB/s']);
  expect([0, 1.5 * 2 ** 30].map(formatSize)).toEqual(['0 B', '1.5 GiB']);
  expect([-0.01, 5.25, -99.99].map(formatChange)).toEqual(['0.0%', '+5.3%', '-100%']);
  expect([4.24, 59.7, 7800].map(formatDuration)).toEqual(['4.2 s', '1 min 0 s', '2 h 10 min']);
});
