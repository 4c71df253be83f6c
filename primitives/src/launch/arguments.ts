import type { ConstantOperand, Limit, Operand, Signature, VectorOperand } from '../codegen/shape.js';
import type { ElementType } from '../elements/element-type.js';
import { encodeWords } from '../elements/words.js';
import { type Coverage, FIRST_ONLY, type Range, storageOf } from '../iterators/ranges.js';
import { type DeviceLeaf, passesWrites, type Sequence } from '../iterators/sequence.js';
import { widestAccess } from '../vectors/buffers.js';
import type { Chunk } from '../vectors/chunks.js';
import { boundEnd, boundStart, type Edges, type Placement, windowsOver } from '../vectors/placement.js';
import { planning } from './planning.js';

export interface Resource {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
}

/** The memory of a scratch vector that has one chunk. */
export const memoryOf = ({ vector }: DeviceLeaf): Resource => vector.chunks[0] as Resource;

/** A stand-in serves a user's buffer however it is wrapped. */
export function edgesOf({ vector: { placement } }: DeviceLeaf, { isInterior }: Coverage): Edges {
  if (!placement) return 'own';
  return planning.standsIn ? 'cut' : isInterior ? 'own' : placement.edges;
}

/** An operand in a buffer that is larger than a binding. Its bindings change as others in that buffer join it. */
interface Windowed {
  readonly operand: { -readonly [Key in keyof VectorOperand]: VectorOperand[Key] };
  readonly chunks: readonly [Chunk, ...Chunk[]];
  /** Bytes of the buffer: where the range starts, and one that is not after it where a binding may start. */
  readonly start: number;
  readonly origin: number;
}

/** What a sequence's `fusion` passes besides its inputs. It gives the rest of the operand. */
export interface Passing {
  pass(args: Arguments, sequence: Sequence, writes: boolean): object;
}

/** Takes one dispatch apart: it keeps the values and the buffers, and returns the shape that is left. */
export class Arguments implements Signature {
  readonly words: string[] = [];
  readonly values: number[] = [];
  readonly bindings: (string | number)[] = [];
  readonly resources: Resource[] = [];
  /** The tables that the dispatch reaches. They are bound last, since only the call knows which need a copy. */
  tables: { bind(call: object): void } | undefined;
  readonly #storages: unknown[] = [];
  readonly #vectors: { leaf: DeviceLeaf; coverage: Coverage; operand: VectorOperand }[] = [];
  #windowed: Windowed[] | undefined;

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

  /** Binds a whole buffer as an array of atomic words. */
  atomics(name: string, resource: Resource): void {
    this.bindings.push(name);
    this.resources.push(resource);
  }

  constant(type: ElementType, value: unknown): ConstantOperand {
    return { kind: 'constant', type, word: this.parameters(...encodeWords(type, type.from(value))) };
  }

  /** Passes the covered positions of a sequence. The kernel counts from the first, less the lead. */
  operand(sequence: Sequence, coverage: Coverage, writes = false): Operand {
    const { kind, type } = sequence;
    if (kind === 'host') throw new Error('A kernel cannot use a host vector.');
    if (kind === 'device') return this.#vector(sequence, coverage);
    if (kind === 'discard') return { kind, type };
    if (kind === 'constant') return this.constant(type, sequence.value);
    if (kind === 'counting') {
      return { kind, type, word: this.#wide(sequence.index + coverage.start - (coverage.lead ?? 0)) };
    }
    // A predicate's test and a permutation's indices are read, so they need both of their chunks.
    const whole = kind !== 'zip' && coverage.only !== undefined ? { ...coverage, only: undefined } : coverage;
    const inputs = sequence.inputs.map((input, index) =>
      passesWrites(sequence, index) ? this.operand(input, coverage, writes) : this.operand(input, whole),
    );
    if (kind === 'zip') return { kind, type, inputs };
    const { fusion } = sequence;
    return { kind, type, inputs, fusion, ...(fusion as Passing).pass(this, sequence, writes) } as unknown as Operand;
  }

  /** The same for a sequence that the kernel writes. */
  output(sequence: Sequence, coverage: Coverage): Operand {
    return this.operand(sequence, coverage, true);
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
    const { placement } = vector;
    const start = chunk.offset + bytes;
    // A stand-in counts only on what every start has. A scatter needs the whole stores that an own vector always allows.
    const edges = edgesOf(leaf, coverage);
    const inWords = edges === 'cut' || (planning.standsIn && !coverage.singly);
    const alignment = widestAccess(start, inWords ? 4 : 0, planning.standsIn || coverage.singly ? type.size : 0);
    const isOneBinding = placement && !placement.window;
    const clipped = next && coverage.only !== undefined && !isOneBinding ? [chunk, next][coverage.only] : undefined;
    const chunks: Windowed['chunks'] = next && !clipped ? [chunk, next] : [clipped ?? chunk];
    const operand: VectorOperand = {
      kind: 'device',
      type,
      bindings: this.#bindChunks(chunks, placement, owner),
      word: this.parameter('', start / alignment),
      alignment,
      clip: clipped && this.parameter('', (clipped.first - chunk.first) * type.size),
      edges,
    };
    if (placement?.window)
      this.#bindWindows({ operand, chunks, start, origin: boundStart(chunk) }, placement.window, owner);
    this.#vectors.push({ leaf, coverage, operand });
    return operand;
  }

  /** A user's buffer is bound from its start, so that all vectors in it share a binding wherever they lie. */
  #bindChunks(chunks: Windowed['chunks'], placement: Placement | undefined, owner: number): number[] {
    if (!placement) return chunks.map((chunk) => this.#bind(chunk, owner));
    const last = chunks.at(-1) as Chunk;
    const { buffer } = last;
    return placement.window ? [] : [this.#bind({ buffer, offset: 0, size: boundEnd(buffer, last) }, owner)];
  }

  /** Binds anew all that the dispatch uses of a large buffer. That never takes fewer bindings than before. */
  #bindWindows(added: Windowed, most: number, owner: number): void {
    const [{ buffer }] = added.chunks;
    (this.#windowed ??= []).push(added);
    const sharers = this.#windowed.filter(({ chunks }) => chunks[0].buffer === buffer);
    const slots = [...this.resources.keys()].filter((slot) => this.resources[slot]?.buffer === buffer);
    const windows = windowsOver(
      buffer,
      sharers.flatMap(({ chunks }) => chunks),
      most,
    ).map(({ offset, size }, index) => {
      const slot = slots[index] ?? this.bindings.push(owner) - 1;
      this.resources[slot] = { buffer, offset, size };
      return { slot, offset, size };
    });
    for (const { operand, chunks, start, origin } of sharers) {
      const [from, to] = [boundStart(chunks[0]), boundEnd(buffer, chunks.at(-1) as Chunk)];
      const used = windows.filter(({ offset, size }) => offset < to && offset + size > from);
      const bound = used[0]?.offset ?? 0;
      const zero = Math.min(origin, bound);
      operand.bindings = used.map(({ slot }) => slot);
      this.values[operand.word] = ((start - zero) / operand.alignment) >>> 0;
      if (operand.clip !== undefined) this.values[operand.clip] = bound - zero;
    }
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
