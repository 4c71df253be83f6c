import { execa } from 'execa';
import { expect, test } from 'vitest';
import { historyOf } from '../../src/analysis/history/index.js';
import { formatHistory } from '../../src/analysis/report/formats.js';
import { formatNdjson } from '../../src/analysis/report/json.js';
import { readLog } from '../../src/host/files/git-log.js';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { writeFiles } from '../support/plugins.js';
import { failed, HOSTILE, row, runOf, skipped } from '../support/results.js';

const hash = (n: number) => String(n).repeat(40);
const timesOf = ({ series }) => series.map(({ points }) => points.map(({ ns }) => Math.round(ns / 1000)));

test("a commit's point is the median of its runs, and dirty runs and those of no commit stand apart", () => {
  const runs = [
    ...[100e3, 900e3, 110e3].map((time, at) => runOf(hash(1), 1 + 2 * at, [row({}, time)])),
    runOf(hash(1), 2, [row({}, 50e3)], ({ general }) => (general.dirty = true)),
    runOf(undefined, 4, [row({}, 70e3)]),
    runOf(hash(2), 6, [row({}, 1, { items_per_second: 0 })]),
  ];
  const history = historyOf('runs', runs, [], 2);
  expect(history.commits.map(({ label }) => label)).toEqual(['1111111', '1111111-dirty', '2026-03-04T12:00:00']);
  expect([timesOf(history), history.leftOut]).toEqual([[[110, 50, 70]], ['6.json has no times.']]);
});

test('each card, runtime and way of measuring has its own line, so a change of them is no step', () => {
  const edits = [
    () => {},
    ({ general }) => (general.gpu.name = 'Other GPU'),
    ({ general }) => (general.runtime = { name: 'chrome', version: '1' }),
    ({ settings }) => (settings.hot = true),
  ];
  const runs = edits.flatMap((edit, line) =>
    [1, 2].map((n) => runOf(hash(2 * line + n), 2 * line + n, [row({}, 1e5 * (line + 1))], edit)),
  );
  const history = historyOf('runs', runs, [], 2);
  expect(history.lines.map(({ label }) => label)).toEqual([
    'Test GPU, node',
    'Other GPU, node',
    'Test GPU, chrome',
    'Test GPU, node (hot true)',
  ]);
  expect(timesOf(history)).toEqual([100, 200, 300, 400].map((time) => [time, time]));
  expect(history.series.flatMap(({ steps }) => steps)).toEqual([]);
});

test('twice the items in twice the time is no step', () => {
  const runs = [1, 1, 2, 2].map((n, at) => runOf(hash(at), at + 1, [row({}, n * 1e5, { items: n * 1000 })]));
  expect(timesOf(historyOf('runs', runs, [], 2))).toEqual([[200, 200, 200, 200]]);
});

const stepping = (commits: string[], meta = {}) =>
  commits.map((commit, at) => runOf(commit, 20 - at, [row({ n: 1, ...meta }, at < 3 ? 100e3 : 120e3), row({ n: 2 })]));

test("report DIR lists the steps in git's order, although the commits were measured backwards", async () => {
  const cwd = scratchFolder();
  const git = (...args) =>
    execa('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      env: { GIT_COMMITTER_DATE: '2026-02-01T00:00:00Z' },
    });
  await git('init');
  for (const n of [0, 1, 2, 3, 4, 5]) await git('commit', '--allow-empty', '--message', `Change ${n}`);
  const commits = (await git('rev-list', '--reverse', 'HEAD')).stdout.split('\n');
  const [first, ...others] = stepping(commits.with(1, commits[1].slice(0, 10)));
  writeFiles(cwd, {
    'runs/first.NDJSON': `\ufeff${formatNdjson(first.result).replaceAll('\n', '\r\n')}`,
    ...Object.fromEntries(others.map(({ label, result }) => [`runs/march/${label}`, result])),
    'runs/.hidden/other.json': '{}',
  });
  const [before, at] = [2, 3].map((n) => commits[n].slice(0, 7));
  const [table, markdown, lenient] = await Promise.all(
    [[], ['--format', 'markdown'], ['--threshold', '25']].map((flags) =>
      inProcess(['report', 'runs', ...flags], { cwd }),
    ),
  );
  expect(table.stdout).toContain(`6 runs of 6 commits, with 2 rows.`);
  expect(table.stdout).toContain(
    [
      `${at} (2026-02-01) Change 3\n`,
      'Step    Change    Before     After  Since    Row',
      `slower  +20.0%  100.0 µs  120.0 µs  ${before}  scan/n: 1\n`,
      '1 step at 1 commit: 1 slower, 0 faster.',
    ].join('\n'),
  );
  expect(markdown.stdout).toContain(`| **slower** | +20.0% | 100.0 µs | 120.0 µs | \`${before}\` | \`scan/n: 1\` |`);
  expect(lenient.stdout).toMatch(/No row stepped\.$/);

  const odd = ['--output=stolen', hash(9), commits[0]].map((commit) => runOf(commit, 1, []));
  expect(await readLog(odd, [scratchFolder(), cwd])).toMatchObject([{ hash: commits[0], subject: 'Change 0' }]);
  const refused = await inProcess(['report', 'runs', '--format', 'html', '--out', 'runs/first.NDJSON'], { cwd });
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining('would replace a file')]);
});

