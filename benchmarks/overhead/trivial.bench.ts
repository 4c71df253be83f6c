import { assertEqual, definePlugin, KiB, matrix, range, u32 } from 'primbench';

/** Rows that do next to nothing, so that their cost is the runner's. Each leaves 1 MiB on the device to be freed. */
export default definePlugin({
  name: 'trivial',
  register(executor) {
    executor.queueEach(matrix({ row: range(1, 10_000) }), ({ row }) => ({
      meta: () => ({ algo: 'trivial', row }),
      async run(state) {
        const output = state.buffer(1024 * KiB);
        state.setItems(1);
        state.addWrites(u32, 1);
        state.test(async () => assertEqual(await state.read(output, Uint32Array, 1), [0]), {
          reset: (stream) => stream.write(output, Uint32Array.of(row)),
        });
        await state.run((stream) => stream.encoder.clearBuffer(output, 0, u32.size));
      },
    }));
  },
});
