import { OverMemoryLimit } from '../row/errors.js';

export type Resource = GPUBuffer | GPUTexture | GPUQuerySet;

const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toPrecision(6))} MiB`;

/** The resources that rows have made, and their bytes. Drivers allocate lazily, so only counting keeps a limit. */
export class MemoryLedger {
  #bytes = 0;
  #keptBytes = 0;
  readonly #entries = new WeakMap<Resource, { bytes: number; owner: Set<Resource> }>();

  /** Why this many more bytes do not fit, if they do not. */
  refusal(bytes: number, limit: number): OverMemoryLimit | undefined {
    const total = this.#bytes + bytes;
    if (total <= limit) return undefined;
    const kept = this.#keptBytes > 0 ? ` Of that, ${mebibytes(this.#keptBytes)} are kept beyond their rows.` : '';
    return new OverMemoryLimit(
      `It needs at least ${mebibytes(total)} of memory, and --max-memory is ${mebibytes(limit)}.${kept}`,
    );
  }

  get bytes(): number {
    return this.#bytes;
  }

  add(resource: Resource, bytes: number, owner: Set<Resource>): void {
    this.#entries.set(resource, { bytes, owner });
    owner.add(resource);
    this.#bytes += bytes;
  }

  remove(resource: Resource): void {
    this.keep(resource);
    const bytes = this.#entries.get(resource)?.bytes ?? 0;
    [this.#bytes, this.#keptBytes] = [this.#bytes - bytes, this.#keptBytes - bytes];
    this.#entries.delete(resource);
  }

  /** Gives a resource that counts already to another row. */
  pass(resource: Resource, owner: Set<Resource>): void {
    const entry = this.#entries.get(resource);
    if (!entry) return;
    entry.owner.delete(resource);
    entry.owner = owner.add(resource);
  }

  /** Takes a resource from its row. It goes on counting until it is destroyed. */
  keep(resource: Resource): void {
    const entry = this.#entries.get(resource);
    if (entry?.owner.delete(resource)) this.#keptBytes += entry.bytes;
  }
}
