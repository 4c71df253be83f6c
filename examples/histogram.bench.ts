// Two implementations of a kernel, swept over sizes and then compared:
//   primbench run examples/histogram.bench.ts --size '[64KiB,1MiB,16MiB]'
//   primbench compare results.json --by impl=global
//   primbench ab examples/histogram.bench.ts --by impl=global      # the same in turns, which no drift can bias
import { assertEqual, definePlugin, matrix, randomU32, u32 } from 'primbench';
import code from './histogram.wgsl';

export default definePlugin({
  name: 'histogram',
  register(executor) {
    executor.queueEach(matrix({ impl: ['global', 'local'] }), ({ impl }) => ({
      meta: () => ({ algo: 'histogram', impl }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        state.setItems(items);
        state.addReads(u32, items);
        state.addWrites(u32, 256);

        const values = randomU32(items, state.seed, { max: 255 });
        const expected = new Uint32Array(256);
        for (const key of values) expected[key] = (expected[key] ?? 0) + 1;

        const keys = state.buffer(values);
        const bins = state.buffer(expected.byteLength);
        const kernel = state.kernel(code, { entryPoint: impl });
        state.test(async () => assertEqual(await state.read(bins, Uint32Array), expected), {
          reset: (stream) => stream.fill(bins, 0xdeadbeef),
        });
        await state.run((stream) => {
          stream.encoder.clearBuffer(bins);
          stream.dispatch(kernel, [keys, bins], Math.min(Math.ceil(items / 4096), 2048));
        });
      },
    }));
  },
});
