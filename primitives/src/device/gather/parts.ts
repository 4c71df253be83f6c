// How a copy through indices is cut into kernels that the device can bind.
import { type Access, deviceLeaves, readAccesses } from '../../iterators/accesses.js';
import { splitAtChunks } from '../../iterators/ranges.js';
import type { Sequence, Table } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { bindingsFor } from '../tables.js';

/** Each of `items` comes from, or goes to, the table's item for its index. */
export interface Indexing {
  readonly table: Table;
  readonly indices: Sequence;
  readonly items: Sequence;
  readonly count: number;
}

/** The bindings that a kernel has left beside these, and the call's count. */
export function roomBeside({ traits, limit }: Call, accesses: readonly Access[]): number {
  return traits.mostBindings - bindingsFor(limit ? readAccesses(limit, [...accesses]) : accesses);
}

/** The table in parts that each need no more than `room` bindings, if any do. `accesses` are those of its values. */
export function partsOf(table: Table, accesses: readonly Access[], room: number): Table[] {
  const leaves = deviceLeaves(accesses);
  const nested = bindingsFor(accesses.filter(({ reach }) => reach !== undefined));
  const each = Math.max(1, Math.floor((room - nested) / Math.max(1, leaves.length)));
  const stretches = splitAtChunks(leaves, table.length, Infinity);
  const parts: Table[] = [];
  for (let at = 0; at < stretches.length; at += each) {
    parts.push({ ...table, first: stretches[at]?.start, length: stretches[at + each]?.start ?? table.length });
  }
  return parts.length > 0 ? parts : [table];
}
