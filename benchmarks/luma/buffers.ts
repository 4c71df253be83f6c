import type { State } from 'primbench';
import type { DeviceVector } from 'primbench/primitives';

/** The library's chunks are no larger. */
const LARGEST_CHUNK = 2 ** 31;

/** The peers take whole buffers, so each vector has to fit one binding, with any bytes that it has to spare. */
export function requireOneBinding({ size, device, skip }: State, spareBytes = 0): void {
  if (size + spareBytes > Math.min(LARGEST_CHUNK, device.limits.maxStorageBufferBindingSize))
    skip('It passes one binding.');
}

export function bufferOf({ chunks: [chunk, ...others] }: DeviceVector<unknown>): GPUBuffer {
  if (!chunk || others.length > 0) throw new Error('A peer takes a vector of one chunk.');
  return chunk.buffer;
}
