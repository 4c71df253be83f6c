import { roundUp } from './round-up.js';

// WebGPU's own constants are globals that a Node program may not have installed.
const STAGING_USAGE = 1 | 8;
const MAP_READ = 1;

/** The way that a read-back takes to the GPU. */
export interface ReadBackPath {
  createBuffer(descriptor: GPUBufferDescriptor): GPUBuffer;
  /** Has the work recorded, and submits it at once. */
  submit(record: (encoder: GPUCommandEncoder) => void): void;
  /** Gets the buffer when the read is over. It is mapped, unless the read failed. */
  dispose(staging: GPUBuffer): void;
}

/** Submits the copy before it returns, so that the bytes are those of the moment of the call. */
export async function readBack(path: ReadBackPath, buffer: GPUBuffer, offset: number, into: Uint8Array): Promise<void> {
  const skip = offset % 4;
  const size = roundUp(skip + into.length, 4);
  const staging = path.createBuffer({ size, usage: STAGING_USAGE });
  try {
    path.submit((encoder) => encoder.copyBufferToBuffer(buffer, offset - skip, staging, 0, size));
    await staging.mapAsync(MAP_READ);
    into.set(new Uint8Array(staging.getMappedRange(), skip, into.length));
  } finally {
    path.dispose(staging);
  }
}
