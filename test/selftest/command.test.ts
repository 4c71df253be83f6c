import { expect, test } from 'vitest';
import { ALL_CASES } from '../../primitives/test/support/all-cases.js';
import { inProcess, scripted } from '../support/command.js';

// With 36, each algorithm has one.
const CASES = ALL_CASES ? 36 : 10;

test('made-up cases are right on this adapter', async () => {
  const { exitCode, stdout } = await inProcess(['selftest', '--cases', `${CASES}`, '--seed', '2']);
  expect(stdout).toMatch(
    /^primbench \S+ on .*, seed 2\n[^]*Driver[^]*\n\d+ cases gave the same output .*; 0 failed\.$/,
  );
  expect(stdout).toContain(`\n${CASES} cases gave`);
  expect(exitCode).toBe(0);
});

test('a failed case is shown with its call, its vectors, the reason and the way to repeat it', async () => {
  const script = (id, worker) => (/case: 3\b/.test(id) ? worker.fails('v0 has 1 wrong', 'check') : worker.measured());
  const { exitCode, stdout } = await scripted(['selftest', '--cases', '6', '--seed', '9'], { script });
  expect(stdout).toMatch(/Case 3 failed:\n {2}\w+\(.*\)\n( {2}v\d is item .*\n)+ {2}v0 has 1 wrong\n/);
  expect(stdout).toMatch(/5 cases gave .*; 1 failed\.\n.* --seed 9 --case 3\./);
  expect(exitCode).toBe(1);
});

test('one case is shown though it is right', async () => {
  const { exitCode, stdout } = await scripted(['selftest', '--case', '4']);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Case 4 is right:\n {2}\w+\(/)]);
});

test.each([
  [['--cases', '0'], '--cases takes a whole number from 1'],
  [['--case', '1', '--cases', '2'], 'Give only one of them'],
  [['--timeout', 'soon'], '--timeout takes a whole number'],
  [['--jobs', '2', '--runtime', 'deno'], '--jobs is for --runtime node'],
])('%j is refused', async (flags, message) => {
  const { exitCode, stderr } = await scripted(['selftest', ...flags]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
