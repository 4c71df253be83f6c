import { expect, test } from 'vitest';
import { formatGbench } from '../../src/analysis/report/gbench.js';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { writeFiles } from '../support/plugins.js';
import { row, run } from '../support/results.js';

const ours = run('ours.json', [row({})]);

test.each([
  ['a result of Google Benchmark', '{"context": {"num_cpus": 8}, "benchmarks": [{"name": "a_cv", "real_time": NaN}]}'],
  ['a result of nvbench', { meta: { argv: [] }, devices: [{ id: 0 }], benchmarks: [{ name: 'copy', states: [] }] }],
  ['a result of hyperfine', { results: [{ command: 'sleep 1', mean: 1, times: [1] }] }],
  ['an export in the format of Google Benchmark', formatGbench([ours])],
])('every command that reads results knows %s', async (what, contents) => {
  const cwd = writeFiles(scratchFolder(), { 'runs/ours.json': ours.result, 'runs/theirs.json': contents });
  const file = 'runs/theirs.json';
  for (const command of [['report'], ['validate'], ['merge', 'runs/ours.json'], ['compare', 'runs/ours.json']]) {
    const { exitCode, stderr } = await inProcess([...command, file], { cwd });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`${file} is ${what}`)]);
  }
  expect((await inProcess(['report', 'runs'], { cwd })).stdout).toContain(`Left out: ${file} is ${what}`);
});
