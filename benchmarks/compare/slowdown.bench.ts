import { assertEqual, definePlugin, matrix, MiB } from 'primbench';

// A regression on demand, to calibrate `compare`: with WASTE_PERCENT=5 the copy moves 5% more than it declares.
// It is no plugin option, because runs with different options do not match.
const waste = 1 + Number(process.env.WASTE_PERCENT ?? 0) / 100;
const vector = { size: 16 };
const WORD = 0x1234abcd;

const copy = /* wgsl */ `
  override threads: u32;
  @group(0) @binding(0) var<storage, read> input: array<vec4u>;
  @group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

  @compute @workgroup_size(threads)
  fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let at = id.y * groups.x * threads + id.x;
    if (at < arrayLength(&output)) {
      output[at] = input[at];
    }
  }`;

export default definePlugin({
  name: 'slowdown',
  settings: { size: 128 * MiB },
  register(executor) {
    executor.queueEach(matrix({ scale: [1, 2], threads: [128, 256] }), ({ scale, threads }) => ({
      meta: () => ({ algo: 'slowdown', scale, threads }),
      async run(state) {
        const items = Math.floor((scale * state.size) / vector.size);
        const moved = Math.round(items * waste);
        const input = state.buffer(moved * vector.size);
        const output = state.buffer(moved * vector.size);
        const kernel = state.kernel(copy, { constants: { threads } });
        state.stream.fill(input, WORD);
        state.setItems(items);
        state.addReads(vector, items);
        state.addWrites(vector, items);
        state.test(async () => assertEqual(await state.read(output, Uint32Array), () => WORD), {
          reset: (stream) => stream.fill(output, 0),
        });
        await state.run((stream) => stream.dispatch(kernel, [input, output], Math.ceil(moved / threads)));
      },
    }));
  },
});
