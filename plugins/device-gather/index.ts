import { ct, definePlugin, type ElementType, i8, i16, i32, i64, i128, matrix, type State, u32 } from 'primbench';
import { DeviceVector, gather, scatter, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import draw from '../support/draw.wgsl';
import { ORDER_NAMES, orderMeta, type Shuffle, shuffleOf } from '../support/order.js';
import { expectPattern, testOutput, vectorOf } from '../support/pattern.js';
import shuffling from '../support/shuffle.wgsl';
import { fullRangeTable, salts } from '../support/tables.js';
import { fitsThreads } from '../support/tuning.js';
import source from './indices.wgsl';

const ALGOS = ['device_gather', 'device_scatter'] as const;

const usual = matrix({ data_type: ct([i8, i16, i32, i64, i128]), index_type: ct([u32]), input_order: ORDER_NAMES });
const wideIndices = matrix({ data_type: ct([i32]), index_type: ct([i64]), input_order: ['random'] });

function permutation(state: State, type: ElementType, items: number, shuffle: Shuffle): DeviceVector<number> {
  const indices = new DeviceVector(state.device, type as ElementType<number>, items);
  const kernel = state.kernel(draw + shuffling + source);
  for (const chunk of indices.chunks) {
    const job = state.buffer(Uint32Array.of(...shuffle, chunk.first, chunk.length, type.size / 4, 0, 0));
    state.stream.dispatch(kernel, [chunk, job], Math.ceil(chunk.length / 256));
  }
  return indices;
}

async function run(
  state: State,
  gathers: boolean,
  type: ElementType,
  indexType: ElementType,
  order: string,
): Promise<void> {
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.addReads(type, items);
  state.addReads(indexType, items);
  state.addWrites(type, items);
  state.requireMemory(items * (2 * type.size + indexType.size));

  // A gather turns the plain pattern into the shuffled one, and a scatter turns that back.
  const { keep, data } = salts(state.seed);
  const shuffle = shuffleOf(order, items, keep);
  const plain = { table: fullRangeTable(type, state.seed), salt: data };
  const [given, expected] = gathers ? [plain, { ...plain, shuffle }] : [{ ...plain, shuffle }, plain];
  const [input, indices] = [vectorOf(state, items, given), permutation(state, indexType, items, shuffle)];
  const output = new DeviceVector(state.device, type, items + 1);
  testOutput(state, 'output', output, () => expectPattern(state, 'output', output, expected, [0, items]));

  const [first, last, firstIndex, lastIndex] = [input.begin(), input.end(), indices.begin(), indices.end()];
  const [outputFirst, outputLast, workspace] = [output.begin(), output.begin().plus(items), new Workspace()];
  await state.run((stream) => {
    const options = { workspace, config: state.params };
    if (gathers) gather(stream, firstIndex, lastIndex, first, last, outputFirst, options);
    else scatter(stream, first, last, firstIndex, outputFirst, outputLast, options);
  });
}

export default definePlugin({
  name: 'device-gather',
  reuseBuffers: true,
  register(executor) {
    for (const algo of ALGOS) {
      for (const cases of [usual, wideIndices]) {
        executor.queueEach(cases as typeof usual, ({ data_type: type, index_type: indexType, input_order: order }) => {
          if (indexType.layout.kind !== 'integer' || indexType.size < 4) {
            throw new RangeError(`index_type is an integer of 32 bits or more, not ${indexType.name}.`);
          }
          const meta = {
            lvl: 'device',
            algo,
            data_type: type.name,
            index_type: indexType.name,
            cfg: 'default',
            ...orderMeta(order),
          };
          return {
            meta: () => meta,
            tuning: {
              ranges: { bs: [128, 256, 512, 1024], ppt: [1, 2, 4, 8] },
              sharesSetUp: true,
              allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
            },
            compileAhead,
            run: (state) => run(state, algo === 'device_gather', type, indexType, order),
          };
        });
      }
    }
  },
});
