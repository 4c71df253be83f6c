import { assertEqual, definePlugin, matrix, range } from 'primbench';

// A regression on demand, for `ab --by side=base`: with `--set waste=5` the side `new` moves 5% more than it declares.
const vector = { size: 16 };
const WORD = 0x1234abcd;

const kernels = /* wgsl */ `
  override threads: u32;
  @group(0) @binding(0) var<storage, read> input: array<vec4u>;
  @group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

  @compute @workgroup_size(threads)
  fn copy(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let at = id.y * groups.x * threads + id.x;
    if at < arrayLength(&output) {
      output[at] = input[at];
    }
  }

  // Reading the whole output back would take far longer than measuring.
  @compute @workgroup_size(threads)
  fn flagWrong(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let at = id.y * groups.x * threads + id.x;
    if at < arrayLength(&input) && any(input[at] != vec4u(${WORD})) {
      output[0] = vec4u(1);
    }
  }`;

export default definePlugin({
  name: 'slowdown',
  register(executor) {
    const waste = executor.option('waste', 0, 'The percentage of extra work on the side "new".');
    const repeats = executor.option('repeats', 1, 'How often each of the four pairs comes.');
    const points = matrix({ side: ['base', 'new'], scale: [1, 2], threads: [128, 256], repeat: range(1, repeats) });
    executor.queueEach(points, ({ side, scale, threads, repeat }) => ({
      meta: () => ({ algo: 'slowdown', side, scale, threads, repeat }),
      async run(state) {
        const items = Math.floor((scale * state.size) / vector.size);
        const moved = Math.round(items * (side === 'new' ? 1 + waste / 100 : 1));
        const input = state.buffer(moved * vector.size);
        const output = state.buffer(moved * vector.size);
        const wrong = state.buffer(vector.size);
        const copy = state.kernel(kernels, { entryPoint: 'copy', constants: { threads } });
        const flagWrong = state.kernel(kernels, { entryPoint: 'flagWrong', constants: { threads } });
        const groups = Math.ceil(moved / threads);
        state.stream.fill(input, WORD);
        state.setItems(items);
        state.addReads(vector, items);
        state.addWrites(vector, items);
        const check = async (): Promise<void> => {
          state.stream.dispatch(flagWrong, [output, wrong], groups);
          assertEqual(await state.read(wrong, Uint32Array), () => 0, { label: 'the flag for a wrong word' });
        };
        state.test(check, { reset: (stream) => stream.fill(output, 0) });
        await state.run((stream) => stream.dispatch(copy, [input, output], groups));
      },
    }));
  },
});
