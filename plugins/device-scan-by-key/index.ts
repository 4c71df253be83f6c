import { ct, definePlugin, type ElementType, i8, i32, i64, matrix, type State, u32 } from 'primbench';
import { DeviceVector, exclusiveScanByKey, inclusiveScanByKey, sum, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { testOutput, vectorOf } from '../support/pattern.js';
import { checkLength, runsOfKeys } from '../support/runs.js';
import { floatPair, INITIAL, Sums, usualTypes } from '../support/sums.js';
import { byKeyTuning } from '../support/tuning.js';

interface Case {
  readonly exclusive: boolean;
  readonly key_type: ElementType;
  readonly value_type: ElementType;
  readonly max_segment_length: number;
}

/** The rows that run unless `-a` asks for other types: many integers at one length, and floats at the others. */
function isUsual({ exclusive, key_type: key, value_type: value, max_segment_length: longest }: Case): boolean {
  if (key === u32 || value === u32) return key === value && longest === 1024;
  if (value.layout.kind !== 'integer') return key === i32 && longest !== 1024;
  const keys: ElementType[] = [i8, i32, i64];
  return !exclusive && longest === 1024 && (value === i32 ? key !== floatPair : keys.includes(key));
}

const cases = matrix({
  exclusive: ct([false, true]),
  key_type: ct(usualTypes),
  value_type: ct(usualTypes),
  max_segment_length: [1, 16, 256, 1024, 4096, 65536],
}).thin(isUsual);

async function run(state: State, point: Case): Promise<void> {
  const { exclusive, key_type: keyType, value_type: type, max_segment_length: longest } = point;
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.addReads({ size: keyType.size + type.size }, items);
  state.addWrites(type, items);
  state.requireMemory(items * (keyType.size + 2 * type.size));

  const [pattern, sums] = [await runsOfKeys(state, keyType, items, longest), new Sums(state, type, items, { longest })];
  const [keys, output] = [vectorOf(state, items, pattern), new DeviceVector(state.device, type, items + 1)];
  testOutput(state, 'output', output, await sums.scanCheck(output, exclusive ? INITIAL : undefined, pattern.kept));
  const ranges = [keys.begin(), keys.end(), sums.write().begin(), output.begin(), sum(type)] as const;
  const [workspace, initial] = [new Workspace(), sums.valueOf(INITIAL)];
  await state.run((stream) => {
    if (exclusive) exclusiveScanByKey(stream, ...ranges, { workspace, config: state.params, initial });
    else inclusiveScanByKey(stream, ...ranges, { workspace, config: state.params });
  });
}

export default definePlugin({
  name: 'device-scan-by-key',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, (point) => {
      const { key_type, value_type } = point;
      checkLength('max_segment_length', point.max_segment_length);
      const names = { key_type: key_type.name, value_type: value_type.name };
      return {
        meta: () => ({ lvl: 'device', algo: 'device_scan_by_key', ...point, ...names, cfg: 'default' }),
        tuning: byKeyTuning(value_type.size, false),
        compileAhead,
        run: (state) => run(state, point),
      };
    });
  },
});
