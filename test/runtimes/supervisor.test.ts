import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Supervisor } from '../../src/host/runtimes/supervisor.js';
import { makePlan } from '../../src/plan/plan.js';
import { Sweep } from '../../src/sweep/sweep.js';
import { scriptedRuntime } from '../support/scripted-runtime.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Measures the rows a, b and c. It gives what the runtime did, and each outcome as `kind id`. */
async function sweep(script, adapterNames = undefined) {
  const register = (registry) =>
    ['a', 'b', 'c'].forEach((algo) => registry.queue({ meta: () => ({ algo }), run() {} }));
  const plan = await makePlan([{ plugin: { name: 'letters', register }, version: '' }], {});
  const { runtime, log } = scriptedRuntime((id, worker) => script(id[0], worker), adapterNames);
  const measureAll = async () => {
    const outcomes = [];
    const record = (outcome) => outcomes.push(outcome);
    const loop = new Sweep(await Supervisor.start(plan, { runtime }), plan, { timeout: 5 }, { record });
    for (const row of plan.specializations) await loop.measure(row, 0);
    return outcomes;
  };
  const [outcomes] = await Promise.all([measureAll(), vi.advanceTimersByTimeAsync(60_000)]);
  return {
    log: log.map((entry) => entry.replace('/', '')).join(' '),
    kinds: outcomes.map(({ kind, meta }) => `${kind} ${meta.algo}`),
    reason: outcomes.find(({ reason }) => reason)?.reason,
    ids: outcomes.map(({ id }) => id),
  };
}

const atB = (act) => (algo, worker) => (algo === 'b' ? act(worker) : worker.measured());

it('keeps one worker while all goes well', async () => {
  expect(await sweep((_, worker) => worker.measured())).toMatchObject({
    log: 'start a b c',
    kinds: ['row a', 'row b', 'row c'],
  });
});

it.each([
  ['a crash', (worker) => worker.crash('crash'), 'failed', 'It broke.'],
  ['a full heap', (worker) => worker.crash('memory'), 'skipped', 'It broke.'],
  ['a hang', () => {}, 'failed', expect.stringMatching(/more than 5 s.*--timeout/)],
  ['an error of its own', (worker) => worker.fault('b/'), 'failed', 'Uncaught error: nobody waited'],
  ['a row that damages it', (worker) => worker.measured(true), 'row', undefined],
])('replaces the worker after %s, at the cost of that row alone', async (_, act, kind, reason) => {
  expect(await sweep(atB(act))).toMatchObject({
    log: 'start a b end start c',
    kinds: ['row a', `${kind} b`, 'row c'],
    reason,
  });
});

it('blames a late error on the row that started it, and measures the row in flight again', async () => {
  const { ids } = await sweep((_, worker) => worker.measured());
  let hasThrown = false;
  const late = await sweep(
    atB((worker) => (hasThrown ? worker.measured() : ((hasThrown = true), worker.fault(ids[0])))),
  );
  expect(late).toMatchObject({ log: 'start a b end start b c', kinds: ['row a', 'failed a', 'row b', 'row c'] });
  expect(late.reason).toMatch(/after it had ended.*nobody waited/);
});

it('blames the row in flight, and not the suspect, for an error that comes again in a new worker', async () => {
  expect(await sweep(atB((worker) => worker.fault(undefined, 'a/')))).toMatchObject({
    log: 'start a b end start b end start c',
    kinds: ['row a', 'failed b', 'row c'],
    reason: 'Uncaught error: nobody waited',
  });
});

it('never goes on with another adapter', async () => {
  const sweeping = sweep(
    atB((worker) => worker.crash('crash')),
    ['First', 'Other', 'Other', 'Other'],
  );
  await expect(sweeping).rejects.toThrow('The adapter First is gone');
});

it.each([
  ['crashes it', (worker) => worker.crash('crash')],
  ['throws late', (worker) => worker.fault('c/')],
])('blames no row for a coming one that %s, and prepares only those that allow it', async (_, act) => {
  const queue = (algo) => ({ meta: () => ({ algo }), run() {}, compileAhead: algo === 'd' ? undefined : () => {} });
  const register = (registry) => [...'abcde'].forEach((algo) => registry.queue(queue(algo)));
  const plan = await makePlan([{ plugin: { name: 'letters', register }, version: '' }], {});
  const [requests, lines, kinds] = [[], [], []];
  const { runtime } = scriptedRuntime((id, worker, { comingRows }) => {
    requests.push([id, ...comingRows.map((row) => row.id)].join('').replaceAll('/', ''));
    return requests.at(-1).includes('c') ? act(worker) : worker.measured();
  });
  const measureAll = async () => {
    const supervisor = await Supervisor.start(plan, { runtime, log: (line) => lines.push(line) });
    const [loop, later] = [
      new Sweep(supervisor, plan, {}, { record: ({ kind }) => kinds.push(kind) }),
      [...plan.specializations],
    ];
    while (later.length > 0) await loop.measure(later.shift(), 0, { later });
  };
  await Promise.all([measureAll(), vi.advanceTimersByTimeAsync(60_000)]);
  expect([requests.join(' '), kinds.join(' ')]).toEqual(['abc a b c d e', 'row row failed row row']);
  expect(lines).toEqual([expect.stringContaining('lost while it prepared what follows a/')]);
});
