import { ct, definePlugin, type ElementType, f32, f64, matrix, type State, u8, u32, u128 } from 'primbench';
import { DeviceVector, exclusiveScan, inclusiveScan, sum, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { testOutput } from '../support/pattern.js';
import { floatPair, INITIAL, summedTypes, Sums } from '../support/sums.js';
import { tilingTuning } from '../support/tuning.js';

const cases = matrix({ exclusive: ct([false]), value_type: ct(summedTypes) }).concat(
  matrix({ exclusive: ct([true]), value_type: ct<ElementType>([f32, f64, u8, u32, u128, floatPair]) }),
);

async function run(state: State, type: ElementType, exclusive: boolean): Promise<void> {
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.addReads(type, items);
  state.addWrites(type, items);
  state.requireMemory(2 * items * type.size);

  const sums = new Sums(state, type, items);
  const input = sums.write();
  const output = new DeviceVector(state.device, type, items + 1);
  testOutput(state, 'output', output, await sums.scanCheck(output, exclusive ? INITIAL : undefined));
  const range = [input.begin(), input.end(), output.begin(), sum(type)] as const;
  const [workspace, initial] = [new Workspace(), sums.valueOf(INITIAL)];
  await state.run((stream) => {
    if (exclusive) exclusiveScan(stream, ...range, { workspace, config: state.params, initial });
    else inclusiveScan(stream, ...range, { workspace, config: state.params });
  });
}

export default definePlugin({
  name: 'device-scan',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, ({ exclusive, value_type: type }) => ({
      meta: () => ({ lvl: 'device', algo: 'device_scan', exclusive, value_type: type.name, cfg: 'default' }),
      tuning: tilingTuning(type, { lb: [32, 64, 128], ...(type.size <= 2 && { hold: [0, 1] }) }),
      compileAhead,
      run: (state) => run(state, type, exclusive),
    }));
  },
});
