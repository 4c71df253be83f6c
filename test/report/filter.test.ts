import { expect, test } from 'vitest';
import { named } from '../../src/analysis/report/page-data/comparison.js';
import { runsPage } from '../../src/analysis/report/page-data/runs.js';
import { matches, whyEmpty } from '../../src/analysis/report/page/filter/search.js';
import { suggestions } from '../../src/analysis/report/page/filter/suggest.js';
import { termsOf } from '../../src/analysis/report/page/filter/terms.js';
import { vocabularyOf } from '../../src/analysis/report/page/filter/vocabulary.js';
import { HOSTILE, row, run } from '../support/results.js';

function filterOver(outcomes) {
  const { rows } = runsPage([run('a.json', outcomes)], 2);
  const vocabulary = vocabularyOf(rows, () => []);
  const placeOf = (at) => outcomes.findIndex(({ id }) => id === rows[at].id);
  const found = (filter) => matches(termsOf(filter, vocabulary), vocabulary).map(placeOf).sort();
  return { vocabulary, found };
}

const { vocabulary, found } = filterOver([
  row({ algo: 'select', data_type: 'i32', flag_type: 'i8', probability: '0.50' }),
  row({ algo: 'select', data_type: 'i8', flag_type: 'i32', probability: '0.05' }, 1, {
    gpu_clock: { percent_of_top: 80 },
  }),
  row({ algo: 'fill', type: 'i32', size: 65536 }),
  row({ algo: 'fill', type: 'long long', size: 1e6, cfg: { threads: 64 } }, 1, { verified: false }),
  row({ algo: 'fill_2', type: 'long' }),
]);

test.each([
  ['', [0, 1, 2, 3, 4]],
  ['probability:0.5', [0]],
  ['probability: .05', [1]],
  ['select/data_type: i32, flag_type: i8, probability: 0.50', [0]],
  ['  "fill/size: 65536, type: i32",', [2]],
  ['`fill/size: 65536, type: i32`', [2]],
  ['fill/cfg: { threads: 64 }, size: 1000000, type: long long', [3]],
  ['select/data_type: i8, flag', [1]],
  ['data_type: i8, flag_type: i32', [1]],
  ['algo:fill', [2, 3]],
  ['fill', [2, 3, 4]],
  ['size:64KiB', [2]],
  ['SIZE: 64 kib type=I32', [2]],
  ['size:2^16', [2]],
  ['size:2¹⁶', [2]],
  ['size:976.56 KiB', [3]],
  ['size:128MiB', [0, 1, 4]],
  ['type:i32', [0, 2]],
  ['is:low clock', [1]],
  ['is:"low clock" select', [1]],
  ['type:long long fill', [3]],
  ['type:long', [4]],
  ['type:i8 type:long', [1, 4]],
  ['fill -is:unverified -algo:fill_2', [2]],
  ['probability:', [0, 1]],
])('the filter %j', (filter, rows) => expect(found(filter)).toEqual(rows));

test.each([
  ['type:i33', 'No row has the type “i33”. Did you mean “i32”? Its values are: i8, i32, long, long long.'],
  ['probabilty:1', 'No row has the key “probabilty”. Did you mean “probability”?'],
  ['is:noisy', 'No row is “noisy”. The states here are: low clock, unverified.'],
  ['size:1GiB', 'Its values are: 64KiB, 1000000, 128MiB.'],
  ['sort', 'No row has “sort” in its id.'],
  ['l algo:fill type:i8', '“algo:fill” and “type:i8” each match some rows, but no row matches them together.'],
  ['-l', '“-l” leaves out every row.'],
])('%j leaves nothing, and says why', (filter, why) => {
  expect([found(filter), whyEmpty(filter, vocabulary)]).toEqual([[], expect.stringContaining(why)]);
});

test.each([
  ['fill ty', ['fill type:']],
  ['fill type:', ['fill type:i32 ', 'fill type:long ', 'fill type:long long ']],
  ['clo', ['is:low clock ']],
  ['-size:6', ['-size:64KiB ']],
  ['type:i32', []],
])('after %j it suggests what leaves rows', (filter, expected) => {
  expect(suggestions(filter, vocabulary).map((each) => each.filter)).toEqual(expected);
});

test('any id, and any value that is suggested, finds just its row', () => {
  const texts = [...HOSTILE, '', ' lead', 'a, b: c', '"quoted"', '-x', 'İstanbul', 'a:b'];
  const outcomes = texts.map((text) => row({ 'odd key': text }));
  const odd = filterOver(outcomes);
  expect(outcomes.map(({ id }) => odd.found(id))).toEqual(texts.map((_, at) => [at]));
  const picks = suggestions('odd key:', odd.vocabulary).map(({ filter }) => odd.found(filter));
  expect(picks.sort((a, b) => a[0] - b[0])).toEqual(texts.map((_, at) => [at]));
});

test.each([
  ['scan/', 'scan', []],
  ['a/b/n: 1', 'a/b', [['n', '1']]],
  [
    'scan/path: a/b, type: pair<i32, f64>',
    'scan',
    [
      ['path', 'a/b'],
      ['type', 'pair<i32, f64>'],
    ],
  ],
  [
    'scan/list: a, b, shape: { x: 1, y: 2 }',
    'scan',
    [
      ['list', 'a, b'],
      ['shape', '{ x: 1, y: 2 }'],
    ],
  ],
  [
    'scan/keep: x < 5, type: i8',
    'scan',
    [
      ['keep', 'x < 5'],
      ['type', 'i8'],
    ],
  ],
])('a comparison reads the axes of %j', (id, algo, axes) => expect(named(id)).toMatchObject({ algo, axes }));

test.each([
  [['runs/a.json'], 'runs/a.json'],
  [['/runs/old/a.json', '/runs/older/a.json'], 'old/a.json, older/a.json'],
  [['runs\\a.json', 'runs\\a.json'], 'a.json (1), a.json (2)'],
])('the files %j are known as %s', (labels, title) => {
  const runs = labels.map((label) => run(label, [row({ algo: 'fill' })]));
  expect(runsPage(runs, 2).title).toBe(title);
});

test.each([
  ['1e00', [0]],
  ['1E00000ABCD', [0]],
  ['1e00000-d', [1]],
  ['2222222', [2]],
  ['3333333fff', [3]],
  ['1e00000f', []],
])('commit:%s goes by the start of a hash, and takes an edited tree only where it must', (typed, expected) => {
  const hashes = {
    '1e00000': '1e00000abcd',
    '1e00000-dirty': '1e00000abcd',
    '2222222-dirty': '22222222',
    3333333: '3333333',
  };
  const items = Object.keys(hashes)
    .sort()
    .map((label) => ({ ...named('scan/'), marks: [], label }));
  const commits = vocabularyOf(items, ({ label }) => [['commit', label, hashes[label]]]);
  expect(matches(termsOf(`commit:${typed}`, commits), commits)).toEqual(expected);
});
