import type { Operator } from './operators.js';
import type { DeviceLeaf, HostLeaf, Sequence, Table } from './sequence.js';
import { tableRead } from './tables.js';

export interface Access {
  readonly leaf: HostLeaf | DeviceLeaf;
  readonly writes: boolean;
  /** For a leaf of a table: the items that any position may reach. Other leaves move in step with the position. */
  readonly reach?: number;
}

// These run for every call, so they add to one list: `flatMap` costs microseconds.

function tableAccesses({ values, length }: Table, ofValues: (values: Sequence) => Access[], accesses: Access[]): void {
  for (const { leaf, writes, reach = length } of ofValues(values)) accesses.push({ leaf, writes, reach });
}

export function operatorAccesses({ reads }: Operator, accesses: Access[]): Access[] {
  if (reads) for (const given of Object.values(reads)) tableAccesses(tableRead(given), readAccesses, accesses);
  return accesses;
}

export function readAccesses(sequence: Sequence, accesses: Access[] = []): Access[] {
  if (sequence.kind === 'discard') throw new TypeError('A discard iterator cannot be read.');
  if ('vector' in sequence) accesses.push({ leaf: sequence, writes: false });
  else if (sequence.kind === 'permutation') tableAccesses(sequence.table, readAccesses, accesses);
  else if ('operator' in sequence) operatorAccesses(sequence.operator, accesses);
  for (const input of sequence.inputs) readAccesses(input, accesses);
  return accesses;
}

export function writeAccesses(sequence: Sequence, accesses: Access[] = []): Access[] {
  if (sequence.kind === 'predicate') {
    operatorAccesses(sequence.operator, accesses);
    return readAccesses(sequence.inputs[1], writeAccesses(sequence.inputs[0], accesses));
  }
  if (sequence.kind === 'permutation') {
    tableAccesses(sequence.table, writeAccesses, accesses);
    return readAccesses(sequence.inputs[0], accesses);
  }
  if ('vector' in sequence) accesses.push({ leaf: sequence, writes: true });
  else if (sequence.kind !== 'zip' && sequence.kind !== 'discard') {
    throw new TypeError(`A ${sequence.kind} iterator cannot be written to.`);
  }
  for (const input of sequence.inputs) writeAccesses(input, accesses);
  return accesses;
}

/** Those that move in step with the position. */
export function deviceLeaves(accesses: readonly Access[]): DeviceLeaf[] {
  const leaves: DeviceLeaf[] = [];
  for (const { leaf, reach } of accesses) if (leaf.kind === 'device' && reach === undefined) leaves.push(leaf);
  return leaves;
}
