import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outcomesOf } from '../../src/results/model.js';
import { failed, result, row } from '../support/results.js';
import { recipe, workplace } from './recipe.js';

const { cwd, shell } = workplace();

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

test("the GitHub recipe never merges a shard of the runner's last job", async () => {
  const workflow = recipe('GitHub Actions');
  const submit = (id: number, shards: number[]) => {
    const fill = (text: string, shard = 0) =>
      text.replace(
        /\$\{\{ (\S+) \}\}/g,
        (_, name) => ({ 'github.run_id': id, 'github.run_attempt': 1, 'matrix.shard': shard, 'env.OUT': '$OUT' })[name],
      );
    const [out] = /(?<=OUT: ).*/.exec(workflow)!;
    const [measure, ...merge] = workflow.match(/(?<=- run: ).*/g)!;
    const [uploaded, downloaded] = workflow.match(/(?<=path: ).*/g)!;
    const few = measure.replace('--adapter hardware', '--dry --algo fill -a type=i32');
    const jobs = shards.map((shard) => fill(`${few}; mkdir -p ${downloaded}; cp ${uploaded} ${downloaded}`, shard));
    return shell([...jobs, ...merge].join('\n'), { OUT: fill(out), GITHUB_STEP_SUMMARY: `summary-${id}.md` });
  };
  await submit(1, [1, 2, 3, 4]);
  expect(readFileSync(join(cwd, 'summary-1.md'), 'utf8')).toContain('10 listed');
  await expect(submit(2, [1, 2, 4])).rejects.toThrow('Missing shard: 3/4');
});

test('the jq recipes give what they say', async () => {
  const rows = [
    row({ data_type: 'i32' }, 100e3, { throttled: ['power'] }),
    row({ data_type: 'i8' }, 200e3, { noise_timeout: true }),
    failed({ n: 1 }),
  ];
  writeFileSync(join(cwd, 'results.json'), JSON.stringify(result(rows)));
  const { stdout } = await shell(recipe('jq', 'reports'));
  expect(stdout.split('\n')).toEqual([
    'scan/data_type: i32\t100\t1342.17728',
    'scan/data_type: i8\t200\t671.08864',
    'scan/data_type: i32',
    'scan/data_type: i8',
    'scan/n: 1: wrong at index 3',
  ]);
});
