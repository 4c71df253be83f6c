// The smallest checked benchmark: primbench run examples/clear.bench.ts
import { assertEqual, definePlugin, u32 } from 'primbench';

export default definePlugin({
  name: 'clear',
  register(executor) {
    executor.queue({
      meta: () => ({ algo: 'clear', type: u32.name }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        state.setItems(items);
        state.addWrites(u32, items);

        const output = state.buffer(items * u32.size);
        state.test(async () => assertEqual(await state.read(output, Uint32Array), () => 0), {
          reset: (stream) => stream.fill(output, 0xdeadbeef),
        });
        await state.run((stream) => stream.encoder.clearBuffer(output));
      },
    });
  },
});
