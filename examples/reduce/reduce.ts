import type { State, Stream } from 'primbench';
import reduceSource from './reduce.wgsl';
import totalF32 from './total-f32.wgsl';
import totalU32 from './total-u32.wgsl';

const THREADS = 256;
const TILE_VECTORS = 32 * THREADS;
const TILE_ITEMS = 4 * TILE_VECTORS;

/** The items that one binding holds. The buffer's size is rounded up to 16 bytes. */
export interface Part {
  readonly buffer: GPUBuffer;
  readonly items: number;
}

export interface Reduction {
  /** After a call, its first word is the sum. That of u32 wraps around. */
  readonly result: GPUBuffer;
  record(stream: Stream): void;
}

/** Prepares the sum of all the parts. Each item is read once, by one dispatch a part. */
export function createReduction(state: State, type: 'u32' | 'f32', parts: readonly Part[]): Reduction {
  const sizes = `const THREADS = ${THREADS}u; const TILE_VECTORS = ${TILE_VECTORS}u;`;
  const kernel = state.kernel([sizes, type === 'u32' ? totalU32 : totalF32, reduceSource].join('\n'));

  const tilesOf = ({ items }: Part): number => Math.ceil(items / TILE_ITEMS);
  const tilesBefore = (end: number): number => parts.slice(0, end).reduce((sum, part) => sum + tilesOf(part), 0);
  const allTiles = tilesBefore(parts.length);
  const result = state.buffer(4 * allTiles);
  const dispatches = parts.map((part, index) => ({
    bindings: [state.buffer(Uint32Array.of(part.items, tilesBefore(index), allTiles)), part.buffer, result],
    tiles: tilesOf(part),
  }));

  return {
    result,
    record(stream) {
      stream.encoder.clearBuffer(result);
      for (const { bindings, tiles } of dispatches) stream.dispatch(kernel, bindings, tiles);
    },
  };
}
