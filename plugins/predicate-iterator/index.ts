import { ct, definePlugin, type ElementType, i8, i16, i32, i64, i128, matrix, MiB, range } from 'primbench';
import { type State, struct, type Tuning, u128 } from 'primbench';
import { DeviceVector, HostVector, transform } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { findKept } from '../support/kept.js';
import { INPUT_ORDERS, orderMeta, orderOf } from '../support/order.js';
import { expectPattern, poisonOf, vectorOf, writePattern } from '../support/pattern.js';
import { passingFirst, salts, uniformTable } from '../support/tables.js';
import { fitsThreads } from '../support/tuning.js';
import { type Form, forms, INCREMENT } from './forms.js';

const cases = matrix({
  subalgo: ct(forms),
  key_type: ct([i8, i16, i32, i64, struct({ x: i64, y: i64 }), i128, u128]),
  percent: range(0, 100, 25),
  input_order: INPUT_ORDERS,
});

const tuning: Tuning = {
  ranges: { bs: [64, 128, 256, 512, 1024], ppt: [1, 2, 3, 4, 8] },
  sharesSetUp: true,
  allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
};

async function run<T>(state: State, form: Form, type: ElementType<T>, percent: number, order: string): Promise<void> {
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.requireMemory(2 * items * type.size);

  const draws = { salt: salts(state.seed).data, order: orderOf(order, items) };
  const [limit, increment, poison] = [type.from(percent), type.from(INCREMENT), poisonOf(type)];
  const table = uniformTable(type, draws.salt, 0, 99);
  const share = passingFirst(table, (x) => type.less(x, limit));
  const otherwise = { same: (x: T) => x, zero: () => type.from(0), unwritten: () => poison.table.at(0) }[
    form.otherwise
  ];
  const results = table.toArray().map((x) => (type.less(x, limit) ? type.add(x, increment) : otherwise(x)));
  const expected = { table: new HostVector(type, results), ...draws };

  const input = vectorOf(state, items, { table, ...draws });
  const output = new DeviceVector(state.device, type, items);
  state.addReads(type, items);
  state.addWrites(
    type,
    form.otherwise === 'unwritten' ? (await findKept(state, items, { ...draws, share })).count : items,
  );
  state.test(() => expectPattern(state, 'output', output, expected), {
    reset: () => writePattern(state, output, poison),
  });
  const [first, result] = form.iterators(input.begin(), output.begin(), limit);
  await state.run((stream) => transform(stream, first, first.plus(items), result, undefined, { config: state.params }));
}

export default definePlugin({
  name: 'predicate-iterator',
  reuseBuffers: true,
  settings: { size: 512 * MiB },
  register(executor) {
    executor.queueEach(cases, ({ subalgo, key_type, percent, input_order }) => {
      const order = orderMeta(input_order);
      if (!Number.isInteger(percent) || percent < 0 || percent > 100) {
        throw new RangeError(`percent is a whole number from 0 to 100, not ${percent}.`);
      }
      return {
        meta: () => ({
          lvl: 'device',
          algo: 'predicate_iterator',
          subalgo: subalgo.name,
          key_type: key_type.name,
          percent,
          ...order,
          cfg: 'default',
        }),
        tuning,
        compileAhead,
        run: (state) => run<unknown>(state, subalgo, key_type, percent, input_order),
      };
    });
  },
});
