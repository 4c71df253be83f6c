import { ct, definePlugin, type ElementType, f32, half, i8, i32, i64, matrix, type State, u32 } from 'primbench';
import { reduceByKey, sum } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { checkLength, reduction } from '../support/runs.js';
import { Sums, usualTypes } from '../support/sums.js';
import { byKeyTuning } from '../support/tuning.js';

/** The values that go with a type of key, unless `-a` asks for others. */
function usualValues(key: ElementType): readonly ElementType[] {
  if (key === i32) return usualTypes;
  if (key === u32) return [u32];
  if (key.layout.kind === 'integer') return [i8, i32, i64, half];
  return key.layout.kind === 'float' ? [f32] : [];
}

const cases = matrix({ key_type: ct(usualTypes), value_type: ct(usualTypes), max_segment_length: [10, 1000] }).thin(
  ({ key_type, value_type }) => usualValues(key_type).includes(value_type),
);

async function run(state: State, keyType: ElementType, type: ElementType, longest: number): Promise<void> {
  const items = Math.floor(state.size / (keyType.size + type.size));
  state.setItems(items);
  state.addReads(type, items);
  state.requireMemory(2 * items * (keyType.size + type.size));
  const sums = new Sums(state, type, items, { longest });
  const values = sums.write().begin();
  const { setup, keys, outputs } = await reduction(state, keyType, sums, longest);
  await state.run((stream) => reduceByKey(stream, ...keys, values, ...outputs, sum(type), setup.options));
}

export default definePlugin({
  name: 'device-reduce-by-key',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, ({ key_type, value_type, max_segment_length }) => {
      checkLength('max_segment_length', max_segment_length);
      const names = { key_type: key_type.name, value_type: value_type.name };
      return {
        meta: () => ({ lvl: 'device', algo: 'device_reduce_by_key', ...names, max_segment_length, cfg: 'default' }),
        tuning: byKeyTuning(key_type.size + value_type.size, true),
        compileAhead,
        run: (state) => run(state, key_type, value_type, max_segment_length),
      };
    });
  },
});
