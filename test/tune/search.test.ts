import { describe, expect, test } from 'vitest';
import { randomF32 } from '../../src/api/random.js';
import { range } from '../../src/api/range.js';
import { formatTuned } from '../../src/host/tune/file.js';
import { paramsText } from '../../src/host/tune/space.js';
import { tuneAll } from '../../src/host/tune/tune-all.js';
import { isDefault, scriptedMeter, task } from './scripted.js';

async function tune(tasks, meter, options = {}) {
  const file = await tuneAll([tasks].flat(), { meter, adapter: 'Scripted', budgetSecs: 60, ...options });
  return JSON.parse(formatTuned(file)); // which checks it against the schema
}

const small = { bs: [64, 128, 256, 512], ipt: [1, 2, 4, 8] };
/** Best at bs=256, ipt=4, where it takes half of the default's time. */
const bowl = (params) =>
  isDefault(params) ? 200 : 100 + 20 * Math.abs(Math.log2(params.bs / 256)) + 10 * Math.abs(params.ipt - 4);
const variantOf = (group, text) => group.search.variants.find(({ params }) => paramsText(params) === text);

describe('the search', () => {
  test('tries all of a small space, finds its known best, and stops early', async () => {
    const meter = scriptedMeter(bowl);
    const [group] = (await tune(task(small, { rows: ['a', 'b'] }), meter)).groups;
    expect(group).toMatchObject({ verdict: 'tuned', params: { bs: 256, ipt: 4 }, search: { exhausted: true } });
    expect(group.search.variants).toHaveLength(16);
    expect(group.search.variants[0].final).toMatchObject({
      rounds: 3,
      speedup: { score: 2, min: 2 },
      times_ns: [100, 100],
    });
    expect(meter.now()).toBeLessThan(6);
  });

  test.each([false, true])('climbs from a start before it samples (compiling ahead: %s)', async (compilesAhead) => {
    const meter = scriptedMeter(({ x = 0, y = 0 }) => 100 + Math.abs(x - 52) + Math.abs(y - 49));
    const [expected, wide] = [[], task({ x: range(1, 99), y: range(1, 99) })];
    meter.expect = (coming) => void expected.push(...coming.map(paramsText));
    const [group] = (await tune({ ...wide, start: { x: 50, y: 50 }, compilesAhead }, meter, { budgetSecs: 5 })).groups;
    expect(group.params).toEqual({ x: 52, y: 49 });
    const tried = meter.calls.slice(1, 20).map(({ params }) => paramsText(params));
    expect([tried[0], new Set(tried).size]).toEqual(['x=50,y=50', 19]);
    expect([...new Set(expected)].slice(0, 18)).toEqual(compilesAhead ? tried.slice(1) : []);
  });

  test('refuses a variant that is fastest but wrong, even if only on one row', async () => {
    const script = (params, id) => (paramsText(params) === 'bs=64,ipt=8' ? (id === 'b' ? 'wrong' : 1) : bowl(params));
    const [group] = (await tune(task(small, { rows: ['a', 'b'] }), scriptedMeter(script))).groups;
    expect(group.params).toEqual({ bs: 256, ipt: 4 });
    expect(variantOf(group, 'bs=64,ipt=8')).toMatchObject({ status: 'wrong', reason: 'b: scripted' });
    expect(variantOf(group, 'bs=64,ipt=8').speedup).toBeUndefined();
  });

  test('refuses finalists that go wrong only when measured again, and calls up the next', async () => {
    const seen = new Set();
    const script = (params) => {
      const again = seen.size === seen.add(paramsText(params)).size;
      return isDefault(params) ? 200 : again && params.n <= 3 ? 'wrong' : 100 + params.n;
    };
    const [group] = (await tune(task({ n: range(1, 5) }), scriptedMeter(script))).groups;
    expect(group).toMatchObject({ verdict: 'tuned', params: { n: 4 } });
  });

  test('records each kind of fault and goes on', async () => {
    const faults = ['compile', 'crash', 'timeout', 'error', 'skipped', 'unchecked'];
    const meter = scriptedMeter((params) => (isDefault(params) ? 200 : (faults[params.n] ?? 100)));
    const [group] = (await tune(task({ n: range(0, 6) }), meter)).groups;
    expect(faults.map((_, n) => variantOf(group, `n=${n}`).status)).toEqual(faults);
    expect(group.params).toEqual({ n: 6 });
    expect(meter.calls[1].timeoutSecs).toBe(5);
  });

  test('refuses a benchmark without a check', async () => {
    await expect(
      tune(
        task(small),
        scriptedMeter(() => 'unchecked'),
      ),
    ).rejects.toThrow(/row has no output check/);
  });

  test('leaves out the rows that the default skips, and gives up a group whose default fails', async () => {
    const script = (params, id) => ({ huge: 'skipped', broken: 'wrong' })[id] ?? bowl(params);
    const tasks = [task(small, { id: 'a', rows: ['broken'] }), task(small, { id: 'b', rows: ['huge', 'fine'] })];
    const [a, b] = (await tune(tasks, scriptedMeter(script))).groups;
    expect(a).toEqual({ id: 'a', params: {}, verdict: 'failed', reason: 'broken: scripted' });
    expect(b.search.rows.map(({ weight }) => weight)).toEqual([0, 1]);
    expect(b.verdict).toBe('tuned');
  });

  test('names a winner among equal variants with 3% noise in few of 100 searches', async () => {
    let winners = 0;
    for (let seed = 0; seed < 100; seed++) {
      const noise = randomF32(100, seed, { min: 0.95, max: 1.05 });
      const [group] = (
        await tune(
          task(small),
          scriptedMeter((_params, _id, call) => 100 * noise[call]),
        )
      ).groups;
      if (group.verdict === 'tuned') winners++;
      else expect(group).toMatchObject({ verdict: 'default', params: {} });
    }
    expect(winners).toBeLessThanOrEqual(10);
  });

  test('is not fooled by a GPU that speeds up during the search', async () => {
    const [group] = (
      await tune(
        task(small),
        scriptedMeter((_params, _id, call) => (call < 4 ? 120 : 100)),
      )
    ).groups;
    expect(group.verdict).toBe('default');
  });

  test('measures against a given baseline, and keeps it if nothing is better', async () => {
    const meter = scriptedMeter(bowl);
    const [group] = (await tune(task(small, { baseline: { ipt: 4, bs: 256 } }), meter)).groups;
    expect(group).toMatchObject({ verdict: 'default', params: { bs: 256, ipt: 4 } });
    expect(meter.calls.some(({ params }) => isDefault(params))).toBe(false);
  });
});

