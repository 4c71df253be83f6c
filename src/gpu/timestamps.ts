import type { CacheFlush } from './cache-flush.js';
import type { Workspace } from './workspace.js';

/** A query set holds at most 4,096 stamps. */
export const MAX_BRACKETS = 2048;

/**
 * Times any commands, though WebGPU stamps only passes: a bracket runs from the end of the pass before them to the
 * end of an empty pass after them.
 */
export class Timestamps {
  /** Some backends do not stamp an empty pass. A tiny dispatch then closes the bracket, at a few microseconds. */
  closeWithDispatch = false;
  readonly #querySet: GPUQuerySet;
  readonly #resolved: GPUBuffer;
  readonly #readable: GPUBuffer;
  #brackets = 0;

  constructor(private readonly workspace: Workspace) {
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const count = 2 * MAX_BRACKETS;
    this.#querySet = workspace.createOwnQuerySet({ type: 'timestamp', count });
    this.#resolved = workspace.createOwnBuffer({ size: count * 8, usage: QUERY_RESOLVE | COPY_SRC });
    this.#readable = workspace.createOwnBuffer({ size: count * 8, usage: COPY_DST | MAP_READ });
  }

  /** Forgets the brackets of a batch that was abandoned. */
  restart(): void {
    this.#brackets = 0;
  }

  bracket(flush: CacheFlush, cold: boolean, record: () => void): void {
    const { stream } = this.workspace;
    const first = 2 * this.#brackets++;
    flush.record(stream.encoder, cold, this.#stampAtEnd(first));
    record();
    if (this.closeWithDispatch) flush.record(stream.encoder, false, this.#stampAtEnd(first + 1));
    else stream.encoder.beginComputePass(this.#stampAtEnd(first + 1)).end();
  }

  /** Submits the stream, and gives the nanoseconds in each bracket since the last call. They can be zero or less. */
  async collect(): Promise<number[]> {
    const { stream, errors } = this.workspace;
    const stamps = 2 * this.#brackets;
    this.restart();
    stream.encoder.resolveQuerySet(this.#querySet, 0, stamps, this.#resolved, 0);
    stream.encoder.copyBufferToBuffer(this.#resolved, 0, this.#readable, 0, stamps * 8);
    stream.submit();
    await errors.check();
    await this.#readable.mapAsync(GPUMapMode.READ, 0, stamps * 8);
    const times = new BigUint64Array(this.#readable.getMappedRange(0, stamps * 8));
    const durations = Array.from({ length: stamps / 2 }, (_, bracket) => {
      const [start = 0n, end = 0n] = times.subarray(2 * bracket);
      return start === 0n ? 0 : Number(end - start);
    });
    this.#readable.unmap();
    return durations;
  }

  destroy(): void {
    for (const resource of [this.#querySet, this.#resolved, this.#readable]) resource.destroy();
  }

  #stampAtEnd(endOfPassWriteIndex: number): GPUComputePassDescriptor {
    return { timestampWrites: { querySet: this.#querySet, endOfPassWriteIndex } };
  }
}
