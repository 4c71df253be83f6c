// The whole rule, from the order of the batches to the verdict, on a make-believe machine with a clock of its own.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { randomF32 } from '../../src/api/random.js';
import { BestSoFar } from '../../src/host/ab/best.js';
import { decide } from '../../src/host/ab/decide.js';
import { resolveSettings } from '../../src/plan/settings.js';
import { figuresOf } from '../../src/worker/row/figures.js';
import { timeInterleaved } from '../../src/worker/timing/interleave.js';

const CALL_NS = 200_000;
const SET_UP_MS = 50;
const given = { minGpuMsPerBatch: 1, batchWindowSize: 6, minSecs: 0 };
const settings = resolveSettings(given, {}, { isSoftware: false, usableMemory: 2 ** 30 });

let nowMs = 0;
beforeAll(() => void (performance.now = () => nowMs));
afterAll(() => void Reflect.deleteProperty(performance, 'now'));

const shares = randomF32(1_000_003, 1);
let drawn = 0;
const uniform = () => shares[drawn++ % shares.length]!;
const normal = () => Math.sqrt(-2 * Math.log(1 - 0.999999 * uniform())) * Math.cos(2 * Math.PI * uniform());

/** `call` changes a call's time, and `place` gives the factor of one set-up. */
const MACHINES = {
  quiet: {},
  'drifting by 5% a second': { call: (ns) => ns * 1.05 ** (nowMs / 1000) },
  'stepping by 30%': { call: (ns) => ns * (Math.floor(nowMs / 170) % 2 ? 1.3 : 1) },
  'with outliers': { call: (ns) => ns * (uniform() < 0.01 ? 10 : 1) },
  'shared on and off': { call: (ns) => ns + (nowMs % 700 < 400 && uniform() < 0.1 ? 1.4e6 : 0) },
};

async function pair(percent, machine = {}, options = {}) {
  const { call = (ns) => ns, place = () => 1 + 0.002 * normal(), items = [1, 1] } = machine;
  const order = [];
  nowMs = 0;
  async function round(_, turns) {
    nowMs += SET_UP_MS;
    const rigs = [1, 1 + percent / 100].map((factor, side) => {
      const level = CALL_NS * factor * place(side);
      const once = () => {
        const ns = call(level * (1 + 0.005 * normal()), side);
        nowMs += ns / 1e6;
        return ns;
      };
      return { now: () => nowMs, batch: async (calls) => (order.push(side), Array.from({ length: calls }, once)) };
    });
    return (await timeInterleaved(rigs, settings, turns)).map((timing, side) => {
      const tally = { items: items[side], bytesRead: 0, bytesWritten: 0, flops: 0, counters: new Map() };
      return { status: 'measured', figures: figuresOf({ ...timing, hostNs: 0, verified: true }, tally, settings) };
    });
  }
  const side = { id: 'row', settings, row: { id: 'row' } };
  return {
    order,
    ...(await decide({ round }, [side, side], { thresholdPercent: 0.5, count: 1, position: 0, ...options })),
  };
}

async function verdicts(count, percent, machine, options = {}) {
  const tally = { slower: 0, faster: 0, same: 0, unsure: 0, missed: 0 };
  drawn = 0;
  for (let position = 0; position < count; position++) {
    const { row } = await pair(percent, machine, { count, position, ...options });
    tally[row.verdict]++;
    if (row.interval_percent.low > percent || row.interval_percent.high < percent) tally.missed++;
  }
  return tally;
}

describe.each(Object.entries(MACHINES))('on a machine that is %s', (_, machine) => {
  test('100 identical pairs get no verdict at a threshold of 0.5%, and most are shown to be the same', async () => {
    const { slower, faster, same } = await verdicts(100, 0, machine);
    expect(slower + faster).toBe(0);
    expect(same).toBeGreaterThanOrEqual(90);
  });

  test('1% is caught 9 times in 10, either way', async () => {
    expect((await verdicts(30, 1, machine)).slower).toBeGreaterThanOrEqual(27);
    expect((await verdicts(30, -1, machine)).faster).toBeGreaterThanOrEqual(27);
  });
});

