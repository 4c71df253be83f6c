// The floor for the library's fill: one vec4u store a thread and no edges, at the sizes of the large fill rows.
import { definePlugin, matrix, pow2, range, u32 } from 'primbench';
import { DeviceVector, HostVector } from 'primbench/primitives';
import { expectPattern, poisonOf, writePattern } from '../plugins/support/pattern.js';

const source = /* wgsl */ `
  @group(0) @binding(0) var<storage, read_write> output: array<vec4u>;

  @compute @workgroup_size(256)
  fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let at = id.y * groups.x * 256u + id.x;
    if (at < arrayLength(&output)) {
      output[at] = vec4u(42u);
    }
  }`;

export default definePlugin({
  name: 'plain-fill',
  register(executor) {
    executor.queueEach(matrix({ bytes: pow2(range(28, 35)) }), ({ bytes }) => ({
      meta: () => ({ algo: 'plain_fill', bytes }),
      async run(state) {
        const items = bytes / u32.size;
        state.setItems(items);
        state.addWrites(u32, items);
        state.requireMemory(bytes);
        const output = new DeviceVector(state.device, u32, items);
        const kernel = state.kernel(source);
        state.test(() => expectPattern(state, 'output', output, { table: new HostVector(u32, [42]) }), {
          reset: () => writePattern(state, output, poisonOf(u32)),
        });
        await state.run((stream) => {
          for (const chunk of output.chunks) stream.dispatch(kernel, [chunk], Math.ceil(chunk.size / 4096));
        });
      },
    }));
  },
});
