import { u32 } from '../../elements/integers.js';
import { predicated } from '../../fusion/mapped.js';
import { permuted } from '../../fusion/permuted.js';
import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { countingIterator, ElementIterator, zipIterator } from '../../iterators/iterators.js';
import { total } from '../../iterators/operators.js';
import type { Sequence, Table } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import type { Config } from '../../tuning/config.js';
import { columnsOf } from '../select/job.js';
import { reachable } from '../tables.js';
import { assignOnDevice } from '../transform/on-device.js';
import { gatherOnDevice } from './gather.js';
import { type Indexing, partsOf, roomBeside } from './parts.js';

/** Writes the items, or only those whose position is the one in `winners`. */
function write(call: Call, job: Indexing, config?: Config, winners?: Sequence): void {
  const { indices, count } = job;
  const test = winners && zipIterator(new ElementIterator(winners), countingIterator(u32)).sequence;
  function outputOf(table: Table): Sequence {
    const output = permuted(table, indices);
    if (!test) return output;
    const operator = total({ wgsl: 'x.f0 == x.f1' });
    return predicated(output, test, operator);
  }
  if (roomBeside(call, writeAccesses(outputOf(job.table), readAccesses(job.items))) >= 0) {
    return assignOnDevice(call, [job.items, outputOf(job.table)], count, config, call.limit);
  }
  const table = reachable(call, job.table, true);
  for (const { input, output } of columnsOf(job.items, table.values)) {
    const room = roomBeside(call, readAccesses(input, readAccesses(indices, test && readAccesses(test))));
    for (const part of partsOf({ ...table, values: output }, writeAccesses(output), room)) {
      assignOnDevice(call, [input, outputOf(part)], count, config, call.limit);
    }
  }
}

/** For each item, the position of the one that is written of all that have its index. */
function winnersOf(call: Call, { table: { length }, indices, count }: Indexing, lastWins: boolean): Sequence {
  const table = { values: call.scratch.vector('claims', u32, length), length };
  const claiming = { table, indices, items: countingIterator(u32).sequence, count };
  call.step('claim');
  write(call, claiming);
  if (lastWins) write(call, { ...claiming, table: { ...table, keepsGreatest: true } });
  const winners = call.scratch.vector('winners', u32, count);
  gatherOnDevice(call, { ...claiming, items: winners });
  call.step('write');
  return winners;
}

/** Whether one store writes an item, so that two at one index cannot mix. Only words are sure on a CPU, or in a user's buffer. */
function isStoredAtOnce(call: Call, output: Sequence): boolean {
  if (output.kind !== 'device') return false;
  return (call.traits.isSoftware || output.vector.placement ? 4 : 16) % output.type.size === 0;
}

export function scatterOnDevice(
  call: Call,
  job: Indexing,
  { config, deterministic = false }: { readonly config?: Config; readonly deterministic?: boolean },
): void {
  const needsWinners = deterministic || !isStoredAtOnce(call, job.table.values);
  write(call, job, config, needsWinners ? winnersOf(call, job, deterministic) : undefined);
}
