import { expect, test } from 'vitest';
import { replyProblem } from '../../src/host/runtimes/web/untrusted.js';
import { dryEnding } from '../../src/protocol/ending.js';

const timed = (...samples_ns) => {
  const ending = dryEnding({ size: 1, stream: 'queued' });
  return { ...ending, figures: { ...ending.figures, items: 1, items_per_second: 1, samples_ns } };
};
const problem = (...endings) => replyProblem('round', endings);

test("a visitor's round must have batches that pair, or say why it has none", () => {
  expect(problem(timed(1, 2), timed(3, 4))).toBeUndefined();
  expect(problem(null, { status: 'skipped', reason: 'No room.' })).toBeUndefined();
  expect(problem(timed(1, 2), timed(3, 4, 5))).toMatch(/do not pair/);
  expect(problem(timed(1, 0), timed(3, 4))).toBeDefined();
  expect(problem(timed(1, 2), null)).toMatch(/lacks a side/);
  expect(problem(timed(1, 2), { status: 'won' })).toBeDefined();
});
