// The device memory behind a vector, and whether it can be used.
import type { ElementType } from '../elements/element-type.js';
import { memoized } from '../elements/memoized.js';
import { roundUp } from '../support/round-up.js';
import { Usage, widestAccess } from './buffers.js';
import { BINDING_STEP, type Placement } from './placement.js';

/** The part of a vector that one binding holds. It is a `GPUBufferBinding`, padded to 16 bytes, or to 4 in a user's buffer. */
export interface Chunk {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
  /** The index of its first element, and how many it has. */
  readonly first: number;
  readonly length: number;
}

/** What a kernel needs of a device vector, or of scratch memory that stands in for one. */
export interface Storage {
  readonly device: GPUDevice;
  readonly length: number;
  readonly chunkLength: number;
  readonly chunks: readonly Chunk[];
  /** Only of a vector in a user's buffer. */
  readonly placement?: Placement | undefined;
}

// Kernels address two neighbouring chunks with one u32 of bytes.
const MAX_CHUNK_BYTES = 2 ** 31 - 256;
// SwiftShader refuses a buffer of exactly its stated limit.
const BUFFER_HEADROOM = 2 ** 20;

export const mostBoundBy = /* @__PURE__ */ memoized(({ limits }: GPUDevice): number =>
  Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize - BUFFER_HEADROOM, MAX_CHUNK_BYTES),
);

/** In a buffer beyond one binding, a chunk's binding may start before it: a little, or by as much as a whole binding. */
function roomIn({ window, offset }: Placement): number {
  return window ? Math.min(2 ** 30, offset % BINDING_STEP === 0 ? window : window - BINDING_STEP) : Infinity;
}

export function chunkLengthFor(
  device: GPUDevice,
  type: ElementType,
  mostBytes = Infinity,
  placement?: Placement,
): number {
  const most = Math.min(mostBoundBy(device), mostBytes, placement ? roomIn(placement) : Infinity);
  const fitting = Math.floor(most / type.size);
  // 256 elements keep the chunks of all types in step, and any binding offset aligned.
  const step = fitting >= 256 || placement ? 256 : 16 / widestAccess(type.size);
  if (fitting >= step) return fitting - (fitting % step);
  throw new RangeError(`A binding of ${most} bytes is too small for ${type.name}: it needs ${step * type.size}.`);
}

/** `place` finds room for the chunk of `size` bytes that starts with the element `first`. */
export function chunksOf(
  type: ElementType,
  elements: number,
  chunkLength: number,
  place: (size: number, first: number) => readonly [buffer: GPUBuffer, offset: number],
  padding = 16,
): Chunk[] {
  const chunks: Chunk[] = [];
  for (let first = 0; first < elements; first += chunkLength) {
    const length = Math.min(chunkLength, elements - first);
    const size = roundUp(length * type.size, padding);
    const [buffer, offset] = place(size, first);
    chunks.push({ buffer, offset, size, first, length });
  }
  return chunks;
}

// A vector may lie in another's buffer, so that buffer counts as destroyed too.
const destroyed = new WeakSet<GPUBuffer | Storage>();
const memoryOf = (storage: Storage): GPUBuffer | Storage => storage.chunks[0]?.buffer ?? storage;

export function destroyChunks(storage: Storage): void {
  destroyed.add(storage);
  if (isForeign(storage)) return;
  for (const { buffer } of storage.chunks) {
    destroyed.add(buffer);
    buffer.destroy();
  }
}

/** A user's buffer may be mapped, destroyed or another device's, and only WebGPU can tell. */
export const isForeign = (storage: Storage): boolean => storage.placement !== undefined;

const USAGES = { STORAGE: Usage.storage, COPY_SRC: Usage.copySource, COPY_DST: Usage.copyTarget };

/** Algorithms need the usage STORAGE, reads and copies COPY_SRC, and writes from the host COPY_DST. */
export function checkUsable(storage: Storage, usage: keyof typeof USAGES): void {
  if (destroyed.has(storage) || destroyed.has(memoryOf(storage)))
    throw new Error('This vector was destroyed, so it cannot be used.');
  const buffer = isForeign(storage) ? storage.chunks[0]?.buffer : undefined;
  if (buffer && !(buffer.usage & USAGES[usage])) {
    throw new TypeError(`The vector's buffer lacks a usage that this needs. Create it with GPUBufferUsage.${usage}.`);
  }
}
