// The checks that every algorithm makes on its iterators, and how a range splits at the edges of chunks.
import type { ElementType } from '../elements/element-type.js';
import { widestAccess } from '../vectors/buffers.js';
import { checkUsable } from '../vectors/chunks.js';
import type { Access } from './accesses.js';
import type { ElementIterator } from './iterators.js';
import type { DeviceLeaf, Sequence } from './sequence.js';

export interface Range {
  readonly start: number;
  readonly count: number;
}

/** The positions that a dispatch covers. */
export interface Coverage extends Range {
  /** Its first pack starts this many positions early, to be aligned. */
  readonly lead?: number;
  /** Of an output's two chunks it writes only this one. */
  readonly only?: 0 | 1;
  /** Its items are reached one by one, so its start needs no more alignment than an item has. */
  readonly singly?: boolean;
  /** It is so far from both ends of its vectors that no access of 16 bytes reaches a byte of others. */
  readonly isInterior?: boolean;
}

export const FIRST_ONLY: Range = { start: 0, count: 1 };

export function countOf<T>(first: ElementIterator<T>, last: ElementIterator<T>): number {
  const count = first.distanceTo(last);
  if (count >= 0) return count;
  throw new RangeError(`The range is reversed: it ends at ${last.index} and begins at ${first.index}.`);
}

/** What two vectors have in common when they are the same memory. */
export function storageOf({ vector }: Access['leaf']): unknown {
  return 'chunks' in vector ? (vector.chunks[0]?.buffer ?? vector) : vector;
}

export interface Extent extends Access {
  readonly count: number;
  /** How an output may lie over this input, if at all. */
  readonly overwritten?: 'exactly' | 'anyhow';
}

export function over(accesses: readonly Access[], count: number, overwritten?: Extent['overwritten']): Extent[] {
  return accesses.map(({ leaf, writes, reach }) => ({
    leaf,
    writes,
    reach,
    count: reach ?? count,
    overwritten: writes ? undefined : overwritten,
  }));
}

type Stretch = Pick<Extent, 'leaf' | 'count'>;
const start = ({ leaf }: Stretch): number =>
  leaf.index * leaf.type.size + (leaf.kind === 'device' ? (leaf.vector.placement?.offset ?? 0) : 0);
const end = (stretch: Stretch): number => start(stretch) + stretch.count * stretch.leaf.type.size;

export function overlap(a: Stretch, b: Stretch): boolean {
  return storageOf(a.leaf) === storageOf(b.leaf) && Math.max(start(a), start(b)) < Math.min(end(a), end(b));
}

function checkOverlap(written: Extent, other: Extent): void {
  if (other.overwritten === 'anyhow' || !overlap(written, other)) return;
  // Kernels get a copy of such a table.
  if (!other.writes && (written.reach ?? other.reach) !== undefined) return;
  if (other.overwritten && start(written) === start(other) && end(written) === end(other)) return;
  const describe = ({ leaf, count }: Extent): string => `${leaf.index} to ${leaf.index + count}`;
  throw new RangeError(
    `The output (elements ${describe(written)}) overlaps ${other.writes ? 'another output' : 'an input'} ` +
      `(${describe(other)}). Write to ${other.overwritten ? 'exactly the input range or to ' : ''}a separate range.`,
  );
}

const placeOf = ({ leaf }: Extent): GPUDevice | undefined => (leaf.kind === 'device' ? leaf.vector.device : undefined);

/** Throws unless the extents can be used together, and returns their device, if they are on one. */
export function checkExtents(extents: readonly Extent[], ownerOf?: (leaf: Sequence) => string): GPUDevice | undefined {
  const device = extents[0] && placeOf(extents[0]);
  for (const extent of extents) {
    const { leaf, count, writes } = extent;
    if (leaf.index < 0 || leaf.index + count > leaf.vector.length) {
      throw new RangeError(
        `Cannot ${writes ? 'write' : 'read'} the elements from ${leaf.index} to ${leaf.index + count} ` +
          `of a vector of ${leaf.vector.length}${ownerOf?.(leaf) ?? ''}.`,
      );
    }
    if (writes) for (const other of extents) if (other !== extent) checkOverlap(extent, other);
    if (leaf.kind === 'device') checkUsable(leaf.vector, 'STORAGE');
    if (placeOf(extent) !== device) {
      throw new TypeError('The iterators are not all on the host or all on one device. Copy a vector across first.');
    }
  }
  return device;
}

