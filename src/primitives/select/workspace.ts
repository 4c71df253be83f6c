import { storageBuffer } from '../buffers.js';

/** Scratch memory that selects on one device can share. It grows as needed, and holds nothing between calls. */
export class Workspace {
  readonly #buffers: GPUBuffer[] = [];

  /** @internal */
  reserve(device: GPUDevice, bytes: number): GPUBuffer {
    const latest = this.#buffers.at(-1);
    if (latest && latest.size >= bytes) return latest;
    // An outgrown buffer stays alive, because recorded work may still use it. Doubling bounds their total.
    const buffer = storageBuffer(device, Math.max(bytes, 2 * (latest?.size ?? 0)), 'select workspace');
    this.#buffers.push(buffer);
    return buffer;
  }

  /** Frees the memory. Submit all work that uses it first. */
  destroy(): void {
    for (const buffer of this.#buffers.splice(0)) buffer.destroy();
  }
}
