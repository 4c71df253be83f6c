import { messageOf } from '../../base/errors.js';
import type { Capture } from '../../protocol/capture.js';
import type { CaptureRecording } from '../../protocol/recording.js';
import { requireCompiles } from '../../shader/compile.js';
import { Mistake } from '../../shader/mistake.js';
import { OutOfMemory, Skip } from '../row/errors.js';
import { Replay } from './replay.js';
import type { ReplayRow } from './row.js';

/** What the program's device had and this one has not. Its timestamps are not replayed. */
function lackedBy(device: GPUDevice, { features, limits }: Capture): string[] {
  const own = device.limits as unknown as Record<string, number | undefined>;
  const suffices = (name: string, wanted: number): boolean =>
    name.startsWith('min') ? Number(own[name]) <= wanted : Number(own[name]) >= wanted;
  return [
    ...features.filter((name) => name !== 'timestamp-query' && !device.features.has(name)),
    ...Object.entries(limits)
      .filter(([name, wanted]) => !suffices(name, wanted))
      .map(([name, wanted]) => `${name} of ${wanted} (it has ${own[name] ?? 'none'})`),
  ];
}

/**
 * Loads a capture and replays it once. Engines ask for every feature and limit that an adapter has, and use few. So a
 * capture is tried on any device, and is skipped only if one that lacks something refuses it.
 */
export async function loadCapture({ state, watch }: ReplayRow, recording: CaptureRecording): Promise<Replay> {
  const { capture, path } = recording.file;
  try {
    const replay = await Replay.load(watch, recording, { canvas: capture.canvas?.$ });
    replay.call(watch.stream.encoder);
    watch.stream.submit();
    await watch.errors.check();
    return replay;
  } catch (error) {
    if (error instanceof Skip || error instanceof OutOfMemory || error instanceof Mistake) throw error;
    watch.stream.discard();
    await watch.errors.take();
    // Only a lost device has an error again.
    await watch.errors.check();
    const lacked = lackedBy(state.device, capture);
    for (const shader of Object.values(recording.shaders))
      if (shader.captured !== undefined || lacked.length === 0) await requireCompiles(state, shader);
    const cause = messageOf(error).split('\n', 2).join(' ');
    if (lacked.length > 0) state.skip(`The adapter lacks what the program had: ${lacked.join(', ')}. ${cause}`);
    throw error instanceof TypeError ? new Mistake(path, `WebGPU refuses it: ${cause}`) : error;
  }
}
