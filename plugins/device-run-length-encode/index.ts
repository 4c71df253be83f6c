import { ct, definePlugin, type ElementType, matrix, type State, u32 } from 'primbench';
import { runLengthEncode } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { checkLength, reduction } from '../support/runs.js';
import { Sums, usualTypes } from '../support/sums.js';
import { byKeyTuning } from '../support/tuning.js';

async function run(state: State, type: ElementType, longest: number): Promise<void> {
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.requireMemory(items * (2 * type.size + u32.size));
  const { setup, keys, outputs } = await reduction(state, type, new Sums(state, u32, items, { ones: true }), longest);
  await state.run((stream) => runLengthEncode(stream, ...keys, ...outputs, setup.options));
}

export default definePlugin({
  name: 'device-run-length-encode',
  reuseBuffers: true,
  register(executor) {
    const cases = matrix({ key_type: ct(usualTypes), keys_max_length: [10, 1000] });
    executor.queueEach(cases, ({ key_type: type, keys_max_length }) => {
      checkLength('keys_max_length', keys_max_length);
      return {
        meta: () => ({
          lvl: 'device',
          algo: 'device_run_length_encode',
          key_type: type.name,
          keys_max_length,
          cfg: 'default',
        }),
        tuning: byKeyTuning(type.size, true),
        compileAhead,
        run: (state) => run(state, type, keys_max_length),
      };
    });
  },
});
