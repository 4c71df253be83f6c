import { readBack, type ReadBackPath } from '../../base/read-back.js';
import { errorIn } from './failures.js';

// WebGPU's own constants are globals that a Node program may not have installed.
export const Usage = { copySource: 4, copyTarget: 8, uniform: 64, storage: 128 } as const;

/** The largest power of two, up to the 16 bytes of the widest access, that divides all of `bytes`. */
export function widestAccess(...bytes: readonly number[]): number {
  const bits = bytes.reduce((all, count) => all | count, 16);
  return bits & -bits;
}

export function storageBuffer(device: GPUDevice, size: number, label: string): GPUBuffer {
  return device.createBuffer({ label, size, usage: Usage.storage | Usage.copySource | Usage.copyTarget });
}

export function submit(device: GPUDevice, work: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  work(encoder);
  device.queue.submit([encoder.finish()]);
}

/** A copy that WebGPU refuses leaves zeros behind, so its error is thrown. */
export async function download(device: GPUDevice, buffer: GPUBuffer, offset: number, into: Uint8Array): Promise<void> {
  let refusal: Promise<Error | undefined> | undefined;
  const path: ReadBackPath = {
    createBuffer: (descriptor) => device.createBuffer(descriptor),
    submit: (work) => void (refusal = errorIn(device, () => submit(device, work))),
    dispose: (staging) => staging.destroy(),
  };
  await readBack(path, buffer, offset, into);
  const error = await refusal;
  if (error) throw error;
}

export function upload(device: GPUDevice, buffer: GPUBuffer, bytes: Uint8Array<ArrayBuffer>): void {
  const whole = bytes.length - (bytes.length % 4);
  device.queue.writeBuffer(buffer, 0, bytes, 0, whole);
  if (whole === bytes.length) return;
  const lastWord = new Uint8Array(4);
  lastWord.set(bytes.subarray(whole));
  device.queue.writeBuffer(buffer, whole, lastWord);
}
