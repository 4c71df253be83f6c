import type {
  ConstantOperand,
  Limit,
  MonoidShape,
  Operand,
  OperatorShape,
  Signature,
  VectorOperand,
} from '../codegen/shape.js';
import type { ElementType } from '../elements/element-type.js';
import { encodeWords } from '../elements/words.js';
import type { Monoid } from '../iterators/monoids.js';
import { isTotal, type Operator } from '../iterators/operators.js';
import { type Coverage, FIRST_ONLY, type Range, storageOf } from '../iterators/ranges.js';
import type { DeviceLeaf, Sequence } from '../iterators/sequence.js';
import { widestAccess } from '../vectors/buffers.js';

export interface Resource {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
}

/** The memory of a scratch vector that has one chunk. */
export const memoryOf = ({ vector }: DeviceLeaf): Resource => vector.chunks[0] as Resource;

/** Takes one dispatch apart: it keeps the values and the buffers, and returns the shape that is left. */
export class Arguments implements Signature {
  readonly words: string[] = [];
  readonly values: number[] = [];
  readonly bindings: (string | number)[] = [];
  readonly resources: Resource[] = [];
  readonly #storages: unknown[] = [];
  readonly #vectors: { leaf: DeviceLeaf; coverage: Coverage; operand: VectorOperand }[] = [];

  /** Passes `value`, modulo 2^32, and returns the number of its word. WGSL reads it as `parameters.NAME`. */
  parameter(name: string, value: number): number {
    this.values.push(value >>> 0);
    return this.words.push(name) - 1;
  }

  /** Passes values without names, and returns the number of the first. */
  parameters(...values: readonly number[]): number {
    for (const value of values) this.parameter('', value);
    return this.words.length - values.length;
  }

  #wide(value: number): number {
    return this.parameters(value, Math.floor(value / 2 ** 32));
  }

  /** Passes what `itemCount` needs. */
  count({ start, count }: Range, limit: Sequence | undefined): Limit | undefined {
    this.parameter('count', count);
    return limit && this.positions(limit, FIRST_ONLY, start);
  }

  /** Passes integers that stand for positions, to a dispatch that starts at `start`. */
  positions(sequence: Sequence, coverage: Coverage, start: number): Limit {
    return { operand: this.operand(sequence, coverage), start: this.#wide(start) };
  }

  monoid({ type, carrier, combine, identity, lift, lower }: Monoid): MonoidShape {
    return {
      type,
      carrier,
      combine: this.operator(combine),
      identity: identity === undefined ? undefined : this.constant(carrier, identity),
      lift: lift && this.operator(lift),
      lower: lower && this.operator(lower),
    };
  }

  /** Binds a whole buffer as an array of atomic words. */
  atomics(name: string, resource: Resource): void {
    this.bindings.push(name);
    this.resources.push(resource);
  }

  constant(type: ElementType, value: unknown): ConstantOperand {
    return { kind: 'constant', type, word: this.parameters(...encodeWords(type, type.from(value))) };
  }

  operator(operator: Operator): OperatorShape {
    const { wgsl, helpers = '', constants = {} } = operator;
    const passed = Object.entries(constants).map(
      ([name, [type, value]]) => [name, this.constant(type, value)] as const,
    );
    return { wgsl, helpers, total: isTotal(operator), constants: passed };
  }

  /** Passes the covered positions of a sequence. The kernel counts from the first, less the lead. */
  operand(sequence: Sequence, coverage: Coverage): Operand {
    const { kind, type } = sequence;
    if (kind === 'host') throw new Error('A kernel cannot use a host vector.');
    if (kind === 'device') return this.#vector(sequence, coverage);
    if (kind === 'discard') return { kind, type };
    if (kind === 'constant') return this.constant(type, sequence.value);
    if (kind === 'counting') {
      return { kind, type, word: this.#wide(sequence.index + coverage.start - (coverage.lead ?? 0)) };
    }
    // A predicate's test is read, so it needs both of its chunks.
    const whole = kind === 'predicate' && coverage.only !== undefined ? { ...coverage, only: undefined } : coverage;
    const inputs = sequence.inputs.map((input, index) => this.operand(input, index === 0 ? coverage : whole));
    if (kind === 'zip') return { kind, type, inputs };
    return { kind, type, inputs, operator: this.operator(sequence.operator) } as unknown as Operand;
  }

  #vector(leaf: DeviceLeaf, coverage: Coverage): VectorOperand {
    const { vector, type, index } = leaf;
    const known = this.#vectors.find(
      (entry) => entry.coverage === coverage && entry.leaf.vector === vector && entry.leaf.index === index,
    );
    if (known) return known.operand;

    const first = index + coverage.start;
    const from = Math.floor(first / vector.chunkLength);
    const crossings = Math.floor((first + coverage.count - 1) / vector.chunkLength) - from;
    const [chunk, next] = [vector.chunks[from], crossings > 0 ? vector.chunks[from + 1] : undefined];
    if (!chunk || crossings > 1) throw new Error('An operand covers one or two chunks.');
    const storage = storageOf(leaf);
    if (!this.#storages.includes(storage)) this.#storages.push(storage);
    const owner = this.#storages.indexOf(storage);
    const bytes = (first - (coverage.lead ?? 0) - chunk.first) * type.size;
    const alignment = widestAccess(bytes);
    const clipped = next && coverage.only !== undefined ? [chunk, next][coverage.only] : undefined;
    const bound = this.#bind(clipped ?? chunk, owner);
    const operand: VectorOperand = {
      kind: 'device',
      type,
      bindings: next && !clipped ? [bound, this.#bind(next, owner)] : [bound],
      word: this.parameter('', bytes / alignment),
      alignment,
      clip: clipped && this.parameter('', (clipped.first - chunk.first) * type.size),
    };
    this.#vectors.push({ leaf, coverage, operand });
    return operand;
  }

  /** WebGPU forbids two bindings of one writable range, so vectors in one buffer share the longest. */
  #bind(chunk: Resource, owner: number): number {
    const index = this.resources.findIndex(({ buffer, offset }) => buffer === chunk.buffer && offset === chunk.offset);
    if (index < 0) this.bindings.push(owner);
    const at = index < 0 ? this.resources.length : index;
    if (chunk.size > (this.resources[at]?.size ?? 0)) this.resources[at] = chunk;
    return at;
  }
}
