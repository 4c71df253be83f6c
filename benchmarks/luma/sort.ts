// luma.gl's GPUSort and our sortPairs, on the same pairs of u32.
import { type State, type Stream, u32 } from 'primbench';
import { DeviceVector, sortPairs, Workspace } from 'primbench/primitives';
import { requireOneBinding } from './buffers.js';
import { lumaSort, type SortBuffers } from './luma.js';
import problem from './sort.wgsl';

function ourSort(device: GPUDevice, buffers: SortBuffers, items: number): (stream: Stream) => void {
  const vector = (name: keyof SortBuffers): DeviceVector<number> =>
    new DeviceVector(device, u32, items, { buffer: buffers[name] });
  const keys = vector('keys');
  const others = [vector('values').begin(), vector('outputKeys').begin(), vector('outputValues').begin()] as const;
  const options = { workspace: new Workspace() };
  return (stream) => sortPairs(stream, keys.begin(), keys.end(), ...others, options);
}

export async function runSort(state: State, impl: string): Promise<void> {
  const items = Math.floor(state.size / u32.size);
  state.setItems(items);
  requireOneBinding(state);
  state.addReads(u32, 2 * items);
  state.addWrites(u32, 2 * items);
  const words = (): GPUBuffer => state.buffer(16 * Math.ceil(items / 4));
  const buffers = { keys: words(), values: words(), outputKeys: words(), outputValues: words() };
  const [setup, wrong] = [state.buffer(Uint32Array.of(items, state.seed)), state.buffer(4)];
  const examine = (entryPoint: string, ...pair: GPUBuffer[]): void =>
    state.stream.dispatch(state.kernel(problem, { entryPoint }), [setup, ...pair, wrong], 1024);

  examine('generate', buffers.keys, buffers.values);
  state.test(
    async () => {
      examine('check', buffers.outputKeys, buffers.outputValues);
      const [count] = await state.read(wrong, Uint32Array);
      if (count !== 0) throw new Error(`${count} pairs of the output are wrong.`);
    },
    {
      reset: (stream) =>
        [buffers.outputKeys, buffers.outputValues].forEach((buffer) => stream.fill(buffer, 0xffffffff)),
    },
  );
  await state.run((impl === 'luma' ? lumaSort : ourSort)(state.device, buffers, items));
}
