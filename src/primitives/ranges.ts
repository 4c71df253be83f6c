// The checks that every algorithm makes on its iterators, and how a range splits at the edges of chunks.
import type { ElementIterator } from './iterators.js';
import { type Access, type DeviceLeaf, deviceLeaves } from './sequence.js';

export interface Range {
  readonly start: number;
  readonly count: number;
}

export function countOf<T>(first: ElementIterator<T>, last: ElementIterator<T>): number {
  const count = first.distanceTo(last);
  if (count >= 0) return count;
  throw new RangeError(`The range is reversed: it ends at ${last.index} and begins at ${first.index}.`);
}

/** What two vectors have in common when they are the same memory. */
export function storageOf({ vector }: Access['leaf']): unknown {
  return 'chunks' in vector ? (vector.chunks[0]?.buffer ?? vector) : vector;
}

export type Extent = Access & { readonly count: number };

export function over(accesses: readonly Access[], count: number): Extent[] {
  return accesses.map((access) => ({ ...access, count }));
}

function checkOverlap(written: Extent, other: Extent, inPlace: boolean): void {
  if (storageOf(written.leaf) !== storageOf(other.leaf)) return;
  const start = ({ leaf }: Extent): number => leaf.index * leaf.type.size;
  const end = ({ leaf, count }: Extent): number => (leaf.index + count) * leaf.type.size;
  if (Math.max(start(written), start(other)) >= Math.min(end(written), end(other))) return;
  if (inPlace && !other.writes && start(written) === start(other) && end(written) === end(other)) return;
  const describe = ({ leaf, count }: Extent): string => `${leaf.index} to ${leaf.index + count}`;
  throw new RangeError(
    `The output (elements ${describe(written)}) overlaps ${other.writes ? 'another output' : 'an input'} ` +
      `(${describe(other)}). Write to ${inPlace ? 'exactly the input range or to ' : ''}a separate range.`,
  );
}

/** Throws unless the extents can be used together, and returns their device, if they are on one. */
export function checkExtents(extents: readonly Extent[], { inPlace }: { inPlace: boolean }): GPUDevice | undefined {
  for (const extent of extents) {
    const { index, vector } = extent.leaf;
    if (index < 0 || index + extent.count > vector.length) {
      throw new RangeError(
        `Cannot ${extent.writes ? 'write' : 'read'} the elements from ${index} to ${index + extent.count} ` +
          `of a vector of ${vector.length}.`,
      );
    }
    if (extent.writes) for (const other of extents) if (other !== extent) checkOverlap(extent, other, inPlace);
  }
  const places = new Set(extents.map(({ leaf }) => (leaf.kind === 'device' ? leaf.vector.device : 'host')));
  if (places.size <= 1) return deviceLeaves(extents)[0]?.vector.device;
  throw new TypeError('The iterators are not all on the host or all on one device. Copy a vector across first.');
}

/** The first position after `position` at which the leaf enters another chunk. */
export function nextEdge({ index, vector }: DeviceLeaf, position: number): number {
  return position + vector.chunkLength - ((index + position) % vector.chunkLength);
}

/** Cuts `count` positions into ranges of at most `most`, in each of which every leaf stays in one chunk. */
export function splitAtChunks(leaves: readonly DeviceLeaf[], count: number, most: number): Range[] {
  const ranges: Range[] = [];
  for (let start = 0; start < count;) {
    const end = Math.min(count, start + most, ...leaves.map((leaf) => nextEdge(leaf, start)));
    ranges.push({ start, count: end - start });
    start = end;
  }
  return ranges;
}
