import { expect, test, vi } from 'vitest';
import { runPlugin } from '../support/built-ins.js';

const vectors = vi.hoisted(() => []);

vi.mock('primbench/primitives', async (original) => {
  const library = await original();
  const construct = (target, args) => vectors[vectors.push(new target(...args)) - 1];
  return { ...library, DeviceVector: new Proxy(library.DeviceVector, { construct }) };
});

const SIZE = 50_003;

/** Runs one row in this order, and gives the items of the first vector of that type which it made. */
async function inputOf(name, filter, typeName, order) {
  const { default: plugin } = await import(`../../plugins/${name}/index.ts`);
  let items;
  const reading = (benchmark) => ({
    ...benchmark,
    run(state) {
      vectors.length = 0;
      async function run(...args) {
        items = await vectors.find(({ type }) => type.name === typeName).toArray();
        return state.run(...args);
      }
      return benchmark.run({ ...state, run });
    },
  });
  const register = (executor) =>
    plugin.register({
      option: (_, usual) => usual,
      queueEach: (points, make) => executor.queueEach(points, (point) => reading(make(point))),
    });
  const settings = { size: SIZE, axes: [`input_order=${order}`] };
  const { specializations, failed } = await runPlugin({ name, register }, [filter], settings);
  expect({ specializations, failed }).toMatchObject({
    specializations: [{ verified: true, meta: { input_order: order } }],
    failed: [],
  });
  return items;
}

const changesIn = (items) => items.flatMap((item, at) => (at > 0 && item !== items[at - 1] ? [at] : []));

const RISING = [
  ['device-radix-sort', 'entropy: 100.*key_type: i16, value_type: empty', 'i16'],
  ['device-radix-sort', 'key_type: f32, value_type: empty', 'f32'],
  ['device-histogram', 'bins: 1000, .*range.*f32', 'f32'],
];
const DECIDING = [
  ['device-select', 'data_type: i32, .*0.50, subalgo: predicate$', 'i32', 63],
  ['device-partition', 'data_type: i32, .*0.50, subalgo: two_way_predicate', 'i32', 63],
  ['predicate-iterator', 'i32, percent: 25, subalgo: write', 'i32', 25],
];

test.each(RISING)('%s sorted: the input of %s rises', async (name, filter, type) => {
  const items = await inputOf(name, filter, type, 'sorted');
  expect(items).toEqual(items.toSorted((a, b) => a - b));
  expect(changesIn(items).length).toBeGreaterThan(900);
});

test.each(DECIDING)('%s sorted: the items that pass come first', async (name, filter, type, limit) => {
  const passes = (await inputOf(name, filter, type, 'sorted')).map((item) => item < limit);
  expect([passes[0], changesIn(passes).length]).toEqual([true, 1]);
});

test.each([...RISING.slice(1), ...DECIDING])(
  '%s clustered: 1,000 items in a row are equal',
  async (name, filter, type) => {
    const changes = changesIn(await inputOf(name, filter, type, 'clustered'));
    expect(changes.length).toBeGreaterThan(8);
    expect(changes.filter((at) => at % 1000 !== 0)).toEqual([]);
  },
);
