import { expect, test } from 'vitest';
import { historyOf } from '../../src/analysis/history/index.js';
import { normals } from '../support/normals.js';
import { context, row } from '../support/results.js';

const template = row({});

/** The series of seeded rows. `levelAt` is in percent; `noise` is between commits, and `walk` adds up over them. */
function seriesOf(
  levelAt: (commit: number) => number,
  { rows = 40, commits = 100, noise = 0.5, walk = 0, ns = 1e5 } = {},
) {
  const normal = normals(7);
  const walked = Array(rows).fill(0);
  const runs = Array.from({ length: commits }, (_, commit) => {
    const made = context();
    made.general.date = new Date(commit * 1e8).toISOString();
    const specializations = walked.map((_, at) => {
      const percent = levelAt(commit) + noise * normal() + (walked[at] += walk * normal());
      return { ...template, id: `scan/n: ${at}`, items: ns, items_per_second: 1e9 / Math.exp(percent / 100) };
    });
    return { label: String(commit), result: { context: made, specializations, skipped: [], failed: [] } };
  });
  return historyOf('runs', runs, [], 2).series;
}

const stepsOf = (...args: Parameters<typeof seriesOf>) => seriesOf(...args).map(({ steps }) => steps);

const places = (steps) => steps.map(({ to }) => to.commit);
const share = (all, expected: number[]) =>
  all.map(places).filter((found) => String(found) === String(expected)).length / all.length;

test.each([
  ['little noise', () => 0, { noise: 0.2 }],
  ['much noise', () => 0, { noise: 3 }],
  ['a drift of 10%', (at) => at / 10, {}],
  ['a drift of 50%', (at) => at / 2, {}],
  ['a slow wave', (at) => 3 * Math.sin(at / 20), {}],
  ['a random walk', () => 0, { walk: 0.15 }],
  ['strays', (at) => (at % 17 === 8 ? 30 : 0), {}],
  ['a step below the threshold', (at) => (at < 50 ? 0 : 1), { noise: 0.1 }],
  ["a step below the timer's floor", (at) => (at < 50 ? 0 : 10), { ns: 3000 }],
])('%s makes no step', (_, levelAt, options) => expect(stepsOf(levelAt, options).flatMap(places)).toEqual([]));

test.each([
  ['3% in 0.2% of noise', (at) => (at < 37 ? 0 : 3), { noise: 0.2 }, [37]],
  ['5% in 1% of noise', (at) => (at < 37 ? 0 : 5), { noise: 1 }, [37]],
  ['-5% on a drift and a walk', (at) => at / 10 - (at < 60 ? 0 : 5), { walk: 0.1 }, [60]],
  ['10% that is undone three commits later', (at) => (at >= 48 && at < 51 ? 10 : 0), {}, [48, 51]],
  ['a staircase', (at) => 8 * Math.floor(at / 20), {}, [20, 40, 60, 80]],
  ['10% among strays', (at) => (at % 17 === 8 ? 30 : 0) + (at < 50 ? 0 : 10), {}, [50]],
  ['10% in six commits', (at) => (at < 3 ? 0 : 10), { commits: 6 }, [3]],
])('%s is found at its commit in at least 9 of 10 rows', (_, levelAt, options, expected) => {
  expect(share(stepsOf(levelAt, options), expected)).toBeGreaterThanOrEqual(0.9);
});

test('a step has its size, and at the newest commit it is unconfirmed', () => {
  const [steps] = stepsOf((at) => (at < 10 ? 0 : at < 19 ? 100 * Math.log(1.25) : 0), {
    commits: 20,
    noise: 0,
    rows: 1,
  });
  expect(steps).toMatchObject([
    {
      changePercent: expect.closeTo(25),
      beforeNs: expect.closeTo(1e5),
      afterNs: expect.closeTo(1.25e5),
      isLone: false,
    },
    { changePercent: expect.closeTo(-20), to: { commit: 19 }, isLone: true },
  ]);
});

test.each([
  ['little noise', () => 0, { noise: 0.2 }],
  ['much noise', () => 0, { noise: 3 }],
  ['noise in eight commits', () => 0, { noise: 2, commits: 8 }],
  ['strays', (at) => (at % 17 === 1 ? 30 : 0), {}],
  ['a drift below the threshold', (at) => at / 60, {}],
  ['a staircase of steps', (at) => 8 * Math.floor(at / 20), {}],
  ["a drift below the timer's floor", (at) => at / 10, { ns: 3000 }],
])('%s makes no gradual change', (_, levelAt, options) =>
  expect(seriesOf(levelAt, options).flatMap(({ creeps }) => creeps)).toEqual([]),
);

test.each([
  ['0.1% a commit', (at) => at / 10, {}, [[10, 0, 99]]],
  ['1% at every fifth commit', (at) => Math.floor(at / 5), { noise: 0.1 }, [[20, 0, 99]]],
  ['1.2% at each of twelve commits', (at) => 1.2 * at, { commits: 12, noise: 0.2 }, [[11, 0, 11]]],
  ['a slope between two levels', (at) => Math.min(Math.max(at - 40, 0), 20) / 2, {}, [[11, 40, 60]]],
  [
    'a fall and then a rise',
    (at) => Math.abs(at - 50) / 4,
    {},
    [
      [-11, 0, 50],
      [12, 50, 99],
    ],
  ],
  ['a slope that a step undoes', (at) => (at < 60 ? at / 5 : 0), {}, [[11, 0, 59]]],
])('%s is found as a gradual change in at least 9 of 10 rows', (_, levelAt, options, expected) => {
  const fits = ({ changePercent, from, to }, [percent, start, end]) =>
    Math.abs(changePercent - percent) < 2.5 && Math.abs(from.commit - start) < 12 && Math.abs(to.commit - end) < 12;
  const found = seriesOf(levelAt, options).filter(
    ({ creeps }) => creeps.length === expected.length && creeps.every((creep, at) => fits(creep, expected[at])),
  );
  expect(found.length).toBeGreaterThanOrEqual(36);
});
