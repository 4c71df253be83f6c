import { OverMemoryLimit } from '../errors.js';

export type Resource = GPUBuffer | GPUTexture | GPUQuerySet;

const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toPrecision(6))} MiB`;

/** The resources that rows have made, and their bytes. Drivers allocate lazily, so only counting keeps a limit. */
export class Ledger {
  #bytes = 0;
  readonly #entries = new WeakMap<Resource, { bytes: number; owner: Set<Resource> }>();

  /** Why this many more bytes do not fit, if they do not. */
  refusal(bytes: number, limit: number): OverMemoryLimit | undefined {
    const total = this.#bytes + bytes;
    if (total <= limit) return undefined;
    return new OverMemoryLimit(
      `It needs at least ${mebibytes(total)} of memory, and --max-memory is ${mebibytes(limit)}.`,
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
    this.#bytes -= this.#entries.get(resource)?.bytes ?? 0;
    this.#entries.delete(resource);
  }

  /** Takes a resource from its row. It goes on counting until it is destroyed. */
  keep(resource: Resource): void {
    this.#entries.get(resource)?.owner.delete(resource);
  }
}

/** Close enough for a memory limit: exact for plain colour formats, and 4 bytes a texel for the others. */
export function textureBytes({ size, format, sampleCount = 1, mipLevelCount = 1 }: GPUTextureDescriptor): number {
  const extent = Symbol.iterator in size ? [...size] : [size.width, size.height ?? 1, size.depthOrArrayLayers ?? 1];
  const [, channels = 'rgba', bits = '8'] = /^(r|rg|rgba)(8|16|32)/.exec(format) ?? [];
  const texels = extent.reduce((product, length) => product * length, sampleCount);
  return Math.ceil(((texels * channels.length * Number(bits)) / 8) * (mipLevelCount > 1 ? 4 / 3 : 1));
}
