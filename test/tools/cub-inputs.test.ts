// The CUDA program must give CUB the very bytes that the built-in plugins give the library.
import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { Executor } from 'primbench';
import { beforeAll, expect, inject, test, vi } from 'vitest';
import { idOf } from '../../src/results/names.js';
import { testDevice } from '../support/gpu.js';

const vectors = vi.hoisted(() => []);

vi.mock('primbench/primitives', async (original) => {
  const library = await original();
  const construct = (target, args) => vectors[vectors.push(new target(...args)) - 1];
  return { ...library, DeviceVector: new Proxy(library.DeviceVector, { construct }) };
});

const [SIZE, SEED] = [12_345, 7];
const OTHER_VALUES = {
  input_order: ['clustered', 'sorted'],
  probability: [0, 0.125, 1],
  entropy: [81, 34],
  max_segment_length: [3],
  keys_max_length: [3],
  segment_count: [7],
};

const rows = [];

beforeAll(async () => {
  for (const name of readdirSync(new URL('../../plugins', import.meta.url)).filter((name) => name !== 'support')) {
    const { default: plugin } = await import(`../../plugins/${name}/index.ts`);
    const queueEach = (points, make) => rows.push(...[...points].map((point) => ({ point, make })));
    plugin.register({ queueEach, option: (_, usual) => usual });
  }
});

async function cub(args, ids = []) {
  const { stdout } = await execa(inject('cub'), [...args, '--size', SIZE, '--seed', SEED], { input: ids.join('\n') });
  return stdout;
}

const hashOf = (bytes) => bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;

/** By id, the items of each benchmark, the hashes of the vectors that it sets up, and the writes that it declares. */
async function setUpsOf(benchmarks) {
  const executor = new Executor(await testDevice(), { quick: true, size: SIZE, seed: SEED });
  const found = new Map();
  for (const { meta, run } of benchmarks) {
    const setUp = { notes: [] };
    const spies = (state) => ({
      setItems: (items) => (setUp.items = items),
      addWrites: (_, count) => setUp.notes.push(`writes:${count}`),
      async run() {
        for (const { chunks, length, type } of vectors.splice(0)) {
          const bytes = await state.read(chunks[0].buffer, Uint8Array);
          setUp.notes.push(String(hashOf(bytes.subarray(0, length * type.size))));
        }
        found.set(idOf(meta()), setUp);
        state.skip('Nothing is measured.');
      },
    });
    executor.queue({ meta, run: (state) => run({ ...state, ...spies(state) }) });
  }
  expect((await executor.run()).failed).toEqual([]);
  return found;
}

async function expectSameInputs(benchmarks) {
  const byId = new Map(benchmarks.map((benchmark) => [idOf(benchmark.meta()), benchmark]));
  const ours = await setUpsOf(byId.values());
  const { specializations } = JSON.parse(await cub(['--stdin'], [...byId.keys()]));
  expect(specializations).toHaveLength(byId.size);
  const different = specializations.filter(({ meta, items, entry_point: notes }) => {
    const own = ours.get(idOf(meta));
    return (
      own.items !== items ||
      !notes
        .trim()
        .split(' ')
        .every((note) => own.notes.includes(note))
    );
  });
  expect(different.map(({ meta }) => idOf(meta))).toEqual([]);
}

const withInput = () => rows.filter(({ point }) => !point.elements);

test('the CUDA program has every built-in row', async () => {
  const ids = rows.map(({ point, make }) => idOf(make(point).meta()));
  expect((await cub(['--list'])).split('\n').sort()).toEqual(ids.sort());
});

test('both sides get the same inputs in every built-in row', () =>
  expectSameInputs(withInput().map(({ point, make }) => make(point))));

test('and with values of an axis that no built-in row has', () => {
  const varied = withInput().flatMap(({ point, make }) =>
    Object.entries(OTHER_VALUES)
      .filter(([axis]) => axis in point)
      .flatMap(([axis, values]) => values.map((value) => make({ ...point, [axis]: value }))),
  );
  return expectSameInputs(varied.filter((_, at) => at % 7 === 0));
});
