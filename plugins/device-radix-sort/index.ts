import { definePlugin, f32, f64, half, i8, i16, i32, i64, i128, type Tuning, u8, u32, u128 } from 'primbench';
import { compileAhead } from '../support/compile.js';
import { EMPTY, runSort, sortMeta, sortRows } from '../support/sort-rows.js';
import { fitsThreads } from '../support/tuning.js';

const cases = [i8, u8, u32, half, i128, u128].reduce(
  (all, type) => all.concat(sortRows([type], [type])),
  sortRows([i8, i16, i32, i64, i128, u8, half, f32], [EMPTY])
    .concat(sortRows([u32], [EMPTY], [100, 54, 20, 0]))
    .concat(sortRows([i32, i64], [f32, f64])),
);

const tuning: Tuning = {
  ranges: {
    bs: [256, 384, 448, 512, 768],
    ipt: [8, 12, 16, 20, 22, 24, 28, 32],
    swt: [12, 14, 16, 22],
    lb: [4, 8],
    guess: [0, 1],
    hot: [0, 1],
  },
  sharesSetUp: true,
  allow: ({ bs = 0, swt = 0 }, limits) =>
    fitsThreads(bs, limits) && 4 * bs * swt + 1536 <= (limits?.maxComputeWorkgroupStorageSize ?? Infinity),
};

export default definePlugin({
  name: 'device-radix-sort',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, (row) => {
      const meta = sortMeta('device_radix_sort', row);
      return { meta: () => meta, tuning, compileAhead, run: (state) => runSort(state, row) };
    });
  },
});
