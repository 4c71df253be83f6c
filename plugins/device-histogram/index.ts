import { type Benchmark, ct, definePlugin, type ElementType, f32, f64, half, i16, i32, i64, i128 } from 'primbench';
import { matrix, type Matrix, type State, type Tuning, u8, u32, u128 } from 'primbench';
import {
  countingIterator,
  DeviceVector,
  histogramEven,
  histogramRange,
  transform,
  Workspace,
} from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { drawsFor } from '../support/entropy.js';
import { INPUT_ORDERS as input_order, orderMeta } from '../support/order.js';
import { fitsThreads } from '../support/tuning.js';
import { prepare } from './samples.js';

interface Case {
  readonly subalgo: { readonly name: string };
  readonly value_type: ElementType;
  readonly bins: number;
  readonly input_order: string;
  /** Only even bins have these. */
  readonly scale?: number;
  readonly entropy?: number;
}

const [EVEN, RANGE] = [ct([{ name: 'even' }]), ct([{ name: 'range' }])];
const BINS = [10, 100, 1000, 10_000];

const even = (types: ElementType[], scale: number, bins = BINS): Matrix<Case> =>
  matrix({ subalgo: EVEN, value_type: ct(types), bins, scale: [scale], entropy: [100, 54, 20, 0], input_order });
const range = (types: ElementType[], bins = BINS): Matrix<Case> =>
  matrix({ subalgo: RANGE, value_type: ct(types), bins, input_order });

const cases = [
  even([i64], 12_345),
  even([i16, half], 5),
  even([u8, i128, u128], 16, [16]),
  even([u8, i128, u128], 1, [256]),
  even([u32], 1234, [1_000_000]),
  range([i32, u32, f32, f64, i64, i16, half]),
  range([u8, i128, u128], [16, 256]),
]
  .reduce((all, more) => all.concat(more), even([i32, u32, f32, f64], 1234))
  // half has no whole edges that rise so far.
  .filter(({ subalgo, value_type, bins }) => !(subalgo.name === 'range' && value_type === half && bins > 2048));

const tuning: Tuning = {
  ranges: {
    bs: [128, 256, 512, 1024],
    ppt: [1, 2, 4, 8],
    wgs: [132, 264, 528, 1056],
    copies: [1, 4, 16],
    slices: [1, 8],
  },
  sharesSetUp: true,
  allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
};

/** The samples are uniform up to and with the last edge. The edges count up from 0. */
async function runRange(state: State, type: ElementType, bins: number, order: string): Promise<void> {
  const { ranges } = prepare(state, { type, bins, scale: 1, draws: 1, values: bins + 1, order });
  const isTooNarrow = type.layout.kind === 'integer' && Number(type.convert(bins)) !== bins;
  const [edges, numbers] = [new DeviceVector(state.device, isTooNarrow ? i32 : type, bins + 1), countingIterator(u32)];
  transform(numbers, numbers.plus(bins + 1), edges.begin());
  const workspace = new Workspace();
  await state.run((stream) => histogramRange(stream, ...ranges, edges.begin(), { workspace, config: state.params }));
}

function benchmarkOf({ input_order: order, ...point }: Case): Benchmark {
  const { subalgo, value_type: type, bins, scale = 1, entropy = 100 } = point;
  if (
    ![bins, scale].every((value) => Number.isInteger(value) && value > 0) ||
    bins > 2 ** 24 ||
    bins * scale >= 2 ** 31
  ) {
    throw new RangeError(
      `bins, up to 2^24, and scale are whole numbers with a product from 1 to below 2^31, not ${bins} and ${scale}.`,
    );
  }
  const [draws, input] = [drawsFor(entropy), orderMeta(order)];
  return {
    meta: () => ({
      lvl: 'device',
      algo: 'device_histogram',
      ...point,
      ...input,
      subalgo: subalgo.name,
      value_type: type.name,
      cfg: 'default',
    }),
    tuning,
    compileAhead,
    async run(state) {
      if (subalgo.name === 'range') return runRange(state, type, bins, order);
      const { ranges } = prepare(state, { type, bins, scale, draws, values: bins * scale, order });
      const workspace = new Workspace();
      await state.run((stream) =>
        histogramEven(stream, ...ranges, 0, bins * scale, { workspace, config: state.params }),
      );
    },
  };
}

export default definePlugin({
  name: 'device-histogram',
  reuseBuffers: true,
  register: (executor) => void executor.queueEach(cases, benchmarkOf),
});
