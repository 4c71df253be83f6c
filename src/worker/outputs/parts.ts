import { mapBoth } from '../../protocol/round.js';
import type { OutputDifference, Pictures } from '../../results/generated/comparison.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { type Items, plainItems } from '../../wgsl/layout.js';
import { compareInAnyOrder } from './any-order.js';
import { BufferReader } from './buffer-reader.js';
import { type Bits, compareBits, compareNumbers, type Mismatch } from './numbers.js';
import { shapeOf } from './pairing.js';
import { isPicture, PicturePair } from './pictures.js';
import type { Bytes } from './pieces.js';
import { extentOf, texelBytes, texelItems } from './reader.js';
import { isTexture, type Storage, type Use } from './uses.js';

/** What is compared as a whole: an array or another member of a buffer, or a mip level of a texture. */
export interface Part {
  readonly use: Use;
  readonly name: string;
  readonly items: Items;
  readonly level: number;
}

export interface Difference {
  readonly report: OutputDifference;
  /** Set if it holds the same items in another order. */
  readonly reordering?: { readonly wasSorted: boolean };
  readonly draw?: () => Promise<Pictures>;
}

export type Finding = 'same' | 'blank' | Difference;

/** The parts that the call wrote. If it wrote none, that is the whole resource. */
export function partsOf(use: Use, name: string): Part[] {
  const { resource } = use;
  if (isTexture(resource)) {
    return (use.levels.size > 0 ? [...use.levels] : [0]).map((level) => ({
      use,
      level,
      name: level > 0 ? `${name} at mip level ${level}` : name,
      items: texelItems({ texture: resource, level }),
    }));
  }
  const all = use.items.length > 0 ? use.items : [plainItems(0, resource.size)];
  return all.map((items) => {
    const isOneOfSeveral = all.some((other) => other !== items && other.path === items.path);
    return { use, items, level: 0, name: name + items.path + (isOneOfSeveral ? ` from byte ${items.offset}` : '') };
  });
}

function placeOf({ use: { resource }, level, items }: Part, { item, path }: Mismatch['first']): string {
  if (!isTexture(resource)) return (items.count > 1 ? `[${item}]` : '') + path;
  const [width, height, layers] = extentOf({ texture: resource, level });
  const row = Math.floor(item / width);
  return `[${[item % width, row % height, ...(layers > 1 ? [Math.floor(row / height)] : [])].join(', ')}]${path}`;
}

function reportOf(part: Part, { differing, first, error }: Mismatch, noun: string): OutputDifference {
  const [at, [base, next], { name: resource }, items] = [placeOf(part, first), first.values, part, part.items.count];
  const amount = items > 1 ? ` in ${differing} of ${items} ${noun}s` : '';
  const size =
    error === undefined ? '' : ` The largest error is ${Number(error.toPrecision(2))} times the largest value.`;
  const subject = at ? `${items > 1 ? 'The first, ' : ''}${at}${items > 1 ? ',' : ''}` : 'It';
  const message = `${resource} differs${amount}. ${subject} was ${base} and is ${next}.${size}`;
  return { resource, message, items, differing, first: { at, base, new: next } };
}

/** Holds parts of one resource to the same parts of another, on one device. */
export class PartComparer {
  readonly #reader: BufferReader;

  constructor(
    private readonly watch: DeviceWatch,
    private readonly tolerance: number,
  ) {
    this.#reader = new BufferReader(watch);
  }

  /** Looking for another order takes two more reads, so by default that is only for what atomics wrote. */
  async compare(part: Part, other: Use, mayBeReordered = Boolean(part.use.append)): Promise<Finding> {
    const { use, items, level } = part;
    const [ours, theirs] = [use.resource, other.resource];
    if (isTexture(ours) && isTexture(theirs)) {
      const levels = mapBoth([ours, theirs], (texture) => ({ texture, level }));
      const kinds = levels.map((of) => (isPicture(of.texture) ? 'picture' : JSON.stringify(texelItems(of).fields)));
      if (shapeOf(use) !== shapeOf(other) || kinds[0] !== kinds[1] || level >= theirs.mipLevelCount) {
        const message = `${part.name} had ${shapeOf(use)} of ${ours.format}, and has ${shapeOf(other)} of ${theirs.format}.`;
        return { report: { resource: part.name, message } };
      }
      if (isPicture(ours)) return this.#pictures(part, new PicturePair(this.watch, levels, this.tolerance));
    }
    const [a, b] = [this.#bytes(ours, level), this.#bytes(theirs, level)];
    const bits = await this.#bits(part, theirs);
    if (bits !== 'other') return bits;
    const mismatch = await compareNumbers(items, a, b, this.tolerance);
    if (!mismatch) return 'same';
    const triesOrder = mayBeReordered && !isTexture(ours) && mismatch.differing > 1;
    return {
      report: reportOf(part, mismatch, isTexture(ours) ? 'texel' : 'item'),
      reordering: triesOrder ? await compareInAnyOrder(items, a, b, this.tolerance) : undefined,
    };
  }

  /** For two resources that the same code made. */
  async haveSameBits(use: Use, { resource }: Use): Promise<boolean> {
    for (const part of partsOf(use, '')) if ((await this.#bits(part, resource)) === 'other') return false;
    return true;
  }

  /** Of two buffers, whatever their parts. */
  wholeBits(use: Use, { resource }: Use): Promise<Bits> {
    return this.#bits(partsOf({ ...use, items: [] }, '')[0] as Part, resource);
  }

  destroy(): void {
    this.#reader.destroy();
  }

  #bits({ use: { resource: ours }, items, level }: Part, theirs: Storage): Promise<Bits> {
    return isTexture(ours) || isTexture(theirs)
      ? compareBits(items, this.#bytes(ours, level), this.#bytes(theirs, level))
      : this.#reader.compareBits(items, ours, theirs);
  }

  async #pictures(part: Part, pair: PicturePair): Promise<Finding> {
    const found = await pair.compare(part.use.writer !== 'shader');
    if (typeof found === 'string') return found;
    return { report: reportOf(part, found, 'pixel'), draw: () => pair.draw(found.first.item) };
  }

  #bytes(resource: Storage, level: number): Bytes {
    return isTexture(resource) ? texelBytes(this.watch, { texture: resource, level }) : this.#reader.bytesOf(resource);
  }
}
