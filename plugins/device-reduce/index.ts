import { ct, definePlugin, type ElementType, matrix, MiB, type State } from 'primbench';
import { DeviceVector, reduce, sum, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { testOutput } from '../support/pattern.js';
import { summedTypes, Sums } from '../support/sums.js';
import { tilingTuning } from '../support/tuning.js';

async function run(state: State, type: ElementType): Promise<void> {
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.addReads(type, items);
  state.addWrites(type, 1);
  state.requireMemory(items * type.size);

  const sums = new Sums(state, type, items);
  const input = sums.write();
  const output = new DeviceVector(state.device, type, 2);
  testOutput(state, 'output', output, await sums.totalCheck(output));
  const [first, last, total, workspace] = [input.begin(), input.end(), output.begin(), new Workspace()];
  await state.run((stream) => reduce(stream, first, last, total, sum(type), { workspace, config: state.params }));
}

export default definePlugin({
  name: 'device-reduce',
  reuseBuffers: true,
  settings: { size: 512 * MiB },
  register(executor) {
    executor.queueEach(matrix({ key_type: ct(summedTypes) }), ({ key_type: type }) => ({
      meta: () => ({ lvl: 'device', algo: 'device_reduce', key_type: type.name, cfg: 'default' }),
      tuning: tilingTuning(type, { wgs: [256, 512, 1024, 2048, 4096, 8192] }),
      compileAhead,
      run: (state) => run(state, type),
    }));
  },
});
