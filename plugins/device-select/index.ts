import { type Benchmark, definePlugin } from 'primbench';
import { selectTuning } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { probabilityText } from '../support/decisions.js';
import { orderMeta } from '../support/order.js';
import { problemOf } from '../support/selection.js';
import { type Case, otherCases, tunedCases } from './matrices.js';

function benchmarkOf({ subalgo, probability, input_order, ...types }: Case): Benchmark {
  const input = { probability: probabilityText(probability), ...orderMeta(input_order) };
  const [first, second = first] =
    'key_type' in types ? [types.key_type, types.value_type] : [types.data_type, types.flag_type];
  const moved = subalgo.role === 'values' ? [first, second] : [first];
  const flagBytes = subalgo.role === 'flags' ? second.size : 0;
  return {
    meta: () => ({
      lvl: 'device',
      algo: 'device_select',
      subalgo: subalgo.name,
      ...input,
      cfg: 'default',
      ...Object.fromEntries(Object.entries(types).map(([key, type]) => [key, type.name])),
    }),
    tuning: { ...selectTuning(subalgo.role === 'flags' ? { flags: second, moved } : { moved }), sharesSetUp: true },
    compileAhead,
    async run(state) {
      const items = Math.floor(state.size / first.size);
      state.setItems(items);
      state.requireMemory(items * moved.reduce((bytes, { size }) => bytes + 2 * size, flagBytes));
      await state.run(await subalgo.prepare(problemOf(state, items, { probability, input_order }), first, second));
    },
  };
}

export default definePlugin({
  name: 'device-select',
  reuseBuffers: true,
  register(executor) {
    const tunedOnly = executor.option('tuned-types-only', false, 'Leave out the unsigned and the struct types');
    executor.queueEach(tunedOnly ? tunedCases : tunedCases.concat(otherCases), benchmarkOf);
  },
});
