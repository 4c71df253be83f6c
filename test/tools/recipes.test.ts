import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { outcomesOf } from '../../src/results/model.js';
import { executable, scratchFolder } from '../support/cli.js';
import { failed, result, row } from '../support/results.js';

const cwd = scratchFolder();
symlinkSync(executable, join(cwd, 'primbench'));
const shell = (script: string) =>
  execa('bash', ['-euo', 'pipefail', '-c', script], { cwd, env: { PATH: `${cwd}:${process.env.PATH}` } });

/** The first shell block under a heading of the manual. */
const recipe = (heading: string) =>
  readFileSync('docs/results.md', 'utf8')
    .split(`# ${heading}\n`)[1]!
    .split(/```(?:sh)?\n/)[1]!;

test('a run that is sharded under GNU parallel and merged has the rows of the whole run', async () => {
  await shell(`${recipe('GNU parallel')}\nprimbench run --algo fill -a type=i32 --quick --json-out whole.json`);
  const [merged, whole] = ['results.json', 'whole.json'].map((name) =>
    JSON.parse(readFileSync(join(cwd, name), 'utf8')),
  );
  const withoutTimes = (file) =>
    outcomesOf(file).map((outcome) => {
      const kept = ['kind', 'index', 'id', 'name', 'meta', 'items', 'bytes_written', 'size', 'verified', 'reason'];
      return kept.map((key) => outcome[key]);
    });
  expect(withoutTimes(merged)).toEqual(withoutTimes(whole));
  expect(merged.context).toMatchObject({
    complete: true,
    shard: whole.context.shard,
    general: { specialization_count: 10 },
  });
  expect(merged.specializations).not.toEqual([]);
});

test('the jq recipes give what they say', async () => {
  const rows = [
    row({ data_type: 'i32' }, 100e3, { throttled: ['power'] }),
    row({ data_type: 'i8' }, 200e3, { noise_timeout: true }),
    failed({ n: 1 }),
  ];
  writeFileSync(join(cwd, 'results.json'), JSON.stringify(result(rows)));
  const { stdout } = await shell(recipe('jq'));
  expect(stdout.split('\n')).toEqual([
    'scan/data_type: i32\t100\t1342.17728',
    'scan/data_type: i8\t200\t671.08864',
    '{"id":"scan/data_type: i32","items_per_second":167772160000}',
    '27% scan/data_type: i8',
    '54% scan/data_type: i32',
    'scan/data_type: i32',
    'scan/data_type: i8',
    'scan/n: 1: wrong at index 3',
  ]);
});