test('looking after every round keeps the confidence, even at a threshold of 0', async () => {
  const machine = { place: () => 1 + 0.05 * normal(), call: (ns) => 30 * ns };
  const { missed } = await verdicts(300, 0, machine, { count: 1, thresholdPercent: 0 });
  expect(missed).toBeLessThanOrEqual(15);
});

test('set-ups that land either well or 5% worse are not taken for a change', async () => {
  const machine = { place: () => (uniform() < 0.5 ? 1 : 1.05), call: (ns) => 30 * ns };
  const { slower, faster } = await verdicts(100, 0, machine);
  expect(slower + faster).toBe(0);
});

test('a clear pair ends early, and one that stays unclear ends at its limit as unsure', async () => {
  expect((await pair(50)).row).toMatchObject({ verdict: 'slower', turns: { set_ups: 3, batches: 18 } });
  expect(nowMs).toBeLessThan(1000);
  let setUps = 0;
  const { row } = await pair(0, { place: (side) => (side === 1 ? 1.1 ** (setUps++ % 2 ? 1 : -1) : 1) });
  expect(row.verdict).toBe('unsure');
  expect(nowMs / 1000).toBeCloseTo(settings.noiseTimeoutSecs, 0);
});

test('the order is balanced, and follows from the seed', async () => {
  const blocks = async (position) => {
    drawn = 0;
    const { order } = await pair(0, {}, { position });
    return order.slice(-12).join('');
  };
  const orders = [];
  for (let position = 0; position < 6; position++) orders.push(await blocks(position));
  for (const order of orders) expect(order).toMatch(/^(0110|1001){3}$/);
  expect(new Set(orders).size).toBeGreaterThan(1);
  expect(await blocks(0)).toBe(orders[0]);
});

test('the change is per item', async () => {
  expect((await pair(100, { items: [1, 2] })).row.verdict).toBe('same');
});

test('a call that is slow now and then in NEW alone counts', async () => {
  let calls = 0;
  const { row } = await pair(0, { call: (ns, side) => (side === 1 && calls++ % 6 === 0 ? 3 * ns : ns) });
  expect(row.verdict).toBe('slower');
  expect(row.change_percent).toBeGreaterThan(20);
});

test('with the scatter of earlier saves, two set-ups decide', async () => {
  const { estimate } = await pair(0, {}, { count: 2, learns: true, thresholdPercent: 2 });
  const { row } = await pair(10, {}, { count: 2, scatter: estimate.scatter, thresholdPercent: 2 });
  expect(row).toMatchObject({ verdict: 'slower', turns: { set_ups: 2 } });
});

test('each version is held against the fastest so far', async () => {
  const best = new BestSoFar();
  const seen = [];
  for (const [save, percent] of [10, -20, -10, -40, -40].entries()) {
    const decision = await pair(percent, {}, { thresholdPercent: 5 });
    best.enter(`save ${save}`, decision);
    const { label, verdict, change_percent } = decision.row.best;
    seen.push([label, verdict, change_percent]);
  }
  const about = (percent) => expect.closeTo(percent, -0.4);
  expect(seen).toEqual([
    ['BASE', 'slower', about(10)],
    ['BASE', 'faster', about(-20)],
    ['save 1', 'slower', about(12.5)],
    ['save 1', 'faster', about(-25)],
    ['save 3', 'same', about(0)],
  ]);
});

test('the time limit does not leave a row unsure that seems to take 30 times as long', async () => {
  const busy = { place: () => ((nowMs += 1e6), Math.exp(0.6 * normal())) };
  expect(await verdicts(20, 2900, busy, { count: 1 })).toMatchObject({ slower: 20 });
});

test('the two times agree with the change, however the machine moves', async () => {
  for (const machine of Object.values(MACHINES)) {
    const { row } = await pair(11, { ...machine, items: [1, 2] });
    expect(row.new.time_ns / 2 / row.base.time_ns).toBeCloseTo(1 + row.change_percent / 100, 9);
    expect(row.new.ns_per_item).toBeCloseTo(row.new.time_ns / 2);
  }
});
