// The other WebGPU libraries beside ours. This file has select by flag, on u32 values and u32 flags.
//   primbench run benchmarks/luma && primbench compare results.json --by impl=luma
import { assertEqual, definePlugin, matrix, type State, type Stream, u32 } from 'primbench';
import { DeviceVector, selectFlagged, Workspace } from 'primbench/primitives';
import { requireOneBinding } from './buffers.js';
import { runHistogram } from './histogram.js';
import { type Buffers, lumaCompaction } from './luma.js';
import problem from './problem.wgsl';
import { runSort } from './sort.js';
import { runSum } from './sums.js';

const POISON = 0xffffffff;
const WORKGROUPS = 1024;

function ourSelect(device: GPUDevice, buffers: Buffers, items: number): (stream: Stream) => void {
  const vector = (name: keyof Buffers, length = items): DeviceVector<number> =>
    new DeviceVector(device, u32, length, { buffer: buffers[name] });
  const [input, flags, output, count] = [vector('input'), vector('flags'), vector('output'), vector('count', 1)];
  const options = { workspace: new Workspace() };
  return (stream) =>
    selectFlagged(stream, input.begin(), input.end(), flags.begin(), output.begin(), count.begin(), options);
}

/** Makes the input, and sets the check and the counters. */
async function setUp(state: State, items: number, probability: number): Promise<Buffers> {
  const words = (length: number): GPUBuffer => state.buffer(16 * Math.ceil(length / 4));
  const buffers = { input: words(items), flags: words(items), output: words(items), count: words(1) };
  const setup = state.buffer(Uint32Array.of(items, state.seed, probability * 2 ** 24));
  const findings = state.buffer(8);
  const examine = (entryPoint: string, values: GPUBuffer): Promise<Uint32Array> => {
    const kernel = state.kernel(problem, { entryPoint });
    state.stream.dispatch(kernel, [setup, buffers.flags, values, findings], WORKGROUPS);
    return state.read(findings, Uint32Array);
  };

  const [kept = 0] = await examine('generate', buffers.input);
  state.addReads(u32, 2 * items);
  state.addWrites(u32, kept + 1);
  state.test(
    async () => {
      assertEqual(await state.read(buffers.count, Uint32Array, 1), [kept]);
      const [, wrong] = await examine('check', buffers.output);
      if (wrong !== 0) throw new Error(`${wrong} values of the output are wrong.`);
    },
    { reset: (stream) => [buffers.output, buffers.count].forEach((buffer) => stream.fill(buffer, POISON)) },
  );
  return buffers;
}

export default definePlugin({
  name: 'luma',
  register(executor) {
    const cases = matrix({ impl: ['luma', 'primbench'], probability: [0.05, 0.25, 0.5, 0.75] });
    executor.queueEach(cases, ({ impl, probability }) => ({
      meta: () => ({ algo: 'compaction', impl, probability }),
      async run(state) {
        const items = Math.floor(state.size / u32.size);
        state.setItems(items);
        requireOneBinding(state);
        const buffers = await setUp(state, items, probability);
        await state.run((impl === 'luma' ? lumaCompaction : ourSelect)(state.device, buffers, items));
      },
    }));
    executor.queueEach(matrix({ impl: ['luma', 'primbench'] }), ({ impl }) => ({
      meta: () => ({ algo: 'sort_pairs', impl }),
      run: (state) => runSort(state, impl),
    }));
    const sums = matrix({ algo: ['inclusive_scan', 'sum'], impl: ['luma', 'stoneberry', 'primbench'] });
    executor.queueEach(sums, ({ algo, impl }) => ({
      meta: () => ({ algo, impl }),
      run: (state) => runSum(state, impl, algo === 'inclusive_scan'),
    }));
    executor.queueEach(matrix({ impl: ['luma', 'primbench'], bins: [256, 4096] }), ({ impl, bins }) => ({
      meta: () => ({ algo: 'histogram_even', impl, bins }),
      run: (state) => runHistogram(state, impl, bins),
    }));
  },
});
