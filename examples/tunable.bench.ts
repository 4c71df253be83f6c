// A kernel with parameters, tuned and then run with the winners:
//   primbench tune examples/tunable.bench.ts --budget 20 --out tuned.json
//   primbench run examples/tunable.bench.ts --tuned tuned.json
import { assertEqual, definePlugin, io, matrix, MiB, randomU32, type Tuning, u32 } from 'primbench';
import code from './tunable.wgsl';

const tuning: Tuning = {
  ranges: code,
  allow: ({ tpb = 0, ipt = 0 }, limits) =>
    tpb * ipt <= 2048 && tpb <= (limits?.maxComputeInvocationsPerWorkgroup ?? Infinity),
};

export default definePlugin({
  name: 'tunable',
  settings: { size: 16 * MiB },
  register(executor) {
    // One winner serves both shares of the size, and the later one weighs more.
    executor.queueEach(matrix({ share: io([0.25, 1]) }), ({ share }) => ({
      meta: () => ({ algo: 'double', share }),
      tuning,
      async run(state) {
        const { tpb = 64, ipt = 1 } = state.params;
        const items = Math.floor((state.size / u32.size) * share);
        state.setItems(items);
        state.addReads(u32, items);
        state.addWrites(u32, items);

        const values = randomU32(items, state.seed);
        const doubled = values.map((value) => 2 * value);
        const input = state.buffer(values);
        const output = state.buffer(values.byteLength);
        const kernel = state.kernel(code, { constants: { THREADS: tpb, ITEMS_PER_THREAD: ipt } });
        state.test(async () => assertEqual(await state.read(output, Uint32Array), doubled), {
          reset: (stream) => stream.fill(output, 0xdeadbeef),
        });
        await state.run((stream) => stream.dispatch(kernel, [input, output], Math.ceil(items / (tpb * ipt))));
      },
    }));
  },
});