describe('the search of a large space', () => {
  const large = { a: range(1, 16), b: range(1, 16), c: range(1, 16) };
  const hill = ({ a = 1, b = 1, c = 1 }) => 100 + Math.abs(a - 5) + Math.abs(b - 11) + Math.abs(c - 9);
  const rows = ['cheap', 'costly'];
  const run = async (seed) => {
    const meter = scriptedMeter(hill, { secs: (_params, id) => (id === 'cheap' ? 0.1 : 1) });
    return { meter, group: (await tune(task(large, { rows, seed }), meter)).groups[0] };
  };

  test.each([1, 2, 3, 4, 5])(
    'ends within two percent of the best on a sample, inside the budget (seed %i)',
    async (seed) => {
      const { meter, group } = await run(seed);
      expect(group).toMatchObject({ verdict: 'tuned', search: { exhausted: false, allowed: 4096 } });
      expect(hill(group.params)).toBeLessThanOrEqual(102);
      expect(meter.now()).toBeLessThanOrEqual(60);
    },
  );

  test('refines a good baseline in a few tries', async () => {
    const baseline = { a: 5, b: 11, c: 8 };
    const [group] = (await tune(task(large, { baseline }), scriptedMeter(hill), { budgetSecs: 3 })).groups;
    expect(group.params).toEqual({ a: 5, b: 11, c: 9 });
  });

  test('drops most variants before their costly row', async () => {
    const { variants } = (await run(1)).group.search;
    const dropped = variants.filter(({ status, times_ns }) => status === 'dropped' && times_ns[1] === null);
    expect(dropped.length).toBeGreaterThan(variants.length / 2);
  });

  test('is the same for a seed, and differs with another', async () => {
    const [first, again, other] = [await run(1), await run(1), await run(2)].map(({ meter }) => meter.calls);
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  test('shares the budget equally among groups, and passes on what a small one leaves', async () => {
    const meter = scriptedMeter((params, id) => (id === 'a' ? 100 : hill(params)));
    const tasks = ['a', 'b', 'c'].map((id) => task(id === 'a' ? { n: [1] } : large, { id, rows: [id] }));
    await tune(tasks, meter);
    const [a, b, c] = ['a', 'b', 'c'].map((row) => 0.1 * meter.calls.filter(({ id }) => id === row).length);
    expect(a).toBeLessThan(1);
    expect(Math.min(b, c)).toBeGreaterThan(28);
    expect(a + b + c).toBeLessThanOrEqual(60);
  });
});

test('a budget that is too short for all groups gives verdicts on the first ones', async () => {
  const tasks = range(1, 9).map((id) => task(small, { id: `${id}` }));
  const meter = scriptedMeter((params) => (isDefault(params) ? 200 : 100), { stopAfter: 20 });
  const { groups } = await tune(tasks, meter, { budgetSecs: 2 });
  expect(groups.map(({ verdict }) => verdict)).toEqual(['tuned', 'tuned', 'unfinished']);
});

describe('an interrupted search', () => {
  const tasks = ['a', 'b', 'c'].map((id) => task(small, { id, rows: [id], settings: { size: 1 } }));
  const interrupted = () => tune(tasks, scriptedMeter(bowl, { stopAfter: 36 }));

  test('keeps the best so far', async () => {
    const { groups } = await interrupted();
    expect(groups.map(({ verdict }) => verdict)).toEqual(['tuned', 'unfinished']);
    const tried = groups[1].search.variants.map(({ params }) => bowl(params));
    expect(bowl(groups[1].params)).toBe(Math.min(...tried));
  });

  test('is resumed without repeating a finished group or a variant', async () => {
    const earlier = await interrupted();
    const meter = scriptedMeter(bowl);
    const { groups } = await tune(tasks, meter, { earlier });
    expect(groups.map(({ params }) => paramsText(params))).toEqual(Array(3).fill('bs=256,ipt=4'));
    const counts = ['a', 'b', 'c'].map((row) => meter.calls.filter(({ id }) => id === row).length);
    expect(counts).toEqual([0, counts[2] - earlier.groups[1].search.variants.length, 29]);
  });

  test.each([
    [{ adapter: 'Other' }, {}, /tuned on Scripted, and this is Other/],
    [{}, { settings: { size: 2 } }, /for a, size was 1 and is now 2/],
    [{}, { baseline: { bs: 64, ipt: 1 } }, /--baseline was not set and is now bs=64,ipt=1/],
    [{}, { rows: [{ id: 'z', weight: 1 }] }, /the row a is no longer selected/],
  ])('is not resumed under other conditions: %j %j', async (options, change, message) => {
    const earlier = await interrupted();
    await expect(tune({ ...tasks[0], ...change }, scriptedMeter(bowl), { earlier, ...options })).rejects.toThrow(
      message,
    );
  });
});
