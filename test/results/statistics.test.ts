import { expect, test } from 'vitest';
import { compare } from '../../src/analysis/compare/index.js';
import { normals } from '../support/normals.js';
import { row, run } from '../support/results.js';

const ROWS = 200;
const TRIALS = 20;

/** Seeded comparisons. `noise` is between batches, `drift` between runs, and `slowdown` hits the first `slowed` rows. */
function trials({ noise, drift, batches = 10, repeats = [1, 1], slowdown = 0, slowed = 1 }) {
  const normal = normals(12345);
  const side = (count: number, change: number) => ({
    label: 'side',
    runs: Array.from({ length: count }, () => {
      const rows = Array.from({ length: ROWS }, (_, n) => {
        const level = 100e3 * (1 + drift * normal()) * (n < slowed ? 1 + change : 1);
        return row(
          { n },
          Array.from({ length: batches }, () => level * (1 + noise * normal())),
        );
      });
      return run('run', rows);
    }),
  });
  return Array.from({ length: TRIALS }, () =>
    compare(side(repeats[0]!, 0), side(repeats[1]!, slowdown), { thresholdPercent: 2 }),
  );
}

const share = (comparisons, holds) => comparisons.filter(holds).length / TRIALS;

test.each([
  { noise: 0.005, drift: 0.003, batches: 5 },
  { noise: 0.05, drift: 0 },
  { noise: 0.002, drift: 0.02, repeats: [3, 3] },
  { noise: 0.002, drift: 0.02, repeats: [5, 1] },
])('runs of one build pass at least nine times in ten: %j', (model) => {
  expect(share(trials(model), ({ passed }) => passed)).toBeGreaterThanOrEqual(0.9);
});

test.each([
  { noise: 0.003, drift: 0.002, batches: 5 },
  { noise: 0.01, drift: 0.002, batches: 30 },
  { noise: 0.01, drift: 0.006, repeats: [3, 3] },
])('a slowdown of five percent in one row of 200 is caught at least nine times in ten: %j', (model) => {
  const caught = ({ rows: [worst] }) => worst.id === 'scan/n: 0' && worst.verdict === 'slower';
  expect(share(trials({ ...model, slowdown: 0.05 }), caught)).toBeGreaterThanOrEqual(0.9);
});

test.each([ROWS / 2, ROWS])('a slowdown of %i rows is not taken for drift', (slowed) => {
  const comparisons = trials({ noise: 0.003, drift: 0.002, slowdown: 0.05, slowed });
  expect(share(comparisons, ({ counts }) => counts.slower >= 0.95 * slowed && counts.slower <= slowed)).toBe(1);
});

test('all intervals of a comparison hold the true change together, nine times in ten', () => {
  const holds = ({ rows }) => rows.every(({ interval_percent: { low, high } }) => low < 5 && high > 5);
  expect(share(trials({ noise: 0.02, drift: 0.003, slowdown: 0.05, slowed: ROWS }), holds)).toBeGreaterThanOrEqual(0.9);
});
