// A library that submits its own work is timed by the wall clock: primbench run examples/sync.bench.ts
import { assertEqual, definePlugin, randomU32, u32 } from 'primbench';

/** Stands for a library that takes a device, and no encoder. */
async function download(device: GPUDevice, source: GPUBuffer, target: Uint32Array): Promise<void> {
  const staging = device.createBuffer({ size: source.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(source, staging);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  target.set(new Uint32Array(staging.getMappedRange()));
  staging.destroy();
}

export default definePlugin({
  name: 'sync',
  register(executor) {
    executor.queue({
      meta: () => ({ algo: 'download', type: u32.name }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        state.setItems(items);
        state.addReads(u32, items);

        const values = randomU32(items, state.seed);
        const source = state.buffer(values);
        const target = new Uint32Array(items);
        state.test(() => assertEqual(target, values), { reset: () => target.fill(0xdeadbeef) });
        await state.run(() => download(state.device, source, target), { sync: true });
      },
    });
  },
});
