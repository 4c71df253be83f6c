import { extentOf } from '../outputs/reader.js';
import { isTexture, type Storage } from '../outputs/uses.js';

const BLOCKS = /^(?:astc-(\d+)x(\d+)|bc|etc2|eac)/;

export function copyAll(encoder: GPUCommandEncoder, source: Storage, target: Storage): void {
  if (!isTexture(source)) return void encoder.copyBufferToBuffer(source, 0, target as GPUBuffer, 0, source.size);
  // A small level of a compressed texture is still copied in whole blocks.
  const [isCompressed, ...sides] = BLOCKS.exec(source.format) ?? [];
  const block = isCompressed ? sides.map((side) => Number(side ?? 4)) : [];
  for (let mipLevel = 0; mipLevel < source.mipLevelCount; mipLevel++) {
    const size = extentOf({ texture: source, level: mipLevel }).map(
      (length, axis) => Math.ceil(length / (block[axis] ?? 1)) * (block[axis] ?? 1),
    );
    encoder.copyTextureToTexture({ texture: source, mipLevel }, { texture: target as GPUTexture, mipLevel }, size);
  }
}

/** An empty resource of the same shape and usage. */
export function twinOf(device: GPUDevice, resource: Storage, moreUsage = 0): Storage {
  const [label, usage] = [`copy of ${resource.label}`, resource.usage | moreUsage];
  if (!isTexture(resource)) return device.createBuffer({ label, usage, size: resource.size });
  const { width, height, depthOrArrayLayers, format, dimension, mipLevelCount, sampleCount } = resource;
  const size = [width, height, depthOrArrayLayers];
  return device.createTexture({ label, usage, size, format, dimension, mipLevelCount, sampleCount });
}

/** The contents of some resources at one moment, in copies on the device. */
export class Checkpoint {
  /** A buffer of zeros needs no copy. */
  readonly #copies: ReadonlyMap<Storage, Storage | undefined>;

  constructor(device: GPUDevice, resources: readonly Storage[], blank: ReadonlySet<Storage> = new Set()) {
    const needsNone = (resource: Storage): boolean => blank.has(resource) && !isTexture(resource);
    this.#copies = new Map(resources.map((each) => [each, needsNone(each) ? undefined : twinOf(device, each)]));
  }

  get isEmpty(): boolean {
    return this.#copies.size === 0;
  }

  save(encoder: GPUCommandEncoder): void {
    for (const [resource, copy] of this.#copies) if (copy) copyAll(encoder, resource, copy);
  }

  restore(encoder: GPUCommandEncoder): void {
    for (const [resource, copy] of this.#copies) {
      if (copy) copyAll(encoder, copy, resource);
      else encoder.clearBuffer(resource as GPUBuffer);
    }
  }
}
