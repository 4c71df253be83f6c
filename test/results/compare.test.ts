import { describe, expect, test } from 'vitest';
import { compare, compareBy } from '../../src/analysis/compare/index.js';
import { parseResult } from '../../src/results/parse.js';
import { amdFile, failed, row, run, skipped } from '../support/results.js';

const side = (...runs) => ({ label: runs[0].label, runs });
const defaults = { thresholdPercent: 2 };
const between = (base, next, options = {}, edit?) =>
  compare(side(run('base', base)), side(run('new', next, edit)), { ...defaults, ...options });
const verdicts = ({ rows }) => rows.map(({ id, verdict }) => `${id} ${verdict}`);

describe('verdicts', () => {
  test('rows come worst first, with the geometric mean of their changes', () => {
    const times = [50e3, 100e3, 110e3, 200e3];
    const comparison = between(
      times.map((_, n) => row({ n })),
      times.map((time, n) => row({ n }, time)),
    );
    expect(verdicts(comparison)).toEqual([
      'scan/n: 3 slower',
      'scan/n: 2 slower',
      'scan/n: 1 same',
      'scan/n: 0 faster',
    ]);
    expect(comparison.rows[1]!.change_percent).toBeCloseTo(10);
    expect(comparison.geometric_mean_percent).toBeCloseTo((1.1 ** 0.25 - 1) * 100);
    expect(comparison.passed).toBe(false);
  });

  test('the time of a side with a hundred runs is still their mean', () => {
    const runs = (label) =>
      Array.from({ length: 100 }, (_, at) => run(`${label}${at}`, [row({ n: 0 }, at % 2 ? 1e6 : 4e6)]));
    const [{ base }] = compare(side(...runs('base')), side(...runs('new')), defaults).rows;
    expect(base.time_ns).toBeCloseTo(2e6, 0);
  });

  test('the change is per item', () => {
    expect(between([row({})], [row({}, 200e3, { items: 2 ** 25 })]).rows[0]!.change_percent).toBeCloseTo(0);
  });

  test("a change under the threshold or under the timer's floor is none", () => {
    expect(between([row({})], [row({}, 110e3)], { thresholdPercent: 15 }).counts.same).toBe(1);
    expect(between([row({}, 2000)], [row({}, 2400)]).counts.same).toBe(1);
    expect(between([row({}, 2000)], [row({}, 2600)]).counts.slower).toBe(1);
  });

  test('a change inside the noise is unsure, but one stray batch hides nothing', () => {
    const noisy = [80e3, 90e3, 105e3, 120e3, 130e3];
    expect(between([row({})], [row({}, noisy)])).toMatchObject({ passed: true, counts: { unsure: 1 } });
    expect(between([row({})], [row({}, [110.1e3, 110e3, 900e3, 109.9e3, 110e3])]).counts.slower).toBe(1);
  });

  test('a single run that ended noisy gives no verdict, and repeats do', () => {
    const noisy = (time) => [row({}, time, { noise_timeout: true })];
    for (const [base, next] of [
      [noisy(100e3), noisy(1005e3)],
      [[row({})], noisy(1005e3)],
      [noisy(100e3), noisy(100e3)],
    ]) {
      const comparison = between(base, next);
      expect(comparison).toMatchObject({ passed: true, counts: { unsure: 1 } });
      expect(comparison.rows[0]).not.toHaveProperty('interval_percent');
    }
    const repeats = (name, time) => side(run(`${name}1`, noisy(time)), run(`${name}2`, noisy(time * 1.01)));
    expect(compare(repeats('base', 100e3), repeats('new', 200e3), defaults).counts.slower).toBe(1);
  });

  test('a comparison within one run warns of its order, and points to ab', () => {
    const { notes } = compareBy(side(run('one', [row({ impl: 'a' }), row({ impl: 'b' })])), 'impl', 'a', defaults);
    expect(notes).toEqual([expect.stringMatching(/one after another.*primbench ab --by/)]);
  });

  test("AMD's rows go by items per second and their noise", () => {
    const read = (rows) => side({ label: 'amd', ...parseResult(JSON.stringify(amdFile(rows)), 'amd') });
    const base = read([
      [{ n: 0 }, 1.1e11],
      [{ n: 1 }, 1.1e11],
    ]);
    const comparison = compare(
      base,
      read([
        [{ n: 0 }, 1e11],
        [{ n: 1 }, 1e11, 8],
      ]),
      defaults,
    );
    expect(verdicts(comparison)).toEqual(['scan/n: 0 slower', 'scan/n: 1 unsure']);
    expect(comparison.rows[0]!.change_percent).toBeCloseTo(10);
    expect(compare(base, base, defaults).passed).toBe(true);
  });

  test('a tuned row pairs with its default one', () => {
    const tuned = [row({ n: 0, cfg: { bs: 64 } }, 80e3)];
    const comparison = between([row({ n: 0, cfg: 'default' })], tuned, {}, (c) => (c.settings.tuned = 'tuned.json'));
    expect(verdicts(comparison)).toEqual(['scan/n: 0 faster']);
  });
});

