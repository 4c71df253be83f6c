// A and B are the two parts of a random input, each sorted. So their merge must be the stable sort of the whole.
import { ct, definePlugin, type ElementType, f32, f64, half, i8, i16, i32, i64, i128, matrix } from 'primbench';
import { type Matrix, type State, u32 } from 'primbench';
import { countingIterator, DeviceVector, discardIterator, gather, merge, mergePairs } from 'primbench/primitives';
import { sortPairs, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { INPUT_ORDERS } from '../support/order.js';
import { EMPTY, sortColumns, sortMeta, type SortRow } from '../support/sort-rows.js';
import { mergeTuning } from '../support/tuning.js';

type Rows = Matrix<SortRow & { percent_in_a: number }>;

const rows = (keys: ElementType[], values: SortRow['value_type'][], entropy = [100], percent_in_a = [50]): Rows =>
  matrix({ key_type: ct(keys), value_type: ct(values), entropy, input_order: INPUT_ORDERS, percent_in_a });

const cases = [i8, i16, u32, i128].reduce(
  (all, type) => all.concat(rows([type], [type])),
  rows([i8, i16, i32, i64, i128, half, f32, f64], [EMPTY])
    .concat(rows([u32], [EMPTY], [100, 20, 0]))
    .concat(rows([u32], [EMPTY, u32], [100], [99]))
    .concat(rows([i32, i64], [i8, i32, i64])),
);

async function run(state: State, row: SortRow, percent: number): Promise<void> {
  const { count, keys, values } = await sortColumns(state, row);
  const [[first, keysOutput], inA] = [keys, Math.floor((count * percent) / 100)];
  const [middle, last] = [first.plus(inA), first.plus(count)];
  // The reference has compiled this argsort already.
  const order = new DeviceVector(state.device, u32, count);
  for (const [start, end] of [
    [0, inA],
    [inA, count],
  ] as const) {
    const indices = order.begin().plus(start);
    sortPairs(first.plus(start), first.plus(end), countingIterator(u32, start), discardIterator(), indices);
  }
  for (const items of values ? [first, values[0]] : [first])
    gather(order.begin(), order.end(), items, items.plus(count), items);
  const [valuesB, workspace] = [values?.[0].plus(inA), new Workspace()];
  await state.run((stream) => {
    const options = { workspace, config: state.params };
    if (!values || !valuesB) merge(stream, first, middle, middle, last, keysOutput, options);
    else mergePairs(stream, first, middle, values[0], middle, last, valuesB, keysOutput, values[1], options);
  });
}

export default definePlugin({
  name: 'device-merge',
  reuseBuffers: true,
  register(executor) {
    const tuning = mergeTuning();
    executor.queueEach(cases, ({ percent_in_a, ...row }) => {
      if (!(percent_in_a >= 0 && percent_in_a <= 100)) {
        throw new RangeError(`percent_in_a is from 0 to 100, not ${percent_in_a}.`);
      }
      const meta = { ...sortMeta('device_merge', row), percent_in_a };
      return { meta: () => meta, tuning, compileAhead, run: (state) => run(state, row, percent_in_a) };
    });
  },
});
