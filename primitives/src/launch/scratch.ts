import type { ElementType } from '../elements/element-type.js';
import { type DeviceLeaf, deviceLeaf } from '../iterators/sequence.js';
import { allocateScratch, allocationError } from '../vectors/allocation.js';
import { STORAGE_USAGE } from '../vectors/buffers.js';
import { chunkLengthFor, chunksOf } from '../vectors/chunks.js';
import type { Resource } from './arguments.js';
import type { Kernel } from './kernels.js';
import { ParameterPages } from './parameters.js';

/** Every device binds this much, so a buffer may double up to it. */
const MOST_DOUBLED = 2 ** 27;
const BIND_GROUPS_KEPT = 16;

const same = (a: Resource, b: Resource | undefined): boolean =>
  a.buffer === b?.buffer && a.offset === b.offset && a.size === b.size;

/** What calls on one device reuse: buffers by their purpose, bind groups and parameters. */
export class Scratch {
  readonly parameters: ParameterPages;
  readonly #buffers = new Map<string, Resource>();
  readonly #outgrown: GPUBuffer[] = [];
  readonly #bindGroups = new WeakMap<Kernel, { resources: readonly Resource[]; group: GPUBindGroup }[]>();

  constructor(
    readonly device: GPUDevice,
    parameterSlots: number,
  ) {
    this.parameters = new ParameterPages(device, parameterSlots);
  }

  /** A whole buffer of at least `bytes`. It is zero when new, and then as the last use for this purpose left it. */
  buffer(purpose: string, bytes: number): Resource {
    const kept = this.#buffers.get(purpose);
    // Memory that the device had no room for is asked for again.
    const latest = kept && !allocationError(kept.buffer) ? kept : undefined;
    if (latest && latest.size >= bytes) return latest;
    // An outgrown buffer stays alive, because recorded work may still use it. Doubling bounds their total.
    if (latest) this.#outgrown.push(latest.buffer);
    const size = Math.max(bytes, Math.min(MOST_DOUBLED, 2 * (latest?.size ?? 0)));
    const buffer = allocateScratch(this.device, { label: `workspace: ${purpose}`, size, usage: STORAGE_USAGE });
    const resource = { buffer, offset: 0, size };
    this.#buffers.set(purpose, resource);
    return resource;
  }

  /** The start of a vector that holds whatever it held. */
  vector(purpose: string, type: ElementType, length: number): DeviceLeaf {
    const { device } = this;
    const chunkLength = chunkLengthFor(device, type);
    const chunks = chunksOf(type, length, chunkLength, (size, first) => [
      this.buffer(`${purpose} ${first / chunkLength}`, size).buffer,
      0,
    ]);
    // All of the last buffer is bound, so that calls of other lengths share their bind groups.
    const last = chunks.pop();
    if (last) chunks.push({ ...last, size: last.buffer.size });
    return deviceLeaf(type, { device, length, chunkLength, chunks });
  }

  bindGroup(kernel: Kernel, resources: readonly Resource[]): GPUBindGroup {
    const recent = this.#bindGroups.get(kernel) ?? [];
    const known = recent.find((entry) => resources.every((resource, index) => same(resource, entry.resources[index])));
    if (known) return known.group;
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = this.device.createBindGroup({ layout: kernel.layout, entries });
    this.#bindGroups.set(kernel, [{ resources, group }, ...recent.slice(0, BIND_GROUPS_KEPT - 1)]);
    return group;
  }

  destroy(): void {
    for (const { buffer } of this.#buffers.values()) buffer.destroy();
    for (const buffer of this.#outgrown) buffer.destroy();
    this.parameters.destroy();
  }
}

/** For a plan that is never recorded. A shape depends only on which buffers are the same. */
export class PretendedScratch extends Scratch {
  readonly #named = new Map<string, GPUBuffer>();

  override buffer(purpose: string, size: number): Resource {
    const buffer = Object.assign(this.#named.get(purpose) ?? ({} as GPUBuffer), { size });
    this.#named.set(purpose, buffer);
    return { buffer, offset: 0, size };
  }
}
