// A matrix with a filter and a second block, and a benchmark written as a class.
// primbench list examples/matrix.bench.ts -a 'count=[8,4096]'
import { assertEqual, definePlugin, f64, matrix, pow2, randomU32, range, u8, u32 } from 'primbench';
import type { Benchmark, ElementType, Meta, State } from 'primbench';

class Copy implements Benchmark {
  constructor(private readonly point: { type: ElementType; count: number }) {}

  meta(): Meta {
    return { algo: 'copy', type: this.point.type.name, count: this.point.count };
  }

  async run(state: State): Promise<void> {
    const { type, count } = this.point;
    state.setItems(count);
    state.addReads(type, count);
    state.addWrites(type, count);

    const words = randomU32((count * type.size) / 4, state.seed);
    const input = state.buffer(words);
    const output = state.buffer(words.byteLength);
    state.test(async () => assertEqual(await state.read(output, Uint32Array), words), {
      reset: (stream) => stream.fill(output, 0xdeadbeef),
    });
    await state.run((stream) => stream.encoder.copyBufferToBuffer(input, output));
  }
}

const points = matrix({ type: [u8, u32], count: pow2(range(0, 16, 8)) })
  .concat(matrix({ type: [f64], count: [1000] }))
  // WebGPU copies whole 32-bit words.
  .filter(({ type, count }) => (count * type.size) % 4 === 0);

export default definePlugin({
  name: 'matrix',
  register: (executor) => executor.queueEach(points, (point) => new Copy(point)),
});
