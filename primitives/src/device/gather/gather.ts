import { withoutAssignment } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { predicated } from '../../fusion/mapped.js';
import { permuted } from '../../fusion/permuted.js';
import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { constantIterator } from '../../iterators/iterators.js';
import { total } from '../../iterators/operators.js';
import type { Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import type { Config } from '../../tuning/config.js';
import { preserved } from '../begin.js';
import { columnsOf } from '../select/job.js';
import { reachable } from '../tables.js';
import { assignOnDevice } from '../transform/on-device.js';
import { type Indexing, partsOf, roomBeside } from './parts.js';

const fits = (call: Call, { table, indices, items }: Indexing): boolean =>
  roomBeside(call, writeAccesses(items, readAccesses(permuted(table, indices)))) >= 0;

/** Collects the items in scratch memory, from a few chunks of the table at a time. */
function inParts(call: Call, { table, indices, count }: Indexing, config?: Config): Sequence {
  const { type } = table.values;
  const gathered = call.scratch.vector('gathered', withoutAssignment(type), count);
  const room = roomBeside(call, writeAccesses(gathered, readAccesses(indices)));
  const operator = total({ wgsl: 'x != 0u' });
  partsOf(table, readAccesses(table.values), room).forEach((part, at) => {
    // The first part also writes the zeros.
    const isInPart = permuted({ ...part, values: constantIterator(u32, 1).sequence }, indices);
    const guarded = predicated(gathered, isInPart, operator);
    assignOnDevice(call, [permuted(part, indices), at === 0 ? gathered : guarded], count, config, call.limit);
  });
  return gathered;
}

export function gatherOnDevice(call: Call, job: Indexing, config?: Config): void {
  const { count } = job;
  if (fits(call, job)) {
    return assignOnDevice(call, [permuted(job.table, job.indices), job.items], count, config, call.limit);
  }
  const indices = preserved(call, 'indices', job.indices, count);
  const table = reachable(call, job.table, false);
  for (const { input, output } of columnsOf(table.values, job.items)) {
    const column = { table: { ...table, values: input }, indices, items: output, count };
    const values = fits(call, column) ? permuted(column.table, indices) : inParts(call, column, config);
    assignOnDevice(call, [values, output], count, config, call.limit);
  }
}
