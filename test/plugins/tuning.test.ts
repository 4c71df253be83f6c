import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';

const json = async (...args) => JSON.parse((await inProcess([...args, '--json'])).stdout);

test('every built-in algorithm has a space to search', async () => {
  const exclusion = ['--exclude', 'predicate_iterator|device_gather|device_scatter|device_adjacent_difference'];
  const groups = await json('tune', '--dry', ...exclusion);
  const algosOf = (items) => new Set(items.map(({ id }) => id.split('/')[0]));
  expect(algosOf(groups)).toEqual(algosOf(await json('list', ...exclusion)));
  expect(groups.filter(({ allowed }) => allowed < 100)).toEqual([]);
});

test.each([
  [
    'key_type: i16, probability: 0.50.*value_type: i64',
    ['bs=[128,384]', 'ipt=12', 'wif=8', 'swt=2', 'lb=32', 'hold=0'],
  ],
  ['aligned: no, elements: 65536, type: i8', ['alg=0', 'tpb=[128,384]', 'ipt=3']],
  ['reduce_by_key.*u32, max_segment_length: 10,', ['bs=[128,384]', 'ppt=3', 'ipp=4', 'lb=32', 'rpt=2']],
  ['exclusive: true, value_type: u32', ['bs=[128,384]', 'ipp=4', 'ppt=3', 'lb=32']],
])('the variants of %s pass their check', async (row, narrowed) => {
  const out = join(scratchFolder(), 'tuned.json');
  const params = narrowed.flatMap((text) => ['-p', text]);
  const { groups } = await json('tune', '--filter', row, ...params, '--budget', '200', '--out', out);
  const statuses = groups[0].search.variants.map(({ status }) => status);
  expect(statuses).toEqual([expect.stringMatching(/ranked|dropped/), expect.stringMatching(/ranked|dropped/)]);
});
