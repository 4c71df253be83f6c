// Any thread may reach any item of a table. So a kernel gets a copy of one that the call also changes, or that has
// more chunks than it must.
import { withoutAssignment } from '../elements/element-type.js';
import type { Access } from '../iterators/accesses.js';
import { checkExtents, chunksCovered, type Extent, overlap } from '../iterators/ranges.js';
import { type DeviceLeaf, passesWrites, type Sequence, type Table } from '../iterators/sequence.js';
import type { Call } from '../launch/call.js';
import { chunkLengthFor } from '../vectors/chunks.js';
import { assignOnDevice } from './transform/on-device.js';

interface Reached extends Extent {
  readonly leaf: DeviceLeaf;
  readonly used: DeviceLeaf;
}

const reachedBy = new WeakMap<Call, Reached[]>();

/** Copies the bytes, without a custom assignment. */
export function copyPlainly(call: Call, from: DeviceLeaf, to: DeviceLeaf, count: number): void {
  const asPlain = (leaf: DeviceLeaf): DeviceLeaf => ({ ...leaf, type: withoutAssignment(leaf.type) });
  assignOnDevice(call, [asPlain(from), asPlain(to)], count);
}

function isInSmallChunks(leaf: DeviceLeaf, count: number): boolean {
  const { device, chunkLength } = leaf.vector;
  return chunksCovered(leaf, count) > 2 && 2 * chunkLength <= chunkLengthFor(device, leaf.type);
}

function leafToUse(call: Call, given: Access['leaf'], count: number, writes: boolean): DeviceLeaf {
  const reached = reachedBy.get(call) ?? [];
  const known = reached.find(
    ({ leaf, ...use }) =>
      leaf.vector === given.vector && leaf.index === given.index && use.count === count && use.writes === writes,
  );
  if (known) return known.used;

  // This is the first that a call hears of what its own operator reads.
  const extent = { leaf: given, count, writes, reach: count };
  if (checkExtents([extent]) !== call.device) {
    throw new TypeError("What an operator reads must be on the call's device. Copy the vector across first.");
  }
  if (!writes) call.extents = [...call.extents, extent];

  const leaf = given as DeviceLeaf;
  // Of two tables over one another, it is enough to copy the one that is read.
  const clashes = (other: Extent): boolean => (writes ? !other.writes && other.reach === undefined : other.writes);
  const needsCopy =
    isInSmallChunks(leaf, count) || call.extents.some((other) => clashes(other) && overlap(other, extent));
  const used = needsCopy ? call.scratch.vector(`table ${reached.length}`, leaf.type, count) : leaf;
  reachedBy.set(call, [...reached, { leaf, count, writes, used }]);
  if (needsCopy) call.atStart(() => copyPlainly(call, leaf, used, count));
  if (needsCopy && writes) call.atEnd(() => copyPlainly(call, used, leaf, count));
  return used;
}

/** The table for the call's kernels to use. Whatever they read of it is as it was before the call. */
export function reachable(call: Call, table: Table, isWritten: boolean): Table {
  function replaced(node: Sequence, writes: boolean): Sequence {
    if ('vector' in node) return leafToUse(call, node, table.length, writes);
    return {
      ...node,
      inputs: node.inputs.map((input, index) => replaced(input, writes && passesWrites(node, index))),
    } as Sequence;
  }
  return table.length > 0 ? { ...table, values: replaced(table.values, isWritten) } : table;
}

/** The most bindings that one dispatch needs for these. */
export function bindingsFor(accesses: readonly Access[]): number {
  const needs = new Map<unknown, number>();
  for (const { leaf, reach } of accesses as readonly (Access & { leaf: DeviceLeaf })[]) {
    let chunks = reach === undefined ? 1 : chunksCovered(leaf, reach);
    if (reach && isInSmallChunks(leaf, reach))
      chunks = Math.ceil(reach / chunkLengthFor(leaf.vector.device, leaf.type));
    // A table may be a copy, or in other chunks than the same vector's items in step.
    const key = reach === undefined ? leaf.vector : leaf;
    needs.set(key, Math.max(chunks, needs.get(key) ?? 0));
  }
  let sum = 0;
  for (const chunks of needs.values()) sum += chunks;
  return sum;
}
