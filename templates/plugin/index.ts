import { assertEqual, definePlugin, matrix, MiB, randomU32, u32 } from 'primbench';
import code from './kernel.wgsl';

export default definePlugin({
  name: 'my-plugin',
  // The CPU makes and checks every item, so a small input keeps an edit quick to try. --size overrides it.
  settings: { size: 32 * MiB },
  register(executor) {
    // One row for each point of the matrix.
    executor.queueEach(matrix({ threads: [64, 256] }), ({ threads }) => ({
      meta: () => ({ algo: 'my_algo', threads }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        state.setItems(items);
        state.addReads(u32, items);
        state.addWrites(u32, items);

        const values = randomU32(items, state.seed, { max: 1_000_000 });
        const input = state.buffer(values);
        const output = state.buffer(values.byteLength);
        const kernel = state.kernel(code, { constants: { THREADS: threads } });

        // The output is poisoned before each checked call, so a kernel that does nothing fails.
        const expected = (index: number): number => 2 * (values[index] ?? 0);
        state.test(async () => assertEqual(await state.read(output, Uint32Array), expected), {
          reset: (stream) => stream.fill(output, 0xdeadbeef),
        });

        // Only this is timed.
        await state.run((stream) => stream.dispatch(kernel, [input, output], Math.ceil(items / threads)));
      },
    }));
  },
});
