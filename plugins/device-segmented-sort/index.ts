import { ct, definePlugin, type ElementType, f32, half, i8, i32, i64, i128, matrix, type Matrix } from 'primbench';
import { randomU32, type State, type Tuning, u32 } from 'primbench';
import { segmentedSort, segmentedSortPairs, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { INPUT_ORDERS, orderMeta } from '../support/order.js';
import { EMPTY, sortColumns, type SortRow } from '../support/sort-rows.js';
import { salts } from '../support/tables.js';
import { fitsThreads } from '../support/tuning.js';

interface Case extends Omit<SortRow, 'entropy'> {
  readonly segment_count: number;
  /** The mean. */
  readonly segment_length: number;
  /** Without it, the lengths are close to normal, with a deviation of 10%. */
  readonly lengths?: string;
}

/** Their offsets fit one binding of any device. */
const MOST_SEGMENTS = 2 ** 24;

const [COUNTS, LENGTHS] = [
  [10, 100, 1000, 10_000, 100_000],
  [30, 256, 3000, 300_000],
];

function rows(keys: ElementType[], value: Case['value_type'], least: number, most: number): Matrix<Case> {
  const types = { key_type: ct(keys), value_type: ct([value]) };
  const isOwn = ({ segment_count: count, segment_length: length }: Case): boolean =>
    COUNTS.includes(count) && LENGTHS.includes(length);
  return matrix({ ...types, segment_count: COUNTS, segment_length: LENGTHS, input_order: INPUT_ORDERS }).filter(
    (point) => {
      const items = point.segment_count * point.segment_length;
      return !isOwn(point) || (items >= least && items <= most);
    },
  );
}

const cases = rows([i32], EMPTY, 3e4, 3e7)
  .concat(rows([i32], i32, 3e4, 3e7))
  .concat(rows([i8, f32, i128], EMPTY, 2e6, 3e6))
  .concat(rows([half], i32, 2e6, 3e6))
  .concat(rows([i64], i64, 2e6, 3e6))
  .concat(
    matrix({
      key_type: ct([i32]),
      value_type: ct<Case['value_type']>([EMPTY, i32]),
      segment_count: [1_000_000],
      segment_length: [30],
      input_order: INPUT_ORDERS,
      lengths: ['skewed'],
    }),
  );

const tuning: Tuning = {
  ranges: { bs: [64, 128, 256, 384, 512], ipt: [3, 5, 7, 9, 11, 15], wgs: [132, 264, 396, 792] },
  sharesSetUp: true,
  allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
};

/** The sum of a word's bytes has a mean of 510 and a deviation of 147.8. */
const nearNormal = (word: number): number =>
  968 + (word & 255) + ((word >> 8) & 255) + ((word >> 16) & 255) + (word >>> 24);

/** Skewed lengths follow Zipf's law, in a random order. Where `mostItems` are too few, the segments end there. */
function offsetsOf(point: Case, mostItems: number, seed: number): Uint32Array<ArrayBuffer> {
  const { segment_count: segments, segment_length: length, lengths } = point;
  const shares = Float64Array.from(randomU32(segments, seed), (word) =>
    lengths ? 1 / (1 + (word % segments)) : nearNormal(word),
  );
  const all = shares.reduce((total, share) => total + share);
  const offsets = [0];
  let before = 0;
  for (const share of shares) {
    offsets.push(Math.min(mostItems, Math.round(((before += share) / all) * (segments * length))));
    if (offsets.at(-1) === mostItems) break;
  }
  return Uint32Array.from(offsets);
}

async function run(state: State, point: Case): Promise<void> {
  const marks = offsetsOf(point, Math.floor(state.size / point.key_type.size), salts(state.seed).keep);
  const { count, keys, values, offsets } = await sortColumns(state, { ...point, entropy: 100 }, marks);
  state.addReads(u32, marks.length);
  const segments = [offsets.begin(), offsets.end()] as const;
  const [[first, keysOutput], last, workspace] = [keys, keys[0].plus(count), new Workspace()];
  await state.run((stream) => {
    const options = { workspace, config: state.params };
    if (values) segmentedSortPairs(stream, first, last, values[0], ...segments, keysOutput, values[1], options);
    else segmentedSort(stream, first, last, ...segments, keysOutput, options);
  });
}

export default definePlugin({
  name: 'device-segmented-sort',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, (point: Case) => {
      const { key_type, value_type, input_order, ...shape } = point;
      const { segment_count: segments, segment_length: length, lengths = 'skewed' } = shape;
      if (lengths !== 'skewed') throw new RangeError(`lengths is skewed, not ${lengths}.`);
      if (!Number.isInteger(segments) || segments < 1 || segments > MOST_SEGMENTS) {
        throw new RangeError(`segment_count is a whole number from 1 to ${MOST_SEGMENTS}, not ${segments}.`);
      }
      if (!Number.isInteger(length) || length < 1) {
        throw new RangeError(`segment_length is a whole number from 1 up, not ${length}.`);
      }
      const algo = `device_segmented_radix_sort_${'size' in value_type ? 'pairs' : 'keys'}`;
      const names = { key_type: key_type.name, value_type: value_type.name, ...orderMeta(input_order) };
      return {
        meta: () => ({ lvl: 'device', algo, ...names, ...shape, cfg: 'default' }),
        tuning,
        compileAhead,
        run: (state) => run(state, point),
      };
    });
  },
});
