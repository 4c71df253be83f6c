import { GiB, MiB } from '../../base/units.js';
import type { Resource } from './memory-ledger.js';

/** Dawn cuts smaller buffers from memory that it keeps anyway. */
const LEAST_BYTES = 4 * MiB;
const ROOM = { shareOfLimit: 0.25, bytes: 16 * GiB, rows: 4 };

const isReusable = (resource: Resource): resource is GPUBuffer =>
  'mapState' in resource &&
  resource.size >= LEAST_BYTES &&
  resource.size % 4 === 0 &&
  resource.mapState === 'unmapped' &&
  (resource.usage & (GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ)) === GPUBufferUsage.COPY_DST;

/** The large buffers of the rows that ended last. A driver takes longer to make and free one than a quick row does. */
export class BufferPool {
  /** With the number of the row that left each, the oldest first. */
  readonly #entries: { buffer: GPUBuffer; row: number }[] = [];
  #rows = 0;

  get bytes(): number {
    return this.#entries.reduce((sum, { buffer }) => sum + buffer.size, 0);
  }

  /** It has the contents that it was left with. */
  take({ size, usage, mappedAtCreation }: GPUBufferDescriptor): GPUBuffer | undefined {
    const at = this.#entries.findIndex(({ buffer }) => buffer.size === size && buffer.usage === usage);
    return at < 0 || mappedAtCreation ? undefined : this.#entries.splice(at, 1)[0]?.buffer;
  }

  /** Takes what it can use of a row's resources. It gives the others, and the pooled buffers for which it has no more room. */
  exchange(resources: Iterable<Resource>, memoryLimit: number): Resource[] {
    const row = ++this.#rows;
    const unwanted: Resource[] = [];
    for (const resource of resources) {
      if (isReusable(resource)) this.#entries.push({ buffer: resource, row });
      else unwanted.push(resource);
    }
    const room = Math.min(ROOM.bytes, ROOM.shareOfLimit * memoryLimit);
    for (const oldest of [...this.#entries]) {
      if (this.bytes <= room && oldest.row > row - ROOM.rows) break;
      unwanted.push(oldest.buffer);
      this.#entries.shift();
    }
    return unwanted;
  }

  takeAll(): GPUBuffer[] {
    return this.#entries.splice(0).map(({ buffer }) => buffer);
  }
}
