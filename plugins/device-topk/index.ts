import { ct, definePlugin, type ElementType, f32, f64, half, i8, i16, i32, i64, i128, matrix } from 'primbench';
import { type Matrix, type State, type Tuning, u8, u32, u128 } from 'primbench';
import { DeviceVector, topK, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { drawsFor } from '../support/entropy.js';
import { orderMeta, orderOf } from '../support/order.js';
import { testOutput } from '../support/pattern.js';
import { salts } from '../support/tables.js';
import { fitsThreads } from '../support/tuning.js';
import { expectTopK, inputOf, type Problem } from './reference.js';

interface Case {
  readonly subalgo: { readonly name: string };
  readonly key_type: ElementType;
  /** A number, or one of rocPRIM's names: 10 or half of the items, of any keys or of those that share their high bits. */
  readonly k: string;
  readonly entropy: number;
  readonly input_order: string;
  /** Both shrink where the size holds fewer items. */
  readonly rows?: number;
  readonly row_length?: number;
}

const NAMED_K = /^(small|large)_(natural|adversarial)$/;
/** Their tallies fit one binding of any device. */
const MOST_ROWS = 2 ** 24;

// As objects they make a type axis, which --axis narrows and does not replace.
const [ONE_ROW, ROWS] = [{ name: 'air_topk' }, { name: 'rows' }];

const RANDOM = { entropy: [100], input_order: ['random'] };
const EQUAL = { ...RANDOM, entropy: [0] };
const SORTED = { ...RANDOM, input_order: ['sorted'] };

const oneRow = (types: ElementType[], k: (number | string)[], keys = RANDOM): Matrix<Case> =>
  matrix({ subalgo: [ONE_ROW], key_type: ct(types), k: k.map(String), ...keys });

const batch = (types: ElementType[], rows: number[], length: number, k: number, keys = RANDOM): Matrix<Case> =>
  matrix({ subalgo: [ROWS], key_type: ct(types), rows, row_length: [length], k: [String(k)], ...keys });

const cases = [
  oneRow([i8, i16, i32, i64, i128, u8, u128, half, f32, f64], ['small_natural']),
  oneRow([i32, i64, half, f32], ['small_adversarial']),
  oneRow([f32], ['large_natural', 'large_adversarial', 50, 500, 4096, 65_536]),
  oneRow([f32], [50, 4096], EQUAL),
  oneRow([f32], [50, 4096], SORTED),
  // Logits, of which a sampler takes the best, and a sparse attention's scores.
  batch([f32], [1, 4, 32], 131_072, 50),
  batch([f32, half], [256], 131_072, 50),
  batch([f32], [256], 131_072, 50, EQUAL),
  batch([f32], [256], 131_072, 50, SORTED),
  batch([f32], [64], 50_257, 50),
  batch([f32], [64], 131_072, 2048),
  // Distances to neighbours, and the scores of a mixture's experts.
  batch([f32], [8192], 4096, 32),
  batch([f32, half], [131_072], 256, 8),
  batch([f32], [131_072], 64, 6),
  batch([f32], [131_072], 8, 2),
].reduce((all, more) => all.concat(more));

const tuning: Tuning = {
  ranges: { bs: [64, 128, 256, 512, 1024], ipt: [3, 5, 7, 9], ppt: [2, 4, 8], alone: [8192, 32_768] },
  sharesSetUp: true,
  allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
};

function problemOf(state: State, { key_type: type, k, entropy, input_order, ...batched }: Case): Problem {
  const room = Math.max(1, Math.floor(state.size / type.size));
  const rowLength = Math.min(room, batched.row_length ?? room);
  const rows = Math.min(batched.rows ?? 1, Math.floor(room / rowLength));
  const wanted = Number(k) || (k.startsWith('small') ? 10 : Math.ceil(rowLength / 2));
  return {
    type,
    draws: drawsFor(entropy),
    salt: salts(state.seed).data,
    order: orderOf(input_order, rows * rowLength),
    rows,
    rowLength,
    k: Math.min(wanted, rowLength),
    sharesHighBits: k.endsWith('adversarial'),
  };
}

async function run(state: State, point: Case): Promise<void> {
  const problem = problemOf(state, point);
  const { type, rows, rowLength, k } = problem;
  const [count, results] = [rows * rowLength, rows * k];
  if (count >= 2 ** 31) state.skip('A row has fewer than 2^31 items.');
  state.setItems(count);
  state.addReads(type, count);
  state.addWrites(type, results);
  state.addWrites(u32, results);
  // The results, and up to twice as many twice over in scratch memory.
  state.requireMemory(count * type.size + 5 * results * (Math.max(4, type.size) + u32.size));

  const input = inputOf(state, problem);
  const keys = new DeviceVector(state.device, type, results + 1);
  const indices = new DeviceVector(state.device, u32, results + 1);
  testOutput(state, 'keys', keys, () => expectTopK(state, problem, keys, indices));
  testOutput(state, 'indices', indices, async () => {});
  const workspace = new Workspace();
  await state.run((stream) =>
    topK(stream, input.begin(), input.end(), k, keys.begin(), indices.begin(), {
      rowLength,
      workspace,
      config: state.params,
    }),
  );
}

function requireWhole(axis: string, value: unknown, most: number, others = ''): void {
  if (Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most) return;
  throw new RangeError(`${axis} is ${others}a whole number from 1 to ${most}, not ${String(value)}.`);
}

export default definePlugin({
  name: 'device-topk',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, (point: Case) => {
      const { key_type, entropy, input_order, k: given, ...others } = point;
      const k = Number(given) || given;
      const { subalgo, rows, row_length } = point;
      if (!NAMED_K.test(given)) requireWhole('k', k, 2 ** 30, 'small_ or large_ and natural or adversarial, or ');
      requireWhole('rows', rows ?? 1, MOST_ROWS);
      requireWhole('row_length', row_length ?? 1, 2 ** 30);
      const keys = { key_type: key_type.name, ...(drawsFor(entropy) !== 1 && { entropy }), ...orderMeta(input_order) };
      return {
        meta: () => ({
          lvl: 'device',
          algo: 'topk',
          ...others,
          subalgo: subalgo.name,
          k,
          ...keys,
          value_type: 'u32',
          cfg: 'default',
        }),
        tuning,
        compileAhead,
        run: (state) => run(state, point),
      };
    });
  },
});
