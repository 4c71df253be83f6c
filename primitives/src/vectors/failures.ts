// WebGPU reports an error later, and to no caller. These functions carry it to the console and to the next read.
import { ON_OUT_OF_MEMORY, type WatchedDevice } from '../support/memory-watch.js';
import { cachedPipeline } from '../support/pipeline-cache.js';

/** How some work turned out. It never rejects. */
export type Verdict = Promise<Error | undefined>;

interface OnDevice {
  readonly device: GPUDevice;
}

/** The first two cause validation errors too, so they come first. */
const FILTERS: readonly GPUErrorFilter[] = ['out-of-memory', 'internal', 'validation'];
const CAUSES: Readonly<Record<GPUErrorFilter, string>> = {
  'out-of-memory': 'The device ran out of memory',
  internal: 'The driver failed',
  validation: 'WebGPU refused the work',
};

async function popError(device: WatchedDevice, filter: GPUErrorFilter): Verdict {
  let error: GPUError | null;
  try {
    error = await device.popErrorScope();
  } catch {
    // A lost device rejects this, and the read too.
    return undefined;
  }
  if (error && filter === 'out-of-memory') device[ON_OUT_OF_MEMORY]?.(error);
  // Deno's internal errors have no message.
  return error ? new Error(`${CAUSES[filter]}: ${error.message ?? ''}`.trim(), { cause: error }) : undefined;
}

/** Does the work at once, and gives the error that it caused, if any. */
export function errorIn(device: GPUDevice, work: () => void, filters = FILTERS): Verdict {
  let popped: Verdict[];
  for (const filter of filters.toReversed()) device.pushErrorScope(filter);
  try {
    work();
  } finally {
    popped = filters.map((filter) => popError(device, filter));
  }
  return popped.reduce((earlier, later) => earlier.then((error) => error ?? later));
}

/** An error scope keeps an error from WebGPU's own report, and an app that only draws has no read to throw it. */
export function announce(error: Error | undefined): Error | undefined {
  if (error) console.error(`primbench/primitives: ${error.message}`);
  return error;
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

export const lastWriteOf = (vector: OnDevice): readonly Verdict[] => ofLastWrite.get(vector) ?? [];

export const noteReported = (device: GPUDevice, verdict: Verdict): void => void unreported(device).delete(verdict);

/**
 * Throws if one of the vector's `own` verdicts is bad, or the last call that wrote it failed. Any other failure on its
 * device is thrown once too, since WebGPU drops all that was recorded beside a bad kernel, and later calls go on from the
 * zeros.
 */
export async function throwFailures(vector: OnDevice, own: readonly Verdict[]): Promise<void> {
  for (const verdict of [...own, ...lastWriteOf(vector), ...unreported(vector.device)]) {
    const error = await verdict;
    if (!error) continue;
    noteReported(vector.device, verdict);
    throw error;
  }
}
