// WebGPU reports an error later, and to no caller. These functions carry it to the next read.
import { cachedPipeline } from '../../base/pipeline-cache.js';

/** How some work turned out. It never rejects. */
export type Verdict = Promise<Error | undefined>;

interface OnDevice {
  readonly device: GPUDevice;
}

/** Does the work at once, and gives the validation error that it caused, if any. */
export function errorIn(device: GPUDevice, work: () => void): Verdict {
  let popped: Promise<GPUError | null>;
  device.pushErrorScope('validation');
  try {
    work();
  } finally {
    // A lost device rejects this, and the read too.
    popped = device.popErrorScope().catch(() => null);
  }
  return popped.then((error) => (error ? new Error(`WebGPU refused the work: ${error.message.trim()}`) : undefined));
}

/** Kept with the device's pipelines, so that whoever forgets those after an error forgets these too. */
const unreported = (device: GPUDevice): Set<Verdict> => cachedPipeline(device, 'failures', () => new Set<Verdict>());

const ofLastWrite = new WeakMap<OnDevice, readonly Verdict[]>();

/** Says that a call has written `vector`, and that these verdicts on it are still open. */
export function noteWrite(vector: OnDevice, verdicts: readonly Verdict[]): void {
  if (verdicts.length === 0) return void ofLastWrite.delete(vector);
  ofLastWrite.set(vector, verdicts);
  const open = unreported(vector.device);
  for (const verdict of verdicts) {
    if (open.has(verdict)) continue;
    open.add(verdict);
    void verdict.then((error) => error ?? open.delete(verdict));
  }
}

export const noteReported = (device: GPUDevice, verdict: Verdict): void => void unreported(device).delete(verdict);

/**
 * Throws if the last call that wrote `vector` failed. Any other failure on its device is thrown once too, since WebGPU
 * drops all that was recorded beside a bad kernel, and later calls go on from the zeros.
 */
export async function throwFailures(vector: OnDevice): Promise<void> {
  for (const verdict of [...(ofLastWrite.get(vector) ?? []), ...unreported(vector.device)]) {
    const error = await verdict;
    if (!error) continue;
    noteReported(vector.device, verdict);
    throw error;
  }
}
