import { readBack, type ReadBackPath } from '../base/read-back.js';

// WebGPU's own constants are globals that a Node program may not have installed.
export const Usage = { copySource: 4, copyTarget: 8, uniform: 64, storage: 128 } as const;
export const COMPUTE_STAGE = 4;

/** The largest power of two, up to the 16 bytes of the widest access, that divides all of `bytes`. */
export function widestAccess(...bytes: readonly number[]): number {
  return [16, 8, 4, 2].find((width) => bytes.every((count) => count % width === 0)) ?? 1;
}

export function storageBuffer(device: GPUDevice, size: number, label: string): GPUBuffer {
  return device.createBuffer({ label, size, usage: Usage.storage | Usage.copySource | Usage.copyTarget });
}

/** Anything that work can be recorded into, such as a benchmark's stream. */
export interface Recorder {
  readonly encoder: GPUCommandEncoder;
}

/** Records into `recorder`, or without one submits at once. */
export function record(
  device: GPUDevice,
  recorder: Recorder | undefined,
  work: (encoder: GPUCommandEncoder) => void,
): void {
  const encoder = recorder?.encoder ?? device.createCommandEncoder();
  work(encoder);
  if (!recorder) device.queue.submit([encoder.finish()]);
}

export function download(device: GPUDevice, buffer: GPUBuffer, offset: number, into: Uint8Array): Promise<void> {
  const path: ReadBackPath = {
    createBuffer: (descriptor) => device.createBuffer(descriptor),
    submit: (work) => record(device, undefined, work),
  };
  return readBack(path, buffer, offset, into);
}

export function upload(device: GPUDevice, buffer: GPUBuffer, bytes: Uint8Array<ArrayBuffer>): void {
  const whole = bytes.length - (bytes.length % 4);
  device.queue.writeBuffer(buffer, 0, bytes, 0, whole);
  if (whole === bytes.length) return;
  const lastWord = new Uint8Array(4);
  lastWord.set(bytes.subarray(whole));
  device.queue.writeBuffer(buffer, whole, lastWord);
}
