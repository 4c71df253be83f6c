// A plugin's own measuring defaults and options: primbench run examples/options.bench.ts --set word=7
import { assertEqual, definePlugin, MiB, u32 } from 'primbench';

export default definePlugin({
  name: 'options',
  // --size and --no-hot win over these.
  settings: { size: 16 * MiB, hot: true },
  register(executor) {
    const word = executor.option('word', 42, 'The 32-bit word to write.');

    executor.queue({
      meta: () => ({ algo: 'fill_word', word }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        state.setItems(items);
        state.addWrites(u32, items);

        const output = state.buffer(items * u32.size);
        state.test(async () => assertEqual(await state.read(output, Uint32Array), () => word), {
          reset: (stream) => stream.fill(output, ~word >>> 0),
        });
        await state.run((stream) => stream.fill(output, word));
      },
    });
  },
});
