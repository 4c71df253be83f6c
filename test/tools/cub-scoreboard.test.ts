// The whole command, with the CUDA program built for the CPU. Its times there are made up, so only the rows count.
import { expect, inject, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { inProject, peers, tableOf } from '../support/peers.js';

test('the scoreboard measures all its parts, and CUB has the same rows in each', async () => {
  const programs = ['--cub', inject('cub'), '--luma', inProject('examples/clear.bench.ts')];
  const brief = ['--quick', '--noise-timeout-secs', '0.01', '--software', '--adapter', 'software', '--size', '100000'];
  const filter = ['--filter', 'device_run_length_encode/.*key_type: half'];
  const { stdout, stderr, exitCode } = await peers(scratchFolder(), '--scoreboard', ...programs, ...brief, ...filter);
  expect(exitCode, stderr).toBe(0);
  expect(
    tableOf(stdout, 'Targets')
      .slice(1, 4)
      .map(([, rows]) => rows),
  ).toEqual(['3 of 3', '2 of 2', '3 of 3']);
  const figure = expect.stringMatching(/^\d+\.\d\d$/);
  expect(tableOf(stdout, 'With every row as it is')).toContainEqual(['by key', figure, figure, figure]);
  expect(
    tableOf(stdout, 'Beside the ratios, cold')
      .find(([family]) => family === 'by key')
      .slice(1, 4),
  ).toEqual([figure, figure, figure]);
});
