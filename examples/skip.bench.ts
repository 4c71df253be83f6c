// Rows that an adapter cannot run are skipped, with the reason: primbench run examples/skip.bench.ts
import { assertEqual, definePlugin, matrix, u32 } from 'primbench';

const code = /* wgsl */ `
  enable subgroups;
  override THREADS: u32;
  @group(0) @binding(0) var<storage, read_write> count: atomic<u32>;

  @compute @workgroup_size(THREADS)
  fn main() {
    let lanes = subgroupAdd(1u);
    if subgroupElect() {
      atomicAdd(&count, lanes);
    }
  }`;

export default definePlugin({
  name: 'skip',
  register(executor) {
    executor.queueEach(matrix({ threads: [128, 2048] }), ({ threads }) => ({
      meta: () => ({ algo: 'count_threads', threads }),
      async run(state) {
        state.require('subgroups');
        const most = state.device.limits.maxComputeWorkgroupSizeX;
        if (threads > most) state.skip(`a workgroup has at most ${most} threads here`);

        const workgroups = 256;
        state.setItems(workgroups * threads);
        state.addWrites(u32, 1);

        const count = state.buffer(u32.size);
        const kernel = state.kernel(code, { constants: { THREADS: threads } });
        state.test(async () => assertEqual(await state.read(count, Uint32Array), [workgroups * threads]), {
          reset: (stream) => stream.fill(count, 0xdeadbeef),
        });
        await state.run((stream) => {
          stream.encoder.clearBuffer(count);
          stream.dispatch(kernel, [count], workgroups);
        });
      },
    }));
  },
});
