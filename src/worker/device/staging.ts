import type { ReadBackPath } from '../../../primitives/src/support/read-back.js';
import type { CommandStream } from './stream.js';

const SPARE_BYTES = 4096;

/** Reads back through the stream. It keeps its small buffers, since a driver takes longer to make one than to read. */
export class Staging implements ReadBackPath {
  readonly #pool: GPUBuffer[] = [];

  constructor(
    private readonly create: GPUDevice['createBuffer'],
    private readonly stream: CommandStream,
  ) {}

  createBuffer(descriptor: GPUBufferDescriptor): GPUBuffer {
    if (descriptor.size > SPARE_BYTES) return this.create(descriptor);
    return this.#pool.pop() ?? this.create({ ...descriptor, size: SPARE_BYTES });
  }

  submit(record: (encoder: GPUCommandEncoder) => void): void {
    record(this.stream.encoder);
    this.stream.submit();
  }

  dispose(staging: GPUBuffer): void {
    if (staging.size > SPARE_BYTES || staging.mapState !== 'mapped') return staging.destroy();
    staging.unmap();
    this.#pool.push(staging);
  }

  destroy(): void {
    for (const spare of this.#pool.splice(0)) spare.destroy();
  }
}
