import { assertEqual } from '../../api/assert.js';
import type { Benchmark } from '../../api/benchmark.js';
import { bindingsOf } from '../device/kernels.js';
import copySource from './copy.wgsl';

const PATTERN = 0x9e3779b9;
const vector = { size: 16 };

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
