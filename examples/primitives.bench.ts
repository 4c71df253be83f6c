// An algorithm of the primitives library, with a predicate of your own: primbench run examples/primitives.bench.ts
import { assertEqual, definePlugin, MiB, randomU32, u32 } from 'primbench';
import { DeviceVector, fill, selectIf, Workspace } from 'primbench/primitives';

export default definePlugin({
  name: 'primitives',
  settings: { size: 16 * MiB },
  register(executor) {
    executor.queue({
      meta: () => ({ algo: 'select_multiples', of: 3 }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        const values = randomU32(items, state.seed);
        const expected = values.filter((value) => value % 3 === 0);
        state.setItems(items);
        state.addReads(u32, items);
        state.addWrites(u32, expected.length);

        const input = new DeviceVector(state.device, u32, values);
        const output = new DeviceVector(state.device, u32, items);
        const count = new DeviceVector(state.device, u32, 1);
        const options = { workspace: new Workspace() };
        state.test(async () => assertEqual((await output.toTypedArray()).slice(0, await count.at(0)), expected), {
          reset(stream) {
            for (const vector of [output, count]) fill(stream, vector.begin(), vector.end(), 1);
          },
        });
        await state.run((stream) =>
          selectIf(stream, input.begin(), input.end(), output.begin(), count.begin(), 'x % 3 == 0', options),
        );
      },
    });
  },
});
