// What an iterator stands for: a tree whose leaves are places in vectors, or generators.
import { type ElementType, isSameType } from '../elements/element-type.js';
import type { Storage } from '../vectors/chunks.js';
import type { Operator } from './operators.js';
import { type Table, tableRead } from './tables.js';

interface Node<Kind extends string, Inputs extends readonly Sequence[] = readonly []> {
  readonly kind: Kind;
  readonly type: ElementType;
  /** The position: in the vector, or that of the first input. */
  readonly index: number;
  readonly inputs: Inputs;
}

/** What an algorithm needs of a host vector. */
interface HostStorage {
  readonly length: number;
  readonly bytes: Uint8Array;
  at(index: number): unknown;
  set(index: number, value: unknown): void;
}

export type HostLeaf = Node<'host'> & { readonly vector: HostStorage };
export type DeviceLeaf = Node<'device'> & { readonly vector: Storage };
interface Zip extends Node<'zip', readonly Sequence[]> {
  readonly kind: 'zip';
}
interface Transformed extends Node<'transform', readonly [input: Sequence]> {
  readonly operator: Operator;
}
interface Predicated extends Node<'predicate', readonly [data: Sequence, test: Sequence]> {
  readonly operator: Operator;
}

/** Only the indices move on with the position, so the table is no input. */
interface Permuted extends Node<'permutation', readonly [indices: Sequence]> {
  readonly table: Table;
}

export type Sequence =
  | HostLeaf
  | DeviceLeaf
  | Node<'discard'>
  | Node<'counting'>
  | (Node<'constant'> & { readonly value: unknown })
  | Zip
  | Transformed
  | Predicated
  | Permuted;

export function advance(sequence: Sequence, steps: number): Sequence {
  const inputs = sequence.inputs.map((input) => advance(input, steps));
  return { ...sequence, index: sequence.index + steps, inputs } as Sequence;
}

/** Whether `b` is `a` moved on by `steps`. */
export function isAdvanced(a: Sequence, b: Sequence, steps: number): boolean {
  const identity = (node: Sequence): unknown => {
    if ('vector' in node) return node.vector;
    if (!('operator' in node)) return undefined;
    const { wgsl, helpers, constants, reads } = node.operator;
    return constants || reads ? node.operator : helpers ? `${wgsl}\0${helpers}` : wgsl;
  };
  return (
    a.kind === b.kind &&
    isSameType(a.type, b.type) &&
    a.index + steps === b.index &&
    identity(a) === identity(b) &&
    (a.kind !== 'constant' || b.kind !== 'constant' || Object.is(a.value, b.value) || a.type.equal(a.value, b.value)) &&
    (a.kind !== 'permutation' || b.kind !== 'permutation' || isAdvanced(a.table.values, b.table.values, 0)) &&
    a.inputs.every((input, i) => b.inputs[i] !== undefined && isAdvanced(input, b.inputs[i], steps))
  );
}

/** Whether what is written to a sequence goes to this one of its inputs. The others are read. */
export const passesWrites = ({ kind }: Sequence, input: number): boolean =>
  kind === 'zip' || (kind === 'predicate' && input === 0);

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

export function deviceLeaf(type: ElementType, vector: Storage): DeviceLeaf {
  return { kind: 'device', type, vector, index: 0, inputs: [] };
}

type Typed = Pick<Sequence, 'kind' | 'type'>;

/** Whether assigning from `input` to `output` is a plain copy of bytes, padding included. */
export function copiesBitwise(input: Typed, output: Typed): boolean {
  const isVector = input.kind === 'host' || input.kind === 'device';
  return isVector && isSameType(input.type, output.type) && output.type.wgsl.assign === undefined;
}
