// The commands that measure, one after another in one folder, as a user slips.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { primbench, scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';

const KERNEL =
  '@group(0) @binding(0) var<storage, read_write> out: u32; @compute @workgroup_size(1) fn main() { out = 7; }';
const PLUGIN = `
  import { assertEqual, matrix } from 'primbench';
  import code from './k.wgsl';
  export default {
    name: 'k',
    settings: { size: 4096, minSecs: 0, batchWindowSize: 2, noiseTolerancePercent: 1000, minGpuMsPerBatch: 0.001 },
    register: (executor) => executor.queueEach(matrix({ algo: ['a', 'b', 'wrong'] }), ({ algo }) => ({
      meta: () => ({ algo }),
      tuning: { ranges: { n: [1] } },
      async run(state) {
        const [out, kernel] = [state.buffer(4), state.kernel(code)];
        state.setItems(1);
        const check = async () => assertEqual(await state.read(out, Uint32Array), [algo === 'wrong' ? 8 : 7]);
        state.test(check, { reset: (stream) => stream.fill(out, 0) });
        await state.run((stream) => stream.dispatch(kernel, [out], 1));
      },
    })),
  };`;

function project() {
  const cwd = writeFiles(scratchFolder(), { 'k.mjs': PLUGIN, 'k.wgsl': KERNEL });
  const env = { PRIMBENCH_DATA_DIR: scratchFolder() };
  const start = (line) => primbench(line.split(' '), { cwd, env });
  return {
    start,
    /** As under `2>&1 | head -0`. */
    unread(line) {
      const child = start(line);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      return child;
    },
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    write: (name, text) => writeFileSync(join(cwd, name), text),
    has: (name) => existsSync(join(cwd, name)),
  };
}

const keptText = ({ stderr }) => readFileSync(/is kept as (.+)/.exec(stderr)[1], 'utf8');
const EDITED = { exitCode: 2, stderr: expect.stringMatching(/Cannot resume.*fingerprint/) };

it('run finishes unread, resumes no edited kernel, and keeps the result that it replaces', async () => {
  const { start, unread, read, write } = project();
  expect((await unread('run k.mjs')).exitCode).toBe(1);
  const first = read('results.json');
  expect(JSON.parse(first)).toMatchObject({ context: { complete: true }, specializations: [{}, {}], failed: [{}] });

  write('k.wgsl', KERNEL.replace('7', '3 + 4'));
  expect(await start('run k.mjs --resume')).toMatchObject(EDITED);
  expect(keptText(await start('run k.mjs --algo a'))).toBe(first);
});

it('run finishes a named file although nobody reads its NDJSON', async () => {
  const { unread, read, has } = project();
  expect((await unread('run k.mjs --ndjson --csv-out rows.csv')).exitCode).toBe(1);
  expect([read('rows.csv').match(/,"(measured|failed)",/g).length, has('results.json')]).toEqual([3, false]);
});

it('tune finishes unread, keeps other groups and the file of another adapter, and resumes no edited kernel', async () => {
  const { start, unread, read, write } = project();
  const groups = () => JSON.parse(read('tuned.json')).groups;
  const foreign = { schema_version: 1, adapter: 'Another GPU', groups: [{ id: 'other/', params: { n: 1 } }] };
  write('tuned.json', JSON.stringify(foreign));
  expect(JSON.parse(keptText(await start('tune k.mjs --algo a')))).toEqual(foreign);
  const [first] = groups();
  expect((await unread('tune k.mjs --exclude ^a/')).exitCode).toBe(1);
  expect(groups()).toEqual([first, expect.objectContaining({ id: 'b/' }), expect.objectContaining({ id: 'wrong/' })]);

  write('k.wgsl', KERNEL.replace('7', '3 + 4'));
  expect(await start('tune k.mjs --algo a --resume')).toMatchObject(EDITED);
});
