import { expect, test } from 'vitest';
import { assertEqual, ct, definePlugin, Executor, matrix, pow2, randomF32, randomU32, range } from '../../src/index.js';
import { asPlugin } from '../../src/plan/as-plugin.js';
import { makePlan } from '../../src/plan/plan.js';
import { counting, INCREMENT, measured } from '../support/rows.js';

const benchmark = { meta: () => ({ algo: 'a' }), run: async () => {} };
const plugin = { name: 'p', register: (executor) => executor.queue(benchmark) };
const one = matrix({ n: [1] });
const EXTRA = 'takes no more arguments';

const failureOf = async (keys) =>
  (await makePlan([{ plugin: { ...plugin, ...keys }, version: '' }], {})).failures[0]?.reason;
const queueing = (given) => failureOf({ register: (executor) => executor.queue(given) });

class Base {
  meta = benchmark.meta;
  async run() {}
}

test.each([
  [() => definePlugin({ ...plugin, setings: {} }), "Did you mean 'settings'?"],
  [() => definePlugin(plugin, { hot: true }), EXTRA],
  [() => asPlugin({ ...plugin, keepResource: true }), "Did you mean 'keepResources'?"],
  [() => asPlugin({ name: 'p', regster() {} }), "Did you mean 'register'?"],
  [() => new Executor().use({ ...plugin, hot: true }), "'hot' is not a key of a plugin"],
  [() => new Executor().queue(benchmark, benchmark), EXTRA],
  [() => new Executor(undefined, true), 'as an object'],
  [() => assertEqual(1, 1, { tolerence: 1 }), "Did you mean 'tolerance'?"],
  [() => assertEqual(1, 1, 0.5), 'takes its options as { tolerance, relativeTolerance, label }, not 0.5'],
  [() => assertEqual(1, 1, {}, 'label'), EXTRA],
  [() => randomU32(1, 1, { maximum: 3 }), "Did you mean 'max'?"],
  [() => randomF32(1, { max: 3 }), 'a number as its seed'],
  [() => range(1, 8, 1, 'log'), EXTRA],
  [() => pow2([1], [2]), EXTRA],
  [() => matrix({ a: [1] }, { b: [2] }), EXTRA],
  [() => one.concat(one, one), EXTRA],
  [() => ct([1], { alais: 'n' }), "'alais' is not a key"],
])('%s throws', (call, message) => expect(call).toThrow(message));

test("an executor's options are checked before it touches its device", async () => {
  await expect(new Executor(undefined, { filter: ['a'] }).run()).rejects.toThrow("Did you mean 'filters'?");
  await expect(new Executor(undefined, { algos: 'a' }).run()).rejects.toThrow('"algos" takes an array');
  await expect(new Executor().run({ quick: true })).rejects.toThrow(EXTRA);
});

test('a slip in what a plugin registers fails it', async () => {
  class Misspelt extends Base {
    async compileAhed() {}
  }
  expect(await failureOf({ settings: { minSec: 1 } })).toContain("Did you mean 'minSecs'?");
  expect(await failureOf({ register: (executor) => executor.queue(benchmark, benchmark) })).toContain(EXTRA);
  expect(await queueing({ ...benchmark, tunning: {} })).toContain("Did you mean 'tuning'?");
  expect(await queueing({ ...benchmark, setup() {} })).toContain("'setup' is not a key of a benchmark");
  expect(await queueing({ ...benchmark, tuning: { ranges: '', alow() {} } })).toContain("Did you mean 'allow'?");
  expect(await queueing(new Misspelt())).toContain("Did you mean 'compileAhead'?");
  expect(await queueing(Object.assign(new Base(), { tunign: {} }))).toContain("Did you mean 'tuning'?");
});

test("fields of a user's own, a callback's index and the keys of a later API are no slips", async () => {
  const literal = {
    ...benchmark,
    size: 4,
    meta() {
      return { algo: 'a', size: this.size };
    },
  };
  expect(await queueing(literal)).toBeUndefined();
  expect(await queueing(Object.assign(new Base(), { timing: 1, runs: 2, beta: 3, point: {} }))).toBeUndefined();
  expect(await failureOf({ register: (executor) => [benchmark].forEach(executor.queue) })).toBeUndefined();
  expect(await failureOf(definePlugin({ ...plugin, apiVersion: 99, later: 1 }))).toContain('Update primbench');
});

test("the state's and the stream's methods refuse what they would ignore", async () => {
  const strided = `${INCREMENT.replace('main()', 'main(@builtin(num_workgroups) groups: vec3u)')} // no groups.y`;
  const run = counting((state, { counter, increment }) => {
    const { stream } = state;
    const kernel = state.kernel(INCREMENT);
    const slips = [
      [() => state.test(() => {}, { rest: increment }), "Did you mean 'reset'?"],
      [() => state.run(increment, { synch: true }), "Did you mean 'sync'?"],
      [() => state.run(increment, true), 'takes its options as { sync, captured }'],
      [() => state.kernel(INCREMENT, { constant: {} }), "Did you mean 'constants'?"],
      [() => state.counter('rays', 1, { units: 'rays' }), "Did you mean 'unit'?"],
      [() => state.buffer(4, GPUBufferUsage.VERTEX), `state.buffer(contents) ${EXTRA}`],
      [() => state.require('shader-f16', 'subgroups'), EXTRA],
      [() => state.read(counter, Uint32Array, 1, 4), EXTRA],
      [() => state.read(counter, Uint32Array, { length: 1 }), 'as its length, not an object'],
      [() => stream.write(counter, Uint32Array.of(1), 0, 1), EXTRA],
      [() => stream.write(counter, Uint32Array.of(1), { offset: 4 }), 'its offset in bytes'],
      [() => stream.fill(counter, 0, 4), EXTRA],
      [() => stream.fill(counter, 1.5), 'a 32-bit integer'],
      [() => stream.dispatch(kernel, [counter], 4, 4), EXTRA],
      [() => stream.dispatch(kernel, [counter], [2.5, 1]), 'Use Math.ceil'],
      [() => stream.dispatch(kernel, [{ buffer: counter, ofset: 256 }], 1), "Did you mean 'offset'?"],
      [() => stream.dispatch(state.kernel(strided), [counter], 70_000), 'folds them into rows'],
    ];
    for (const [call, message] of slips) expect(call).toThrow(message);
    expect([4, 8].map(state.buffer).map(({ size }) => size)).toEqual([4, 8]);
    return state.run(increment, undefined, undefined);
  });
  const { status, reason } = await measured(run);
  expect([status, reason]).toEqual(['measured', undefined]);
});