describe('the gate', () => {
  const base = [row({ n: 0 }), row({ n: 1 })];

  test.each([
    ['missing', []],
    ['skipped', [skipped({ n: 1 })]],
    ['failed', [failed({ n: 1 })]],
    ['unverified', [row({ n: 1 }, 100e3, { verified: false })]],
  ])('fails on a row that is now %s, unless that is allowed or filtered out', (state, now) => {
    const next = [row({ n: 0 }), ...now];
    expect(between(base, next)).toMatchObject({ passed: false, lost: [{ id: 'scan/n: 1', state }] });
    expect(between(base, next, { allowMissing: true }).passed).toBe(true);
    expect(between(base, next, { keep: ({ name }) => name === 'n: 0' }).passed).toBe(true);
  });

  test('fails on a row that fails in just one repeat', () => {
    const next = side(run('1', base), run('2', [row({ n: 0 }), failed({ n: 1 })]));
    expect(compare(side(run('base', base)), next, defaults)).toMatchObject({
      passed: false,
      lost: [{ state: 'failed' }],
    });
  });

  test('passes with new rows, and with rows that were skipped before too', () => {
    const comparison = between([...base, skipped({ n: 2 })], [...base, skipped({ n: 2 }), row({ n: 3 })]);
    expect(comparison).toMatchObject({ passed: true, lost: [], added: ['scan/n: 3'] });
  });

  test.each([
    [(c) => (c.complete = false), 'new is incomplete'],
    [(c) => (c.general.gpu.name = 'Other'), 'adapter is "Test GPU" in base but "Other" in new'],
    [(c) => (c.settings.seed = 1), 'seed is 42 in base but 1 in new'],
  ])('refuses runs that do not match, and says so when forced (%#)', (edit, message) => {
    expect(() => between(base, base, {}, edit)).toThrow(message);
    expect(between(base, base, { force: true }, edit).notes).toContain(`Forced: ${message}.`);
  });

  test('refuses a run whose copy ceiling shows a slower GPU, but not a slower CPU or a small drift', () => {
    const ceiling =
      (factor, is_software = false) =>
      ({ general: { gpu } }) =>
        Object.assign(gpu, { copy_bytes_per_second: gpu.copy_bytes_per_second * factor, is_software });
    expect(() => between(base, base, {}, ceiling(0.6))).toThrow('the copy ceiling is 40% lower in new than in base');
    expect(() => between(base, base, {}, ceiling(1.25))).toThrow('20% lower in base than in new');
    expect(between(base, base, {}, ceiling(0.95)).passed).toBe(true);
    expect(between(base, base, {}, ceiling(0.6, true)).passed).toBe(true);
  });

  describe('under throttling', () => {
    const held = (time) => [row({ n: 0 }), row({ n: 1 }, time, { throttled: ['power'] })];

    test('blames no kernel for a throttled NEW, and trusts no throttled BASE', () => {
      const rows = 'where 1 of the rows took longer, such as "scan/n: 1"';
      expect(() => between(base, held(150e3))).toThrow(`throttled in new, ${rows}`);
      expect(() => between(held(150e3), base)).toThrow(`throttled in base, ${rows}`);
      expect(() => compareBy(side(run('file', held(150e3))), 'n', '1', defaults)).toThrow(`throttled in file, ${rows}`);
      expect(between(base, held(150e3), { force: true }).rows[0].new.throttled_runs).toBe(1);
    });

    test('refuses one throttled repeat, whose spread would hide a regression', () => {
      const steady = side(run('1', base), run('2', base), run('3', base));
      const regressed = [row({ n: 0 }), row({ n: 1 }, 105e3)];
      const next = side(run('4', regressed), run('5', regressed), run('6', held(170e3)));
      expect(() => compare(steady, next, defaults)).toThrow('throttled in 6,');
    });

    test('only notes it where it moved nothing, or held both sides back', () => {
      const notes = [/1 of the rows of BASE, which can hide/, /1 of the rows of NEW/].map((text) =>
        expect.stringMatching(text),
      );
      expect(between(base, held(101e3))).toMatchObject({ passed: true, notes: notes.slice(1) });
      expect(between(held(150e3), held(151e3))).toMatchObject({ passed: true, notes });
      expect(between(held(150e3), held(170e3))).toMatchObject({ passed: false, notes });
    });

    test('still finds a row that is slower than a throttled BASE', () => {
      expect(between(held(100e3), [row({ n: 0 }), row({ n: 1 }, 120e3)]).counts.slower).toBe(1);
    });
  });

  test('notes that NEW is only a copy of BASE', () => {
    expect(between(base, base).notes).toEqual([expect.stringContaining('new holds the very same run as base')]);
    expect(between(base, [row({ n: 0 }), row({ n: 1 }, 100.1e3)]).notes).toEqual([]);
  });

  test('pays no heed to paths, formatting, host and date', () => {
    const edit = ({ settings, general }) => {
      Object.assign(settings, { json_out: 'other.json', spaces_per_indent: 0, filters: ['n'] });
      Object.assign(general, { host_name: 'other', date: '2030-01-01T00:00:00Z' });
    };
    expect(between(base, base, {}, edit).passed).toBe(true);
  });

  test('refuses rows from different clocks, and rows with a single batch', () => {
    expect(() => between([row({})], [row({}, 1e5, { timer: 'wall_clock' })])).toThrow('the timer of "scan/"');
    expect(() => between([row({})], [row({}, [900e3])])).toThrow('a single batch');
  });

  test('refuses a dry run, a folder of shards and runs without a common row, even when forced', () => {
    const force = { ...defaults, force: true };
    const shards = [1, 2].map((index) => run(`${index}`, base, (c) => Object.assign(c.shard, { index, count: 2 })));
    expect(() => between(base, base, force, (c) => (c.settings.dry = true))).toThrow('new is a dry run');
    expect(() => compare(side(...shards), side(...shards), force)).toThrow('shards, not repeats');
    expect(() => between(base, [row({ n: 9 })], force)).toThrow('No rows pair');
  });
});

