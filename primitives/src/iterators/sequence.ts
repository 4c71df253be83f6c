// What an iterator stands for: a tree whose leaves are places in vectors, or generators.
import { type ElementType, isSameType } from '../elements/element-type.js';
import type { Storage } from '../vectors/chunks.js';
import type { Operator } from './operators.js';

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

/** Brings the code that handles its kind, so that a page which makes no such sequence is spared it. See `fusion/`. */
export interface Fused {
  readonly fusion: object;
}

interface Transformed extends Node<'transform', readonly [input: Sequence]>, Fused {
  readonly operator: Operator;
}
interface Predicated extends Node<'predicate', readonly [data: Sequence, test: Sequence]>, Fused {
  readonly operator: Operator;
}

/** Only the indices move on with the position, so the table is no input. */
interface Permuted extends Node<'permutation', readonly [indices: Sequence]>, Fused {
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

export function deviceLeaf(type: ElementType, vector: Storage): DeviceLeaf {
  return { kind: 'device', type, vector, index: 0, inputs: [] };
}

type Typed = Pick<Sequence, 'kind' | 'type'>;

/** Whether assigning from `input` to `output` is a plain copy of bytes, padding included. */
export function copiesBitwise(input: Typed, output: Typed): boolean {
  const isVector = input.kind === 'host' || input.kind === 'device';
  return isVector && isSameType(input.type, output.type) && output.type.wgsl.assign === undefined;
}

/** The indices from `first` up to `length` stand for the items of `values`, and all others for none. */
export interface Table {
  readonly values: Sequence;
  readonly length: number;
  /** Default: 0. */
  readonly first?: number;
  /** Of the u32 that are written to an item, and the one that it had, the greatest stays. */
  readonly keepsGreatest?: boolean;
}
