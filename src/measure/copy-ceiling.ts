import { bindingsOf } from './gpu/kernels.js';
import { assertEqual } from '../api/assert.js';
import type { Benchmark } from '../api/benchmark.js';
import copySource from './copy.wgsl';
import { type Capacity, resolveSettings, type Settings } from '../plan/settings.js';
import { MiB } from '../base/units.js';

/** No row has this id, since each has its algorithm in it. */
export const CEILING_ID = '';

const PATTERN = 0x9e3779b9;
const vector = { size: 16 };

/** Fixed for an adapter, whatever the run's settings are, so that shares of the ceiling compare across runs. */
export function ceilingSettings(capacity: Capacity): Settings {
  const settings = capacity.isSoftware
    ? { size: MiB, minSecs: 0, noiseTimeoutSecs: 0.1, batchWindowSize: 5 }
    : { size: resolveSettings({}, {}, capacity).cacheFlushBytes, minSecs: 0.3, noiseTimeoutSecs: 1.5 };
  // Its memory is the runner's own, and what plugins keep must not stand in its way.
  return { ...resolveSettings(settings, {}, capacity), maxMemory: Infinity };
}

export const copyBenchmark: Benchmark = {
  meta: () => ({ algo: 'copy' }),
  async run(state) {
    const { device, size, stream } = state;
    const [input, output] = [state.buffer(size), state.buffer(size)] as const;
    const kernel = state.kernel(copySource);
    stream.fill(input, PATTERN);
    state.setItems(size / vector.size);
    state.addReads(vector, size / vector.size);
    state.addWrites(vector, size / vector.size);

    const end = state.buffer(4096);
    state.test(async () => {
      stream.encoder.copyBufferToBuffer(output, size - end.size, end, 0, end.size);
      assertEqual(await state.read(end, Uint32Array), () => PATTERN);
    });
    await state.run(() => {
      for (const piece of bindingsOf(device, input, size)) {
        stream.dispatch(kernel, [piece, { ...piece, buffer: output }], piece.size / vector.size / 256);
      }
    });
  },
};
