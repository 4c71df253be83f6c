import type { CaptureRecording, ShaderRecording } from '../../protocol/recording.js';
import type { ReplayRow } from './row.js';

/** Sets a recording up as a row, and measures it. */
export async function runRecording(row: ReplayRow, recording: ShaderRecording | CaptureRecording): Promise<void> {
  if (recording.kind === 'shader') return (await import('./run-shader.js')).runShader(row, recording);
  return (await import('./run-capture.js')).runCapture(row, recording);
}
