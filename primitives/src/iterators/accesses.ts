import type { DeviceLeaf, HostLeaf, Sequence } from './sequence.js';

export interface Access {
  readonly leaf: HostLeaf | DeviceLeaf;
  readonly writes: boolean;
  /** For a leaf of a table: the items that any position may reach. Other leaves move in step with the position. */
  readonly reach?: number;
}

/** What a sequence's `fusion` tells of its accesses, those of its inputs included. */
export interface Accessing {
  reads(sequence: Sequence, accesses: Access[]): Access[];
  writes?(sequence: Sequence, accesses: Access[]): Access[];
}

// These run for every call, so they add to one list: `flatMap` costs microseconds.

export function readAccesses(sequence: Sequence, accesses: Access[] = []): Access[] {
  if ('fusion' in sequence) return (sequence.fusion as Accessing).reads(sequence, accesses);
  if (sequence.kind === 'discard') throw new TypeError('A discard iterator cannot be read.');
  if ('vector' in sequence) accesses.push({ leaf: sequence, writes: false });
  for (const input of sequence.inputs) readAccesses(input, accesses);
  return accesses;
}

export function writeAccesses(sequence: Sequence, accesses: Access[] = []): Access[] {
  if ('fusion' in sequence && (sequence.fusion as Accessing).writes?.(sequence, accesses)) return accesses;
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