/** The first position after `position` at which the leaf enters another chunk. */
export function nextEdge({ index, vector }: DeviceLeaf, position: number): number {
  return position + vector.chunkLength - ((index + position) % vector.chunkLength);
}

export function chunksCovered({ index, vector: { chunkLength } }: DeviceLeaf, count: number): number {
  return count > 0 ? Math.floor((index + count - 1) / chunkLength) - Math.floor(index / chunkLength) + 1 : 0;
}

/** Cuts `count` positions into ranges of at most `most`, in each of which every leaf stays in one chunk. */
export function splitAtChunks(leaves: readonly DeviceLeaf[], count: number, most: number): Range[] {
  const ranges: Range[] = [];
  for (let from = 0; from < count;) {
    const edge = leaves.reduce((least, leaf) => Math.min(least, nextEdge(leaf, from)), Math.min(count, from + most));
    ranges.push({ start: from, count: edge - from });
    from = edge;
  }
  return ranges;
}

const EDGE_ITEMS = 128;
/** Below this, two more dispatches cost more than wide accesses gain. */
const LEAST_BYTES_TO_SPLIT = 2 ** 24;

/**
 * `splitAtChunks`, for a call that works item by item. A vector whose ends share 16 bytes with other data is stored a word
 * at a time, at half the speed. So the ends of a long range get dispatches of their own.
 */
export function splitAtEdges(leaves: readonly DeviceLeaf[], count: number): Coverage[] {
  const ranges = splitAtChunks(leaves, count, Infinity);
  const gains = ({ vector: { placement }, type }: DeviceLeaf): boolean =>
    placement !== undefined && placement.edges !== 'own' && count * type.size >= LEAST_BYTES_TO_SPLIT;
  if (count <= 2 * EDGE_ITEMS || !leaves.some(gains)) return ranges;
  const cuts = [...ranges.map(({ start }) => start), EDGE_ITEMS, count - EDGE_ITEMS, count];
  const sorted = [...new Set(cuts)].sort((a, b) => a - b);
  return sorted.slice(1).map((end, at) => {
    const from = sorted[at] as number;
    return { start: from, count: end - from, isInterior: from >= EDGE_ITEMS && end <= count - EDGE_ITEMS };
  });
}

/** Starts the packs of `items` at the multiples of that number in the memory of `pacer`. */
export function alignedTo(
  pacer: DeviceLeaf | undefined,
  items: number,
  { start, count, isInterior }: Coverage,
): Coverage & { lead: number } {
  if (!pacer) return { start, count, isInterior, lead: 0 };
  const { chunkLength, placement } = pacer.vector;
  return { start, count, isInterior, lead: (((pacer.index + start) % chunkLength) + (placement?.phase ?? 0)) % items };
}

/** Of several vectors, the one that needs the most items to fill an access of 16 bytes. It sets the packs' size. */
export function pacerOf(leaves: readonly DeviceLeaf[]): DeviceLeaf | undefined {
  return leaves.toSorted((a, b) => widestAccess(a.type.size) - widestAccess(b.type.size))[0];
}

const MOST_PACK_BYTES = 256;

/** The items of `type` that fill whole accesses of 16 bytes, or fewer if they would make a huge pack of some leaf. */
export function itemsToFill(type: ElementType, leaves: readonly DeviceLeaf[]): number {
  const largest = Math.max(...leaves.map((leaf) => leaf.type.size));
  let items = 16 / widestAccess(type.size);
  while (items > 1 && items * largest > MOST_PACK_BYTES) items /= 2;
  return items;
}
