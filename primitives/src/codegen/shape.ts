// The shape of a dispatch is all that its source may depend on. Counts, offsets, values and buffers are not in it: it
// only says which parameter word or binding holds them. So one shape is one kernel, and is the key of the cache.
import type { ElementType } from '../elements/element-type.js';
import type { Fused } from '../iterators/sequence.js';
import type { Edges } from '../vectors/placement.js';

export interface OperatorShape {
  readonly wgsl: string;
  readonly helpers: string;
  /** Whether it ends, and does no harm, on any bits. The library's own operators do. */
  readonly total: boolean;
  readonly constants: readonly (readonly [name: string, value: ConstantOperand])[];
  readonly reads?: readonly (readonly [name: string, table: TableShape])[];
}

/** A `Table` as a kernel sees it: in stretches between the edges of chunks. */
export interface TableShape {
  readonly type: ElementType;
  /** `word` is the first of two parameters, which have the stretch's first index and its length. */
  readonly stretches: readonly { readonly values: Operand; readonly word: number }[];
  readonly writes: boolean;
  readonly keepsGreatest: boolean;
}

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly type: ElementType;
}

export interface VectorOperand extends Node<'device'> {
  /** The bindings that the range lies in, each of which goes on where the one before ends. */
  readonly bindings: readonly number[];
  /** The parameter that has where the range starts, in units of `alignment` bytes, a power of two up to 16. */
  readonly word: number;
  readonly alignment: number;
  /** If only one of two chunks is bound: the parameter that has the bytes before it. Other stores are dropped. */
  readonly clip: number | undefined;
  readonly edges: Edges;
}

/** Its value is in the parameters from `word` on. */
export interface ConstantOperand extends Node<'constant'> {
  readonly word: number;
}

/** An iterator as a kernel sees it. */
export type Operand =
  | VectorOperand
  | ConstantOperand
  | Node<'discard'>
  | (Node<'counting'> & { readonly word: number })
  | (Node<'zip'> & { readonly inputs: readonly Operand[] })
  | (Node<'transform'> & Fused & { readonly inputs: readonly [Operand]; readonly operator: OperatorShape })
  | (Node<'permutation'> & Fused & { readonly inputs: readonly [indices: Operand]; readonly table: TableShape })
  | (Node<'predicate'> &
      Fused & {
        readonly inputs: readonly [data: Operand, test: Operand];
        readonly operator: OperatorShape;
      });

/** Those that move in step with the position. */
export function vectorsOf(operand: Operand): VectorOperand[] {
  if ('inputs' in operand) return operand.inputs.flatMap(vectorsOf);
  return operand.kind === 'device' ? [operand] : [];
}

/** Positions, such as a `deviceCount`, and the first of two parameters that have the position at which the dispatch starts. */
export interface Limit {
  readonly operand: Operand;
  readonly start: number;
}

/** A `Monoid` as a kernel sees it. Without an identity, that is all zeros. */
export interface MonoidShape {
  readonly type: ElementType;
  readonly carrier: ElementType;
  readonly combine: OperatorShape;
  readonly identity: ConstantOperand | undefined;
  readonly lift: OperatorShape | undefined;
  readonly lower: OperatorShape | undefined;
}

/** What a kernel is handed. */
export interface Signature {
  /** The name of each parameter word, or '' for those that operands find by their number. */
  readonly words: readonly string[];
  /** For each binding: the name of an array of atomics, or a number that the chunks of one vector share. */
  readonly bindings: readonly (string | number)[];
}

/** Text that is equal for equal shapes only. Shapes of one kind of kernel list their keys in one order. */
export function keyOf(shape: unknown): string {
  if (typeof shape === 'string') return `${shape.length}:${shape}`;
  if (typeof shape !== 'object') return `${shape as number | boolean | undefined}`;
  let key = '(';
  if (Array.isArray(shape)) {
    for (const member of shape) key += `${keyOf(member)},`;
  } else {
    const members = shape as Record<string, unknown>;
    const { wgsl } = shape as ElementType;
    if (members.layout) return wgsl.assign ?? wgsl.add;
    for (const name in members) if (name !== 'fusion') key += `${keyOf(members[name])},`;
  }
  return `${key})`;
}
