import { expect, test } from 'vitest';
import { merge } from '../../src/analysis/compare/merge.js';
import { resultProblem } from '../../src/results/validate.js';
import { failed, result, row, run, skipped } from '../support/results.js';

const outcomes = [
  row({ n: 0 }),
  skipped({ n: 1 }),
  row({ n: 2 }, 5, { index: 2, noise_timeout: true }),
  failed({ n: 3 }),
];
const whole = result(outcomes);

const shard = (index: number, edit?) =>
  run(
    `${index}.json`,
    outcomes.filter((_, at) => at % 3 === index - 1),
    (context) => {
      context.shard = { ...whole.context.shard, index, count: 3 };
      context.general.host_name = `node${index % 2}`;
      context.general.gpu.pci_bus_id = `card${index}`;
      context.settings.json_out = `${index}.json`;
      edit?.(context);
    },
  );

test('shards in any order merge into the whole run', () => {
  const { result: merged } = merge([shard(3), shard(1), shard(2)]);
  expect(resultProblem(merged)).toBeUndefined();
  expect(merged).toEqual({
    ...whole,
    context: {
      ...whole.context,
      general: { ...whole.context.general, host_name: 'node0+node1' },
      settings: { ...whole.context.settings, json_out: '' },
    },
    summary: { noise_timeouts: 1, elapsed_secs: { host: 6, gpu: 1 } },
  });
});

test('missing and unfinished shards are named, and can be let through as an incomplete result', () => {
  const parts = [shard(2, (context) => (context.complete = false))];
  expect(() => merge(parts)).toThrow('Missing shards: 1/3, 3/3.\n2.json is incomplete.');
  expect(merge(parts, true).result).toMatchObject({ context: { complete: false }, skipped: whole.skipped });
});

test.each([
  [(c) => (c.settings.hot = true), 'hot is false in 1.json but true in 3.json'],
  [(c) => (c.general.gpu.name = 'Other'), 'adapter is "Test GPU" in 1.json but "Other" in 3.json'],
  [(c) => (c.plugins[0].settings.size = 1), 'size of the plugin test is 134217728 in 1.json but 1 in 3.json'],
  [(c) => (c.settings.tuned = 'tuned.json'), 'the use of --tuned is false'],
  [(c) => (c.plugins[0].version = '2.0.0'), 'version of the plugin test is "1.0.0" in 1.json but "2.0.0" in 3.json'],
  [(c) => (c.shard.selection_hash = 'other'), 'shards of different selections'],
  [(c) => (c.shard.count = 4), '1.json is one of 3 shards, but 3.json is one of 4'],
  [(c) => (c.shard.index = 2), '2.json and 3.json overlap: both hold shard 2/3'],
])('a part that does not belong is refused (%#)', (edit, message) => {
  expect(() => merge([shard(1), shard(2), shard(3, edit)], true)).toThrow(message);
});

test('parts that started more than 12 hours apart get a warning, in whatever time zone', () => {
  const warningsWith = (date) => merge([shard(1), shard(2, (c) => (c.general.date = date)), shard(3)]).warnings;
  expect(warningsWith('2026-01-01T07:04:05-08:00')).toEqual([]);
  expect(warningsWith('2026-01-01T23:04:04+08:00')).toEqual([
    expect.stringMatching(/^2\.json \(2026-01-01T23:04:04\+08:00\) started more than 12 hours before 3\.json/),
  ]);
});

test('an outdated shard is named, and marks the result if it is let through', () => {
  const outdated_since = '2026-01-03T00:00:00Z';
  const parts = [shard(1), shard(2, (c) => Object.assign(c, { outdated_since })), shard(3)];
  expect(() => merge(parts)).toThrow(
    `2.json is outdated: a later run to its path, at ${outdated_since}, measured nothing`,
  );
  expect(merge(parts, true).result.context).toMatchObject({ complete: false, outdated_since });
});

test('two parts must agree on a plugin that the first part lacks', () => {
  const withOption = (mode) => (c) => c.plugins.push({ name: 'late', version: '', settings: {}, options: { mode } });
  expect(() => merge([shard(1), shard(2, withOption('a')), shard(3, withOption('b'))])).toThrow('option late.mode');
});

test('whole runs merge unless they share a row', () => {
  const [scan, fill] = [run('scan.json', [row({})]), run('fill.json', [row({ algo: 'fill' })])];
  const { context, specializations } = merge([scan, fill]).result;
  expect(context.general).toMatchObject({ algorithm: 'fill+scan', specialization_count: 2 });
  expect(specializations.map(({ index, id }) => [index, id])).toEqual([
    [0, 'fill/'],
    [1, 'scan/'],
  ]);
  expect(() => merge([scan, run('again.json', [failed({})])])).toThrow('both hold the row "scan/"');
});

test('a merge names only the commit that all parts have, and is dirty if any is', () => {
  const merged = (...revisions) =>
    merge(revisions.map((revision, at) => shard(at + 1, ({ general }) => Object.assign(general, revision)))).result
      .context.general;
  const clean = { commit_hash: 'abc', branch_name: 'main', dirty: false };
  expect(merged(clean, clean, { ...clean, dirty: true })).toMatchObject({ ...clean, dirty: true });
  expect(merged(clean, clean, { ...clean, commit_hash: 'def' })).not.toHaveProperty('commit_hash');
});

test('an empty architecture of an older part is filled in', () => {
  const older = run('old.json', outcomes, ({ general }) => (general.gpu.arch = ''));
  expect(merge([older]).result.context.general.gpu.arch).toBe('Test GPU');
});

/** A part that ran between two seconds of a minute. */
function timed(n: number, [from, to]: number[], card: string, { host = 'lab', isSoftware = false } = {}) {
  const part = run(`${n}.json`, [row({ n }, 5, { elapsed_secs: { host: 15, gpu: 1 } })], ({ general }) => {
    Object.assign(general, { host_name: host, date: `2026-01-02T04:00:${from}+01:00` });
    Object.assign(general.gpu, { pci_bus_id: card, is_software: isSoftware });
  });
  if (to) part.result.summary.ended = `2026-01-02T03:00:${to}Z`;
  return part;
}

test.each([
  ['on one card', [10, 30], 'a', 'a', {}, '1.json and 2.json (for 10 s) ran at the same time on the card a of lab.'],
  ['on a card that one cannot name', [10, 30], 'a', '', {}, 'nothing shows that they had different cards'],
  ['of an older version, by the time of their rows', [10], 'a', 'a', {}, '(for 5 s)'],
  ['on two cards', [10, 30], 'a', 'b', {}, undefined],
  ['on two machines', [10, 30], 'a', 'a', { host: 'other' }, undefined],
  ['one after the other', [10, 20], 'a', 'a', {}, undefined],
])('parts that ran %s', (_, span, first, second, options, warning) => {
  const { warnings } = merge([timed(1, span, first), timed(2, [20, 40], second, options)]);
  expect(warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
});

test('many parts that shared a software adapter get one warning', () => {
  const { warnings } = merge([1, 2, 3, 4].map((n) => timed(n, [10, 30], '', { isSoftware: true })));
  expect(warnings).toEqual([expect.stringContaining('and 1 more pairs, ran at the same time on the software adapter')]);
});
