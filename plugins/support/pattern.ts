// Inputs, poison and expected outputs, made and compared on the device by a kernel that shares nothing with the library.
import type { State } from 'primbench';
import { DeviceVector, type ElementType, HostVector } from 'primbench/primitives';
import draw from './draw.wgsl';
import { DRAWS, type Kept } from './kept.js';
import { type Order, RANDOM, type Shuffle, UNSHUFFLED } from './order.js';
import source from './pattern.wgsl';
import ranks from './ranks.wgsl';
import shuffling from './shuffle.wgsl';

const picks = ['random', 'flag', 'run', 'pair'] as const;

/** An endless sequence of elements, each of which is a row of `table`. */
export interface Pattern<T> {
  /** Its length is a power of two. */
  readonly table: HostVector<T>;
  /**
   * A random row (the default), row 1 for kept items and row 0 for others, or a new random row at each kept item.
   * `pair` has n^2 rows, for the random rows of an item and of the one before it in a table of n.
   */
  readonly pick?: (typeof picks)[number];
  readonly salt?: number;
  readonly order?: Order;
  /** The share of the items that get a random row. The others get row 0. Default: all. */
  readonly share?: number;
  readonly kept?: Kept;
  /** Leaves out the items that are not kept. */
  readonly compacted?: boolean;
  /** Each item is the one at its shuffled index. */
  readonly shuffle?: Shuffle;
}

export function poisonOf<T>(type: ElementType<T>): Pattern<T> {
  const table = new HostVector(type, 1);
  table.bytes.fill(0xa5);
  return { table };
}

/** An element as a message gives it. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return `[ ${value.map(shown).join(', ')} ]`;
  if (typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  const fields = Object.entries(value ?? {}).map(([name, field]) => `${name}: ${shown(field)}`);
  return `{ ${fields.join(', ')} }`;
}

export const NONE_WRONG = 0xffffffff;

interface Pass {
  readonly checks: boolean;
  readonly start: number;
  readonly end: number;
  /** The pattern's index at the vector's first element. */
  readonly origin?: number;
}

/** Returns a buffer with each chunk's first wrong byte. */
function apply<T>(state: State, vector: DeviceVector<T>, pattern: Pattern<T>, pass: Pass): GPUBuffer {
  const { table, pick = 'random', salt = 0, order = RANDOM, share = 1, kept, compacted = false } = pattern;
  const { shuffle = UNSHUFFLED } = pattern;
  const { size } = vector.type;
  const kernel = state.kernel(draw + ranks + shuffling + source);
  const firstWrong = state.buffer(new Uint32Array(vector.chunks.length).fill(NONE_WRONG));
  const rows = state.buffer(table.bytes);
  const rule = [size, table.length, picks.indexOf(pick), salt, Number(compacted), Math.ceil(share * DRAWS)];
  vector.chunks.forEach((chunk, slot) => {
    const begin = Math.max(0, pass.start - chunk.first) * size;
    const end = Math.min(chunk.length, pass.end - chunk.first) * size;
    if (begin >= end) return;
    const first = (pass.origin ?? 0) + chunk.first;
    const job = state.buffer(
      Uint32Array.of(...order, Number(pass.checks), begin, end, first, slot, ...rule, 0, 0, 0, ...shuffle, 0),
    );
    const bindings = [chunk, firstWrong, rows, kept?.masks ?? rows, kept?.starts ?? rows, job];
    state.stream.dispatch(kernel, bindings, Math.ceil((end - begin + 3) / 1024));
  });
  return firstWrong;
}

export function writePattern<T>(state: State, vector: DeviceVector<T>, pattern: Pattern<T>): DeviceVector<T> {
  apply(state, vector, pattern, { checks: false, start: 0, end: vector.length });
  return vector;
}

export function vectorOf<T>(state: State, length: number, pattern: Pattern<T>): DeviceVector<T> {
  return writePattern(state, new DeviceVector(state.device, pattern.table.type, length), pattern);
}

/** Throws unless every byte of the elements from `start` to `end` follows the pattern. */
export async function expectPattern<T>(
  state: State,
  label: string,
  vector: DeviceVector<T>,
  pattern: Pattern<T>,
  [start, end] = [0, vector.length],
): Promise<void> {
  if (start >= end) return;
  const wrongBytes = await state.read(apply(state, vector, pattern, { checks: true, start, end }), Uint32Array);
  const slot = wrongBytes.findIndex((byte) => byte !== NONE_WRONG);
  const [chunk, byte] = [vector.chunks[slot], wrongBytes[slot]];
  if (!chunk || byte === undefined) return;

  const { type } = vector;
  const index = chunk.first + Math.floor(byte / type.size);
  const sample = new DeviceVector(state.device, type, 1);
  apply(state, sample, pattern, { checks: false, start: 0, end: 1, origin: index });
  const [actual, expected] = [shown(await vector.at(index)), shown(await sample.at(0))];
  const where = actual === expected ? ` They differ in byte ${byte % type.size}.` : '';
  throw new Error(`${label}[${index}] is ${actual}, expected ${expected}.${where}`);
}

/** Adds `check`, with poison as its reset. The output has one element to spare, which shows a write past the end. */
export function testOutput<T>(state: State, label: string, output: DeviceVector<T>, check: () => Promise<void>): void {
  const poison = poisonOf(output.type);
  state.test(
    async () => {
      await check();
      await expectPattern(state, `Past the end, ${label}`, output, poison, [output.length - 1, output.length]);
    },
    { reset: () => writePattern(state, output, poison) },
  );
}
