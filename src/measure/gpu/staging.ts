import type { ReadBackPath } from '../../base/read-back.js';
import type { CommandStream } from './stream.js';

const SPARE_BYTES = 4096;

/** Reads back through the stream. It keeps its small buffers, since a driver takes longer to make one than to read. */
export class Staging implements ReadBackPath {
  readonly #spares: GPUBuffer[] = [];

  constructor(
    private readonly create: GPUDevice['createBuffer'],
    private readonly stream: CommandStream,
  ) {}

  createBuffer(descriptor: GPUBufferDescriptor): GPUBuffer {
    if (descriptor.size > SPARE_BYTES) return this.create(descriptor);
    return this.#spares.pop() ?? this.create({ ...descriptor, size: SPARE_BYTES });
  }

  submit(record: (encoder: GPUCommandEncoder) => void): void {
    record(this.stream.encoder);
    this.stream.submit();
  }

  dispose(staging: GPUBuffer): void {
    if (staging.size > SPARE_BYTES || staging.mapState !== 'mapped') return staging.destroy();
    staging.unmap();
    this.#spares.push(staging);
  }

  destroy(): void {
    for (const spare of this.#spares.splice(0)) spare.destroy();
  }
}
