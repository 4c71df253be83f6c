import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles, writePackage } from '../support/plugins.js';
import { recipe, workplace } from './recipe.js';
import { startSlurm } from './slurm.js';

// Eight rows, so two a shard. The second of shard 2 hangs the first time that it is run.
const PLUGIN = `
  import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
  import { definePlugin, matrix, u32 } from 'primbench';
  export default definePlugin({
    name: 'counted',
    settings: { size: 4096, minSecs: 0, batchWindowSize: 2, noiseTolerancePercent: 1000, minGpuMsPerBatch: 0.001 },
    register: (executor) => executor.queueEach(matrix({ n: [0, 1, 2, 3, 4, 5, 6, 7] }), ({ n }) => ({
      meta: () => ({ algo: 'counted', n }),
      async run(state) {
        appendFileSync('started.txt', n + '\\n');
        if (n === 5 && !existsSync('hanging')) await new Promise(() => writeFileSync('hanging', ''));
        const buffer = state.buffer(4096);
        state.setItems(1024);
        state.addWrites(u32, 1024);
        await state.run((stream) => stream.encoder.clearBuffer(buffer));
      },
    })),
  });`;

test('the Slurm recipe survives a task that is killed and requeued, and a second submission starts afresh', async () => {
  const { env, pids } = await startSlurm();
  const { cwd, shell } = workplace();
  const slurm = async (script: string) => (await shell(script, env)).stdout;
  const read = (...path: string[]) => readFileSync(join(cwd, ...path), 'utf8');
  writeFiles(writePackage(join(cwd, 'my-plugin'), 'counted'), { 'index.js': PLUGIN });

  const listening = (await slurm('ss --no-header --listening --tcp --udp --numeric --processes')).split('\n');
  const ours = listening.filter((line) => pids.some((pid) => line.includes(`pid=${pid},`)));
  expect(ours.map((line) => line.split(/\s+/)[4])).toEqual(Array(2).fill(expect.stringMatching(/^127\./)));

  const submit = async () => /will be (.*)\/results.json/.exec(await slurm(recipe('Slurm')))![1]!;
  const finished = () => expect.poll(() => slurm('squeue --noheader'), { timeout: 200_000, interval: 500 }).toBe('');
  const first = await submit();
  await expect.poll(() => existsSync(join(cwd, 'hanging')), { timeout: 100_000 }).toBe(true);
  await slurm('scontrol requeue "$(squeue --noheader --states=RUNNING --format=%i)"');
  await finished();

  expect(read(first, '2.log')).toContain('DUE TO JOB REQUEUE');
  // The one GPU was never shared, so there is no warning.
  expect(read(first, 'merge.log')).toBe('');
  const { context, specializations } = JSON.parse(read(first, 'results.json'));
  expect([context.complete, specializations.map(({ meta }) => meta.n)]).toEqual([true, [0, 1, 2, 3, 4, 5, 6, 7]]);
  const started = () => read('started.txt').trim().split('\n').sort().join('');
  expect(started()).toBe('012345567');

  writeFileSync(join(cwd, 'started.txt'), '');
  const second = await submit();
  await finished();
  expect([second === first, started()]).toEqual([false, '01234567']);
  expect(JSON.parse(read(second, 'results.json')).context.complete).toBe(true);
});
