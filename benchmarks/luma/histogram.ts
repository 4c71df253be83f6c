// luma.gl's GPUHistogram and our histogramEven, on the input and under the check of the built-in plugin.
import { type State, u32 } from 'primbench';
import { histogramEven, Workspace } from 'primbench/primitives';
import { prepare } from '../../plugins/device-histogram/samples.js';
import { requireOneBinding } from './buffers.js';
import { lumaHistogram } from './luma.js';

const SCALE = 1024;

export async function runHistogram(state: State, impl: string, bins: number): Promise<void> {
  requireOneBinding(state);
  const [values, workspace] = [bins * SCALE, new Workspace()];
  const { input, output, ranges } = prepare(state, {
    type: u32,
    bins,
    scale: SCALE,
    draws: 1,
    values,
    order: 'random',
  });
  if (impl === 'luma') await state.run(lumaHistogram(input, output, bins, values));
  else await state.run((stream) => histogramEven(stream, ...ranges, 0, values, { workspace }));
}
