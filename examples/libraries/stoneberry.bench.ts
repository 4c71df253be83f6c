import { assertEqual, definePlugin, randomU32, u32 } from 'primbench';
import { PrefixScan } from 'stoneberry/scan';

export default definePlugin({
  name: 'stoneberry',
  register: (executor) =>
    executor.queue({
      meta: () => ({ algo: 'stoneberry_scan' }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        state.setItems(items);
        state.addReads(u32, items);
        state.addWrites(u32, items);

        const values = randomU32(items, state.seed, { max: 100 });
        const scan = new PrefixScan({ device: state.device, source: state.buffer(values) });
        let sum = 0;
        const expected = values.map((value) => (sum += value));

        state.test(
          async () => assertEqual(await state.read(scan.result, Uint32Array, items), expected),
          (stream) => stream.fill(scan.result, 0),
        );
        // It records into an encoder, so it needs no capturing.
        await state.run(({ encoder }) => scan.commands(encoder));
      },
    }),
});
