import type { ElementType, Scalar } from '../elements/element-type.js';
import { roundUp } from '../base/round-up.js';
import { download, record, storageBuffer, upload, widestAccess } from './buffers.js';
import { checkIndex, checkLength, checkSameType, checkType, HostVector } from './host-vector.js';
import { ElementIterator } from './iterators.js';

/** The part of a vector that one binding holds. It is a `GPUBufferBinding`, padded to 16 bytes. */
export interface Chunk {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
  /** The index of its first element, and how many it has. */
  readonly first: number;
  readonly length: number;
}

export interface DeviceVectorOptions {
  /** The most bytes in one chunk. Default: what the device can bind. */
  readonly maxBindingSize?: number;
  /** Holds the elements in this storage buffer of yours, as they are. Its size must reach a multiple of 16 bytes. */
  readonly buffer?: GPUBuffer;
}

// Kernels address two neighbouring chunks with one u32 of bytes.
const MAX_CHUNK_BYTES = 2 ** 31 - 256;
// SwiftShader refuses a buffer of exactly its stated limit.
const BUFFER_HEADROOM = 2 ** 20;

function chunkLengthFor(device: GPUDevice, type: ElementType, options: DeviceVectorOptions): number {
  const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
  const most = Math.min(
    maxStorageBufferBindingSize,
    maxBufferSize - BUFFER_HEADROOM,
    MAX_CHUNK_BYTES,
    options.maxBindingSize ?? Infinity,
  );
  const fitting = Math.floor(most / type.size);
  // 256 elements keep the chunks of all types in step, and any binding offset aligned.
  const step = fitting >= 256 || options.buffer ? 256 : 16 / widestAccess(type.size);
  if (fitting >= step) return fitting - (fitting % step);
  throw new RangeError(`A binding of ${most} bytes is too small for ${type.name}: it needs ${step * type.size}.`);
}

/** An array in device memory, in as many chunks as the device's bindings make necessary. */
export class DeviceVector<T> {
  readonly length: number;
  /** The number of elements in each chunk but the last. */
  readonly chunkLength: number;
  readonly chunks: readonly Chunk[];
  #isDestroyed = false;

  /** Makes `contents` zeroed elements, or the given values, or a bitwise copy of a host or device vector. */
  constructor(
    readonly device: GPUDevice,
    readonly type: ElementType<T>,
    contents: number | Iterable<NoInfer<T> | Scalar> | DeviceVector<NoInfer<T>>,
    options: DeviceVectorOptions = {},
  ) {
    if (!device?.limits) throw new TypeError('A device vector is made as new DeviceVector(device, type, contents).');
    checkType(type);
    const isVector = contents instanceof DeviceVector || contents instanceof HostVector;
    const source = typeof contents === 'number' || isVector ? contents : new HostVector(type, contents);
    this.length = typeof source === 'number' ? checkLength(source) : source.length;
    const { buffer } = options;
    const bytes = roundUp(this.length * type.size, 16);
    if (typeof source !== 'number') checkSameType(type, source.type);
    if (buffer && typeof source !== 'number') throw new TypeError('With a buffer, give a length and not contents.');
    if (buffer && buffer.size < bytes) {
      throw new RangeError(
        `${this.length} elements of ${type.name} need ${bytes} bytes; the buffer has ${buffer.size}.`,
      );
    }

    const inherited = source instanceof DeviceVector ? { maxBindingSize: source.chunkLength * type.size } : {};
    this.chunkLength = chunkLengthFor(device, type, { ...inherited, ...options });
    this.chunks = Array.from({ length: Math.ceil(this.length / this.chunkLength) }, (_, index) => {
      const first = index * this.chunkLength;
      const length = Math.min(this.chunkLength, this.length - first);
      const size = roundUp(length * type.size, 16);
      if (buffer) return { buffer, offset: first * type.size, size, first, length };
      return { buffer: storageBuffer(device, size, `${type.name} vector`), offset: 0, size, first, length };
    });
    if (typeof source !== 'number') this.#copy(source);
  }

  #copy(source: HostVector<unknown> | DeviceVector<unknown>): void {
    const { size } = this.type;
    for (const { buffer, first, length } of this.chunks) {
      if (source instanceof HostVector) {
        upload(this.device, buffer, source.bytes.subarray(first * size, (first + length) * size));
        continue;
      }
      record(this.device, undefined, (encoder) => {
        for (const part of source.#parts(first, first + length)) {
          encoder.copyBufferToBuffer(part.buffer, part.offset, buffer, part.at, roundUp(part.bytes, 4));
        }
      });
    }
  }

  /** Where the elements from `start` to `end` lie. `at` counts bytes from `start`. */
  #parts(start: number, end: number): { buffer: GPUBuffer; offset: number; at: number; bytes: number }[] {
    const { size } = this.type;
    return this.chunks.flatMap(({ buffer, offset, first, length }) => {
      const from = Math.max(start, first);
      const bytes = (Math.min(end, first + length) - from) * size;
      return bytes > 0 ? [{ buffer, offset: offset + (from - first) * size, at: (from - start) * size, bytes }] : [];
    });
  }

  /** Copies the elements from `start` to `end` to the host, after all work submitted so far. */
  async read(start = 0, end = this.length): Promise<HostVector<T>> {
    if (this.#isDestroyed) throw new Error('This vector was destroyed, so it cannot be read.');
    if (!Number.isInteger(start) || start < 0 || start > end || end > this.length) {
      throw new RangeError(`Cannot read the elements from ${start} to ${end} of a vector of ${this.length}.`);
    }
    const host = new HostVector(this.type, end - start);
    await Promise.all(
      this.#parts(start, end).map(({ buffer, offset, at, bytes }) =>
        download(this.device, buffer, offset, host.bytes.subarray(at, at + bytes)),
      ),
    );
    return host;
  }

  async at(index: number): Promise<T> {
    return (await this.read(checkIndex(index, this.length), index + 1)).at(0);
  }

  async toArray(): Promise<T[]> {
    return (await this.read()).toArray();
  }

  begin(): ElementIterator<T> {
    return new ElementIterator({ kind: 'device', type: this.type, vector: this, index: 0, inputs: [] });
  }

  end(): ElementIterator<T> {
    return this.begin().plus(this.length);
  }

  /** Destroys the vector's buffers, a given one too. */
  destroy(): void {
    this.#isDestroyed = true;
    for (const { buffer } of this.chunks) buffer.destroy();
  }
}
