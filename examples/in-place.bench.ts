// A kernel that changes its input gets it back before every call, untimed: primbench run examples/in-place.bench.ts
import { assertEqual, definePlugin, randomU32, type Stream, u32 } from 'primbench';

const code = /* wgsl */ `
  @group(0) @binding(0) var<storage, read_write> pairs: array<vec2u>;

  @compute @workgroup_size(256)
  fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = id.y * groups.x * 256 + id.x;
    if index < arrayLength(&pairs) && pairs[index].x > pairs[index].y {
      pairs[index] = pairs[index].yx;
    }
  }`;

export default definePlugin({
  name: 'in-place',
  register(executor) {
    executor.queue({
      meta: () => ({ algo: 'sort_pairs', type: u32.name }),
      async run(state) {
        const pairs = Math.floor(state.size / (2 * u32.size));
        state.setItems(pairs);

        const unsorted = randomU32(2 * pairs, state.seed);
        const sorted = unsorted.map((value, at) => (at % 2 ? Math.max : Math.min)(value, unsorted[at ^ 1] ?? 0));
        const moved = sorted.reduce((count, value, at) => count + Number(value !== unsorted[at]), 0);
        state.addReads(u32, 2 * pairs);
        state.addWrites(u32, moved);

        const original = state.buffer(unsorted);
        const data = state.buffer(unsorted.byteLength);
        const kernel = state.kernel(code);
        const restore = (stream: Stream): void => stream.encoder.copyBufferToBuffer(original, data);

        // Without this, all calls but the first would find sorted pairs, and write nothing.
        state.runBeforeEveryIteration(restore);
        state.test(async () => assertEqual(await state.read(data, Uint32Array), sorted), { reset: restore });
        await state.run((stream) => stream.dispatch(kernel, [data], Math.ceil(pairs / 256)));
      },
    });
  },
});
