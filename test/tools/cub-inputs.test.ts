// The peers' programs must give CUB and PyTorch the very bytes that the built-in plugins give the library.
import { execa } from 'execa';
import { Executor } from 'primbench';
import { expect, inject, test, vi } from 'vitest';
import { builtIns } from '../../benchmarks/scoreboard/built-ins.js';
import { smallInputs, untunedInputs } from '../../benchmarks/scoreboard/inputs.js';
import { testDevice } from '../../primitives/test/support/gpu.js';
import { idOf } from '../../src/results/names.js';
import { parseResult } from '../../src/results/parse.js';

const vectors = vi.hoisted(() => []);

vi.mock('primbench/primitives', async (original) => {
  const library = await original();
  const construct = (target, args) => vectors[vectors.push(new target(...args)) - 1];
  return { ...library, DeviceVector: new Proxy(library.DeviceVector, { construct }) };
});

const [SIZE, SEED] = [12_345, 7];
const isBatch = ({ make }) => make().meta().subalgo === 'rows';
const [rows, batches] = [(await builtIns()).filter((row) => !isBatch(row)), (await builtIns()).filter(isBatch)];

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

async function expectSameInputs(benchmarks, peer = (ids) => cub(['--stdin'], ids)) {
  const byId = new Map(benchmarks.map((benchmark) => [idOf(benchmark.meta()), benchmark]));
  const ours = await setUpsOf(byId.values());
  const text = await peer([...byId.keys()]);
  expect(
    parseResult(text, 'The peer')
      .result.specializations.map(({ id }) => id)
      .sort(),
  ).toEqual([...byId.keys()].sort());
  const { specializations } = JSON.parse(text);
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
  const ids = rows.map(({ make }) => idOf(make().meta()));
  expect((await cub(['--list'])).split('\n').sort()).toEqual(ids.sort());
});

test('both sides get the same inputs in every built-in row', () =>
  expectSameInputs(withInput().map(({ make }) => make())));

test("and in the scoreboard's other rows", () =>
  expectSameInputs([...untunedInputs(withInput()), ...smallInputs(withInput()).filter((_, at) => at % 3 === 0)]));

test('PyTorch gets the same inputs in the batches of rows, and its result has our ids', () => {
  const torch = async (ids) =>
    (await execa('python3', ['-B', 'test/tools/torch-inputs.py', SIZE, SEED], { input: ids.join('\n') })).stdout;
  const others = [...untunedInputs(batches), ...smallInputs(batches).filter((_, at) => at % 3 === 0)];
  return expectSameInputs([...batches.map(({ make }) => make()), ...others], torch);
});