describe('comparing by a meta key', () => {
  const rows = [
    row({ impl: 'luma', n: 0 }, 700e3),
    row({ impl: 'ours', n: 0 }),
    row({ impl: 'naive', n: 0 }, 900e3),
    row({ n: 0 }),
  ];
  const by = (outcomes, key, value) => compareBy(side(run('file', outcomes)), key, value, defaults);

  test('holds every other value against the given one', () => {
    const comparison = by(rows, 'impl', 'luma');
    expect(verdicts(comparison)).toEqual(['scan/impl: naive, n: 0 slower', 'scan/impl: ours, n: 0 faster']);
    expect(comparison.rows.map(({ base_id }) => base_id)).toEqual(Array(2).fill('scan/impl: luma, n: 0'));
  });

  test('works on algo, and finds a number however it is spelled', () => {
    expect(verdicts(by([row({}), row({ algo: 'other' }, 50e3)], 'algo', 'scan'))).toEqual(['other/ faster']);
    expect(verdicts(by([row({ p: '0.50' }), row({ p: '0.75' })], 'p', '0.5'))).toEqual(['scan/p: 0.75 same']);
  });

  test('counts a base row without a partner as lost', () => {
    expect(by([...rows, row({ impl: 'luma', n: 1 })], 'impl', 'luma').lost).toMatchObject([{ state: 'missing' }]);
  });

  test('lists the choices when the key or the value is unknown', () => {
    expect(() => by(rows, 'impl', 'cub')).toThrow('values of impl are: luma, naive, ours');
    expect(() => by(rows, 'kind', 'luma')).toThrow('meta keys are: algo, impl, n');
  });
});
