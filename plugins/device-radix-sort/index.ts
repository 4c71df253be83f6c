import { ct, definePlugin, type ElementType, f32, f64, half, i8, i16, i32, i64, i128, matrix } from 'primbench';
import { type Matrix, type State, type Tuning, u8, u32, u128 } from 'primbench';
import { sort, sortPairs, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { drawsFor } from '../support/entropy.js';
import { INPUT_ORDERS, orderMeta, orderOf, RANDOM } from '../support/order.js';
import { Reference } from '../support/sorted.js';
import { salts } from '../support/tables.js';
import { fitsThreads } from '../support/tuning.js';

const EMPTY = { name: 'empty' };

type Value = ElementType | typeof EMPTY;
type Rows = Matrix<{ key_type: ElementType; value_type: Value; entropy: number; input_order: string }>;

const rows = (keys: ElementType[], values: Value[], entropy = [100]): Rows =>
  matrix({ key_type: ct(keys), value_type: ct(values), entropy, input_order: INPUT_ORDERS });

const cases = [i8, u8, u32, half, i128, u128].reduce(
  (all, type) => all.concat(rows([type], [type])),
  rows([i8, i16, i32, i64, i128, u8, half, f32], [EMPTY])
    .concat(rows([u32], [EMPTY], [100, 54, 20, 0]))
    .concat(rows([i32, i64], [f32, f64])),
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

async function run(
  state: State,
  keyType: ElementType,
  valueType: ElementType | undefined,
  draws: number,
  order: string,
): Promise<void> {
  const count = Math.floor(state.size / keyType.size);
  if (count >= 2 ** 30) state.skip('A sort takes fewer than 2^30 items.');
  state.setItems(count);
  // The input, the output and the scratch memory, and those of the reference's argsort.
  state.requireMemory(count * (3 * (keyType.size + (valueType?.size ?? 0)) + 2 * u32.size));
  const [reference, seeds] = [new Reference(state, count), salts(state.seed)];

  const [first, keysOutput] = await reference.column('keys', {
    type: keyType,
    draws,
    salt: seeds.data,
    order: orderOf(order, count),
  });
  const values =
    valueType && (await reference.column('values', { type: valueType, draws: 1, salt: seeds.values, order: RANDOM }));
  const [last, workspace] = [first.plus(count), new Workspace()];
  await state.run((stream) => {
    const options = { workspace, config: state.params };
    if (values) sortPairs(stream, first, last, values[0], keysOutput, values[1], options);
    else sort(stream, first, last, keysOutput, options);
  });
}

export default definePlugin({
  name: 'device-radix-sort',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, ({ key_type, value_type, entropy, input_order }) => {
      const draws = drawsFor(entropy);
      const names = { key_type: key_type.name, value_type: value_type.name, ...orderMeta(input_order) };
      return {
        meta: () => ({ lvl: 'device', algo: 'device_radix_sort', ...names, entropy, cfg: 'default' }),
        tuning,
        compileAhead,
        run: (state) => run(state, key_type, 'size' in value_type ? value_type : undefined, draws, input_order),
      };
    });
  },
});
