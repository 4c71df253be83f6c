// Measuring from a plain program, on its own device: node examples/executor.js
// It needs an adapter that the system shows; docs/reference/install.md has the variables for the software driver.
import { assertEqual, Executor, KiB, matrix, u32 } from 'primbench';
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
// Without this toggle Dawn rounds its timestamps. Dawn also aborts if `gpu` is collected, so it stays referenced.
export const gpu = create(['disable-dawn-features=timestamp_quantization']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('WebGPU found no adapter.');
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });

const executor = new Executor(device, { quick: true });
executor.queueEach(matrix({ bytes: [4 * KiB, 256 * KiB] }), ({ bytes }) => ({
  meta: () => ({ algo: 'clear', bytes }),
  async run(state) {
    const items = bytes / u32.size;
    state.setItems(items);
    state.addWrites(u32, items);

    const output = state.buffer(bytes);
    state.test(async () => assertEqual(await state.read(output, Uint32Array), () => 0), {
      reset: (stream) => stream.fill(output, 0xdeadbeef),
    });
    await state.run((stream) => stream.encoder.clearBuffer(output));
  },
}));

const { specializations, failed } = await executor.run();
for (const { id, time_ns } of specializations) console.log(`${id} takes ${Math.round(time_ns.median)} ns`);
for (const { id, reason } of failed) console.error(`${id} failed: ${reason}`);
device.destroy();
process.exit(failed.length > 0 ? 1 : 0);
