import { readBack, type ReadBackPath } from '../support/read-back.js';
import { allocate, allocationVerdicts } from './allocation.js';
import { errorIn, type Verdict } from './failures.js';

// WebGPU's own constants are globals that a Node program may not have installed.
export const Usage = { copySource: 4, copyTarget: 8, uniform: 64, storage: 128 } as const;
export const STORAGE_USAGE = Usage.storage | Usage.copySource | Usage.copyTarget;

/** The largest power of two, up to the 16 bytes of the widest access, that divides all of `bytes`. */
export function widestAccess(...bytes: readonly number[]): number {
  const bits = bytes.reduce((all, count) => all | count, 16);
  return bits & -bits;
}

export function submit(device: GPUDevice, work: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  work(encoder);
  device.queue.submit([encoder.finish()]);
}

/** A copy that WebGPU refuses leaves zeros behind, so its error is thrown. */
export async function download(device: GPUDevice, buffer: GPUBuffer, offset: number, into: Uint8Array): Promise<void> {
  const refusals: Verdict[] = [];
  const path: ReadBackPath = {
    createBuffer: (descriptor) => {
      const staging = allocate(device, { ...descriptor, label: 'read-back' });
      void allocationVerdicts([{ buffer: staging }], refusals);
      return staging;
    },
    submit: (work) => void refusals.push(errorIn(device, () => submit(device, work))),
    dispose: (staging) => staging.destroy(),
  };
  const [read] = await Promise.allSettled([readBack(path, buffer, offset, into)]);
  const error = (await Promise.all(refusals)).find(Boolean);
  if (error) throw error;
  if (read.status === 'rejected') throw read.reason;
}