test('without git the dates give the order, the report says so, and hostile text stays text', async () => {
  const history = historyOf(HOSTILE[4], stepping([1, 2, 3, 4, 5, 6].map(hash), { text: HOSTILE[4] }), [], 2);
  const table = await formatHistory(history, 'table');
  expect(table).toMatch(/git does not know them here: 6 commits[^]*3333333[^]*faster +-16\.7%/);
  expect([table.includes('\u001b'), table.includes('line\\nbreak \\u001b[31m')]).toEqual([false, true]);
});

test('a step says when the machine changed with it, and a row that now fails is named', async () => {
  const later = ({ general }) => {
    general.backend.driver_version = '2.0';
    general.gpu.copy_bytes_per_second /= 1.2;
  };
  const runs = [1, 2, 3, 4].map((n) =>
    n < 3
      ? runOf(hash(n), n, [row({ n: 1 }), row({ n: 2 })])
      : runOf(hash(n), n, [row({ n: 1 }, 120e3), failed({ n: 2 })], later),
  );
  expect(await formatHistory(historyOf('runs', runs, [], 2), 'table')).toMatch(
    /new driver, ceiling moved {2}scan\/n: 1[^]*1 row still failing, since 3333333\./,
  );
});

test('a folder of dry runs is refused', () => {
  const dry = runOf(hash(1), 1, [row({}, 1, { items_per_second: 0 })]);
  expect(() => historyOf('runs', [dry], [], 2)).toThrow('No run in runs has a measured row');
});

const changesIn = (runs) =>
  historyOf('runs', runs, [], 2).series.map(({ statusChanges }) =>
    statusChanges.map(({ status, to, isOngoing }) => `${status} ${to}${isOngoing ? ' on' : ''}`).join(', '),
  );

test.each([
  ['mmffmm', 'failed 2, recovered 4'],
  ['mmmff', 'failed 3 on'],
  ['ff', 'failed 0 on'],
  ['ss', ''],
  ['mssff', 'skipped 1, failed 3 on'],
  ['mf-fm', 'failed 1, recovered 4'],
  ['mf-', 'failed 1'],
])('a row that is measured, fails, is skipped or is absent as in %s has %j', (statuses, expected) => {
  const makers = { m: row, f: failed, s: skipped, '-': () => row({ other: 1 }) };
  expect(changesIn([...statuses].map((each, at) => runOf(hash(at), at + 1, [makers[each]({})])))[0]).toBe(expected);
});

test('a row breaks if one run of a commit fails it, or its plugin fails to load', () => {
  expect(
    changesIn([row({}), row({}), failed({})].map((each, at) => runOf(hash(Math.sign(at)), at + 1, [each]))),
  ).toEqual(['failed 1 on']);
  const other = row({ algo: 'other' }, 1e5, { plugin: 'other' });
  const unloaded = (context) =>
    Object.assign(context, {
      plugins: [{ ...context.plugins[0], name: 'other' }],
      failed_plugins: [{ name: './scan.ts', reason: 'Unexpected token' }],
    });
  const runs = [runOf(hash(1), 1, [row({}), other]), ...[2, 3].map((n) => runOf(hash(n), n, [other], unloaded))];
  expect(historyOf('runs', runs, [], 2).series.map(({ gaps }) => gaps.map(({ reason }) => reason))).toEqual([
    [],
    Array(2).fill('The plugin ./scan.ts gave no rows: Unexpected token'),
  ]);
});

test('the terminal names the commit at which a row broke, with the reason, and a gradual change', async () => {
  const runs = [0, 1, 2, 3, 4, 5, 6, 7].map((n) =>
    runOf(hash(n), n + 1, [n < 2 ? row({ n: 1 }) : failed({ n: 1 }), row({ n: 2 }, 1e5 * 1.015 ** n)]),
  );
  expect(await formatHistory(historyOf('runs', runs, [], 2), 'table')).toContain(
    [
      '2222222 (2026-03-03)\n',
      'Status  Since    Note           Row        Reason',
      'failed  1111111  still failing  scan/n: 1  wrong at index 3\n',
      'Gradual changes\n',
      'Trend   Change    Before     After  Since    Until    Row',
      'slower   +9.3%  100.7 µs  110.2 µs  0000000  7777777  scan/n: 2\n',
      'No row stepped. 1 gradual change: 1 slower, 0 faster. 1 row still failing, since 2222222.',
    ].join('\n'),
  );
});

test('what cannot be read in a folder is left out and named, unless nothing else is there', async () => {
  const bad = { 'runs/empty.json': '', 'runs/half.json': '{"context": {', 'runs/package.json': { name: 'x' } };
  const cwd = writeFiles(scratchFolder(), bad);
  const causes = /empty\.json is empty[^]*half\.json is truncated[^]*package\.json is JSON, but not/;
  expect(await inProcess(['report', 'runs'], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(causes),
  });
  writeFiles(cwd, { 'runs/good.json': runOf(hash(1), 1, [row({})]).result });
  const [table, csv, named] = await Promise.all(
    [[], ['--format', 'csv'], ['runs/half.json']].map((more) => inProcess(['report', 'runs', ...more], { cwd })),
  );
  expect(table).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringMatching(causes) });
  expect(csv).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(causes),
    stdout: expect.stringContaining('scan/'),
  });
  expect(named.exitCode).toBe(2);
});
