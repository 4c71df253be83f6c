// How kernels bind a vector that lies in a user's buffer, at any word of it and among other data.
import type { ElementType } from '../elements/element-type.js';
import { roundUp } from '../support/round-up.js';

/** No device needs a binding's offset to be a multiple of more. */
export const BINDING_STEP = 256;

export interface Bytes {
  readonly offset: number;
  readonly size: number;
}

/**
 * What the first and the last 16 bytes that a kernel would move at once hold besides the vector: nothing, bytes of others
 * that must not be stored to, or the end of the buffer, which only single words can reach.
 */
export type Edges = 'own' | 'shared' | 'cut';

export interface Placement {
  /** The byte of the buffer at which the vector starts. */
  readonly offset: number;
  readonly edges: Edges;
  /** If the buffer were full of such elements, so many would lie between a multiple of 16 bytes and the vector. */
  readonly phase: number;
  /** The most bytes of one binding, if the buffer has more. */
  readonly window: number | undefined;
}

export function placementOf(
  { size }: ElementType,
  length: number,
  buffer: GPUBuffer,
  offset: number,
  mostBound: number,
): Placement {
  const end = offset + length * size;
  const isShared = offset % 16 !== 0 || end % 16 !== 0;
  let phase = 0;
  while (phase < 16 && (offset - phase * size) % 16 !== 0) phase++;
  return {
    offset,
    edges: roundUp(end, 16) > buffer.size ? 'cut' : isShared ? 'shared' : 'own',
    phase: phase % 16,
    window: buffer.size > mostBound ? mostBound : undefined,
  };
}

/** Where a binding that holds these bytes ends. */
export function boundEnd(buffer: GPUBuffer, { offset, size }: Bytes): number {
  return Math.min(roundUp(offset + size, 16), buffer.size - (buffer.size % 4));
}

export const boundStart = ({ offset }: Bytes): number => offset - (offset % BINDING_STEP);

/**
 * The fewest bindings of at most `most` bytes that hold all the chunks, in order. They do not overlap, since WebGPU
 * forbids that for writable ones, so a chunk may go on in the next.
 */
export function windowsOver(buffer: GPUBuffer, chunks: readonly Bytes[], most: number): Bytes[] {
  const windows: { offset: number; size: number }[] = [];
  for (const chunk of chunks.toSorted((a, b) => a.offset - b.offset)) {
    const last = windows.at(-1);
    const start = boundStart(chunk);
    const end = Math.max(boundEnd(buffer, chunk), last ? last.offset + last.size : 0);
    if (last && end - last.offset <= most) {
      last.size = end - last.offset;
    } else {
      if (last) last.size = Math.min(last.size, start - last.offset);
      windows.push({ offset: start, size: end - start });
    }
  }
  return windows;
}
