import { Skip } from './errors.js';

export type Resource = GPUBuffer | GPUTexture | GPUQuerySet;

const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toPrecision(6))} MiB`;

/** The resources that rows have made, and their bytes. Drivers allocate lazily, so only counting keeps a limit. */
export class Ledger {
  limit = Infinity;
  #bytes = 0;
  readonly #sizes = new WeakMap<Resource, number>();
  readonly #ofRow = new Set<Resource>();

  /** Why this many more bytes do not fit, if they do not. */
  refusal(bytes: number): Skip | undefined {
    const total = this.#bytes + bytes;
    if (total <= this.limit) return undefined;
    return new Skip(`It needs at least ${mebibytes(total)} of memory, and --max-memory is ${mebibytes(this.limit)}.`);
  }

  add(resource: Resource, bytes: number): void {
    this.#sizes.set(resource, bytes);
    this.#ofRow.add(resource);
    this.#bytes += bytes;
  }

  remove(resource: Resource): void {
    this.#bytes -= this.#sizes.get(resource) ?? 0;
    this.#sizes.delete(resource);
    this.#ofRow.delete(resource);
  }

  /** A kept resource goes on counting until it is destroyed. */
  keep(resource: Resource): void {
    this.#ofRow.delete(resource);
  }

  destroyRow(): void {
    for (const resource of this.#ofRow) resource.destroy();
  }
}

/** Close enough for a memory limit: exact for plain colour formats, and 4 bytes a texel for the others. */
export function textureBytes({ size, format, sampleCount = 1, mipLevelCount = 1 }: GPUTextureDescriptor): number {
  const extent = Symbol.iterator in size ? [...size] : [size.width, size.height ?? 1, size.depthOrArrayLayers ?? 1];
  const [, channels = 'rgba', bits = '8'] = /^(r|rg|rgba)(8|16|32)/.exec(format) ?? [];
  const texels = extent.reduce((product, length) => product * length, sampleCount);
  return Math.ceil(((texels * channels.length * Number(bits)) / 8) * (mipLevelCount > 1 ? 4 / 3 : 1));
}
