import type { SeenVector } from '../../../primitives/src/support/memory-watch.js';
import { QUEUE_WRITES } from '../guards/tap.js';
import type { CallLog, Pass, Transfer } from '../observe/call-log.js';
import type { Bound } from '../observe/launches.js';
import { factsOf, type Region } from '../observe/registry.js';
import type { Append } from '../../wgsl/atomics.js';
import { clipped, type Items, layoutOf, plainItems, without } from '../../wgsl/layout.js';
import { type Variable, variablesOf } from './variables.js';
import { elementsIn, isLibraryBinding } from './vectors.js';

export type Storage = GPUBuffer | GPUTexture;

/** What one call did with a buffer or a texture. */
export interface Use {
  readonly resource: Storage;
  /** The name of the last variable through which it was written. */
  variable?: string;
  isTouched: boolean;
  /** `transfer` is for what only copies, clears and uploads wrote, and no shader has read since. */
  writer?: 'shader' | 'render pass' | 'transfer';
  /** Of a buffer: what was written, as the last writer typed it. */
  items: Items[];
  /** Of a texture: the mip levels that were written. */
  readonly levels: Set<number>;
  /** Set if the order of its items may be that in which threads ran. */
  append?: Append;
  /** Set if a shader that the parser cannot read has it. */
  isUntyped?: boolean;
  /** Set if it was copied to where the host can map it. */
  isReadBack?: boolean;
}

export const isTexture = (resource: Storage): resource is GPUTexture => 'createView' in resource;

/** The library's own scratch. */
export const isWorkspace = ({ label }: Storage): boolean => label.startsWith('workspace: ');

function rangeOf({ resource, offset = 0, size }: Region): [start: number, end: number] {
  return isTexture(resource) ? [0, 0] : [offset, size === undefined ? resource.size : offset + size];
}

const asFloats = (items: Items): Items => ({
  ...items,
  fields: items.fields.map((field) => ({ ...field, scalar: 'f32' })),
});

/** The uses of one call, by their resources. */
export class Uses {
  readonly #all = new Map<Storage, Use>();

  private constructor(private readonly vectors: readonly SeenVector[]) {}

  static async of({ steps }: CallLog, vectors: readonly SeenVector[]): Promise<Uses> {
    const uses = new Uses(vectors);
    const hasPasses = steps.some(({ kind }) => kind !== 'transfer');
    for (const step of steps) {
      if (step.kind !== 'transfer') await uses.#pass(step);
      // Beside passes, what the host uploads is their input, whichever call reads it.
      else if (hasPasses && QUEUE_WRITES.some((method) => method === step.method)) uses.#touch(step.target);
      else uses.#transfer(step);
    }
    return uses;
  }

  get resources(): Storage[] {
    return [...this.#all.keys()];
  }

  /** It has a use also for what the call left alone. */
  get(resource: Storage): Use {
    const use = this.#all.get(resource) ?? { resource, isTouched: false, items: [], levels: new Set() };
    this.#all.set(resource, use);
    return use;
  }

  #touch({ resource }: Region): Use {
    return Object.assign(this.get(resource), { isTouched: true });
  }

  #write(region: Region, writer: Use['writer'], items: readonly Items[]): Use {
    const [use, [start, end]] = [this.#touch(region), rangeOf(region)];
    if (writer !== 'transfer' || !use.writer) use.writer = writer;
    if (isTexture(use.resource)) use.levels.add(region.mipLevel ?? 0);
    // A buffer may have thousands of ranges, in order, and a write meets few of them.
    const first = use.items.findLastIndex(({ offset, count, stride }) => offset + count * stride <= start) + 1;
    const after = use.items.findLastIndex(({ offset }) => offset < end) + 1;
    const met = [...without(use.items.slice(first, after), start, end), ...items.filter(({ count }) => count > 0)];
    use.items.splice(first, after - first, ...met.sort((a, b) => a.offset - b.offset));
    return use;
  }

  #transfer({ method, source, target }: Transfer): void {
    if (method === 'resolveQuerySet') return;
    const from = source && this.#touch(source);
    if (!isTexture(target.resource) && target.resource.usage & GPUBufferUsage.MAP_READ) {
      if (from) from.isReadBack = true;
      return;
    }
    const [start, end] = rangeOf(target);
    const shift = start - (source?.offset ?? 0);
    // A clear or an upload leaves the types as they are, and a copy brings those of its source.
    const typed = from?.items.length
      ? from.items.map((each) => ({ ...each, offset: each.offset + shift }))
      : this.get(target.resource).items;
    const items = typed.flatMap((each) => clipped(each, start, end));
    const texels = from && isTexture(from.resource) ? from.resource : undefined;
    const plain = plainItems(start, end - start, texels?.format.endsWith('32float') ? 'f32' : 'u32');
    const use = this.#write(target, 'transfer', items.length > 0 ? items : [plain]);
    use.append ??= from?.append;
    // Texels that are packed into words can be compared only as the texture.
    if (texels && !isTexture(target.resource) && !texels.format.includes('32') && from?.writer) {
      from.isReadBack = true;
      use.writer = undefined;
    }
  }

  async #pass({ launches, attachments }: Pass): Promise<void> {
    for (const { pipeline, bindings } of launches) {
      // What is computed from a list in any order is in any order too, unless it comes out sorted.
      const inherited = bindings.some(({ resource }) => this.get(resource).append && !isWorkspace(resource))
        ? 'binned'
        : undefined;
      for (const stage of (pipeline && factsOf(pipeline)?.stages) ?? []) {
        const lookUp = await variablesOf(stage);
        for (const bound of bindings) this.#bind(bound, lookUp(bound), inherited);
      }
    }
    // The log does not tell which vertices a draw reads.
    for (const use of attachments.length > 0 ? this.#all.values() : []) {
      const isGeometry =
        !isTexture(use.resource) && use.resource.usage & (GPUBufferUsage.VERTEX | GPUBufferUsage.INDEX);
      if (isGeometry && use.writer === 'transfer') use.writer = undefined;
    }
    const isDepth = ({ resource }: Region): boolean => isTexture(resource) && resource.format.startsWith('depth');
    // Beside colours, depth only serves to draw them.
    const drawn = attachments.every(isDepth) ? attachments : attachments.filter((each) => !isDepth(each));
    for (const attachment of drawn) this.#write(attachment, 'render pass', []);
  }

  #bind(bound: Bound, variable: Variable | 'unknown' | undefined, inherited: Append | undefined): void {
    if (!variable) return;
    const [use, [start, end]] = [this.#touch(bound), rangeOf(bound)];
    const { resource } = bound;
    if (variable === 'unknown') {
      const storage = isTexture(resource) ? GPUTextureUsage.STORAGE_BINDING : GPUBufferUsage.STORAGE;
      if (resource.usage & storage) this.#write(bound, 'shader', [plainItems(start, end - start)]).isUntyped = true;
    } else if (variable.isWritable && isLibraryBinding(variable.name) && !isTexture(resource)) {
      const elements = elementsIn(this.vectors, resource, start, end);
      this.#write(bound, 'shader', elements.length > 0 ? elements : [plainItems(start, end - start)]);
      use.append = inherited;
    } else if (variable.isWritable) {
      const items = isTexture(resource) ? [] : layoutOf(variable.type, start, end);
      this.#write(bound, 'shader', variable.hasFloatBits ? items.map(asFloats) : items);
      Object.assign(use, { variable: variable.name, append: variable.append ?? inherited, isUntyped: false });
    } else if (use.writer === 'transfer') use.writer = undefined;
  }
}
