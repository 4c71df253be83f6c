import { type Benchmark, ct, definePlugin, type ElementType, i8, matrix, type State } from 'primbench';
import { partitionFlagged, partitionIf, selectTuning } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { flaggedInput, PROBABILITIES, probabilityText, testedInput } from '../support/decisions.js';
import { INPUT_ORDERS, orderMeta } from '../support/order.js';
import { problemOf } from '../support/selection.js';
import { usualTypes } from '../support/sums.js';

interface Case {
  readonly subalgo: { readonly name: string };
  readonly data_type: ElementType;
  readonly flag_type?: ElementType;
  readonly probability: number;
  readonly input_order: string;
}

const [byFlag, byPredicate] = [ct([{ name: 'two_way_flag' }]), ct([{ name: 'two_way_predicate' }])];
const axes = { probability: PROBABILITIES, input_order: INPUT_ORDERS };
const cases = matrix({ subalgo: byFlag, data_type: ct(usualTypes), flag_type: ct([i8]), ...axes }).concat(
  matrix({ subalgo: byPredicate, data_type: ct(usualTypes), ...axes }),
);

async function run(state: State, point: Case): Promise<void> {
  const { data_type: type, flag_type: flagType } = point;
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.requireMemory(items * (3 * type.size + (flagType?.size ?? 0)));
  const problem = problemOf(state, items, point, { twoWay: true });
  if (flagType) {
    const { setup, first, last, flags, output, rejected } = await flaggedInput(problem, type, flagType);
    await state.run((stream) =>
      partitionFlagged(stream, first, last, flags, output, rejected, setup.count, setup.options),
    );
  } else {
    const { setup, first, last, output, rejected, isSmall } = await testedInput(problem, type);
    await state.run((stream) =>
      partitionIf(stream, first, last, output, rejected, setup.count, isSmall, setup.options),
    );
  }
}

function benchmarkOf(point: Case): Benchmark {
  const { subalgo, data_type: type, flag_type: flags } = point;
  const names = { subalgo: subalgo.name, data_type: type.name, ...(flags && { flag_type: flags.name }) };
  const input = { probability: probabilityText(point.probability), ...orderMeta(point.input_order) };
  return {
    meta: () => ({ lvl: 'device', algo: 'device_partition', ...names, ...input, cfg: 'default' }),
    tuning: { ...selectTuning({ moved: [type], flags }), sharesSetUp: true },
    compileAhead,
    run: (state) => run(state, point),
  };
}

export default definePlugin({
  name: 'device-partition',
  reuseBuffers: true,
  register: (executor) => void executor.queueEach(cases, benchmarkOf),
});
