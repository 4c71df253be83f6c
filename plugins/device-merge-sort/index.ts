import { definePlugin, f32, f64, half, i8, i16, i32, i64, i128, u8, u32 } from 'primbench';
import { compileAhead } from '../support/compile.js';
import { EMPTY, runSort, sortMeta, sortRows } from '../support/sort-rows.js';
import { mergeTuning } from '../support/tuning.js';

const cases = [i8, i16, u32, half, i128].reduce(
  (all, type) => all.concat(sortRows([type], [type])),
  sortRows([i8, i16, i32, i64, i128, u8, half, f32, f64], [EMPTY])
    .concat(sortRows([u32], [EMPTY], [100, 54, 20, 0]))
    .concat(sortRows([i32, i64], [f32, f64])),
);

export default definePlugin({
  name: 'device-merge-sort',
  reuseBuffers: true,
  register(executor) {
    const tuning = mergeTuning({ ways: [2, 4] });
    executor.queueEach(cases, (row) => {
      const meta = sortMeta('device_merge_sort', row);
      return { meta: () => meta, tuning, compileAhead, run: (state) => runSort(state, row, 'a < b') };
    });
  },
});
