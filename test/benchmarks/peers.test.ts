import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { goalBlocks } from '../../benchmarks/peers/tables.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { cubFile, inProject, peers, save, tableOf } from '../support/peers.js';
import { failed, row } from '../support/results.js';

const select = (data_type) => ({ algo: 'device_select', subalgo: 'unique', data_type, probability: '0.50' });
const scan = { algo: 'device_scan', exclusive: false, value_type: 'i8' };
const fill = (elements) => ({ algo: 'fill', aligned: 'yes', elements, type: 'i32' });

const saved = (ours, cub) => save(scratchFolder(), ours, cub);

/** A peer's program that notes its arguments and its input in the file `asked`, and prints a result. */
function standIn(folder, name, result) {
  const program = `#!/usr/bin/env node
    const fs = require('node:fs');
    fs.writeFileSync('asked', JSON.stringify([process.argv.slice(2), fs.readFileSync(0, 'utf8')]));
    console.log(${JSON.stringify(result)});`;
  writeFileSync(join(folder, name), program, { mode: 0o755 });
}

describe('the comparison with the peers', () => {
  test('gives ratios, targets, Markdown and a chart from saved files', async () => {
    const huge = { ...select('huge<1024,f32,f32>'), subalgo: 'flag', flag_type: 'u8' };
    const cwd = saved(
      [
        row(select('i8'), 100_000),
        row(select('i32'), 100_000),
        row(scan, 100_000),
        row(huge, 100_000, { percent_of_copy: 70 }),
        row(fill(2 ** 28), 100_000, { bytes_written: 2 ** 30 }),
        row(fill(2 ** 16), 100_000, { bytes_written: 2 ** 18 }),
        row({ algo: 'compaction', impl: 'luma', probability: 0.5 }, 700_000),
        row({ algo: 'compaction', impl: 'primbench', probability: 0.5 }, 100_000),
      ],
      cubFile([
        [select('i8'), 320_000],
        [select('i32'), 45_000],
        [scan, 110_000],
        [fill(2 ** 28), 97_000],
        [fill(2 ** 16), 10_000],
      ]),
    );
    const { stdout, stderr, exitCode } = await peers(cwd, '--saved', '--markdown', 'out.md', '--chart', 'out.svg');
    expect(exitCode, stderr).toBe(0);
    expect(stdout).toMatch(/100\.0 µs +320\.0 µs +3\.20 +device_select\/data_type: i8/);
    const goals = tableOf(stdout, 'Targets').slice(-7);
    expect(goals.map(([, rows, , , measured]) => [parseInt(rows), measured])).toEqual([
      [1, '1.10×'],
      [0, 'not measured'],
      [2, '1.20×'],
      [2, '0.45×'],
      [1, '0.97×'],
      [1, '7.00×'],
      [1, '70.0%'],
    ]);
    expect(readFileSync(join(cwd, 'out.md'), 'utf8')).toContain('| `unique` | 3.20 | 0.45 | 1.20 |');
    expect(readFileSync(join(cwd, 'out.svg'), 'utf8').match(/<circle/g)).toHaveLength(5);
  });

  test.each([
    [3, 'target met'],
    [2, 'least met'],
    [1.99, 'least missed'],
  ])('says of %d, with a target of 3 and a least figure of 2: %s', (value, standing) => {
    const blocks = goalBlocks([{ work: 'any', value, unit: '×', target: 3, least: 2, rows: 1, allRows: 1 }]);
    expect(JSON.stringify(blocks)).toContain(standing);
  });

  test.each([
    [1.1, 'target met'],
    [1.15, 'least met'],
    [1.19, 'least missed'],
  ])('says of the slowdown %d, with a target of 1.1 and a least figure of 1.18: %s', (value, standing) => {
    const blocks = goalBlocks([{ work: 'any', value, unit: '×', target: 1.1, least: 1.18, rows: 1, allRows: 1 }]);
    expect(JSON.stringify(blocks)).toContain(standing);
  });

  test('measures on a software adapter only when asked, and leaves the saved results alone', async ({ skip }) => {
    const adapters = JSON.parse((await primbench(['devices', '--json'])).stdout);
    skip(
      adapters.some(({ is_software }) => !is_software),
      'This machine has a GPU.',
    );
    const cwd = saved([row(select('i8'))]);
    const before = readFileSync(join(cwd, 'primbench.json'), 'utf8');
    const { stderr, exitCode } = await peers(cwd, '--cub', './missing');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('Add --software')]);
    expect(readFileSync(join(cwd, 'primbench.json'), 'utf8')).toBe(before);
  });

  test.each([
    [{ verified: false }, 'was not verified'],
    [{ items: 1000 }, 'has 1000 items, but its peer has 16777216'],
  ])('refuses a row with %j', async (changes, message) => {
    const cwd = saved([row(select('i8'), 100_000, changes)], cubFile([[select('i8'), 100_000]]));
    const { stderr, exitCode } = await peers(cwd, '--saved');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test.each([
    ['stoneberry', 0],
    ['primbench', 1],
  ])('shows a wrong result of %s, and exits with %i', async (impl, code) => {
    const cwd = saved([row(select('i8')), failed({ algo: 'sum', impl })], cubFile([[select('i8'), 100_000]]));
    const { stdout, exitCode } = await peers(cwd, '--saved');
    expect([exitCode, stdout]).toEqual([code, expect.stringContaining(`sum/impl: ${impl} failed: wrong at index 3`)]);
  });

  test('passes its flags to our run, and asks the CUDA program for the same rows, size and seed', async () => {
    const cwd = scratchFolder();
    const id = 'fill/aligned: yes, elements: 65536, type: i32';
    standIn(cwd, 'cub', cubFile([[fill(65536), 5000]], 65536));
    const programs = ['--software', '--cub', './cub', '--luma', inProject('examples/clear.bench.ts')];
    const flags = ['--quick', '--filter', 'yes, elements: 65536, type: i32', '--size=1MiB', '--seed', '7'];
    const { stdout, stderr, exitCode } = await peers(cwd, ...flags, ...programs);
    expect(exitCode, stderr).toBe(0);
    expect(JSON.parse(readFileSync(join(cwd, 'asked'), 'utf8'))).toEqual([
      ['--stdin', '--seed', '7', '--size', '1048576', '--row-ms', '10'],
      id,
    ]);
    expect(stdout).toMatch(/5\.000 µs +\d+\.\d\d +fill\/aligned: yes/);
    expect(stdout).toContain('1 rows measured');
  });

  test('asks PyTorch, and not the CUDA program, for the top-k of rows', async () => {
    const cwd = scratchFolder();
    const meta = {
      algo: 'topk',
      k: 2,
      key_type: 'f32',
      row_length: 8,
      rows: 131072,
      subalgo: 'rows',
      value_type: 'u32',
    };
    standIn(cwd, 'python', cubFile([[meta, 5000]], 1024));
    const programs = [
      '--software',
      '--cub',
      './missing',
      '--torch',
      './python',
      '--luma',
      inProject('examples/clear.bench.ts'),
    ];
    const { stdout, stderr, exitCode } = await peers(
      cwd,
      '--quick',
      '--filter',
      'row_length: 8,',
      '--size=4096',
      ...programs,
    );
    expect(exitCode, stderr).toBe(0);
    const [[script], ids] = JSON.parse(readFileSync(join(cwd, 'asked'), 'utf8'));
    expect([script, ids]).toEqual([
      inProject('benchmarks/torch/topk.py'),
      expect.stringMatching(/^topk.*row_length: 8,.*$/),
    ]);
    expect(tableOf(stdout, 'Targets').at(-1).slice(0, 2)).toEqual([
      'top-k of rows against PyTorch, no row above 2',
      '1 of 14',
    ]);
  });
});
