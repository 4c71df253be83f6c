import type { State } from 'primbench';
import type { DeviceVector } from 'primbench/primitives';

/** The peers take whole buffers, so each vector has to fit one binding. */
export function requireOneBinding({ size, device, skip }: State): void {
  if (size + 16 > device.limits.maxStorageBufferBindingSize) skip('It passes one binding.');
}

export function bufferOf({ chunks: [chunk, ...others] }: DeviceVector<unknown>): GPUBuffer {
  if (!chunk || others.length > 0) throw new Error('A peer takes a vector of one chunk.');
  return chunk.buffer;
}
