import type { ElementType } from '../elements/element-type.js';
import { ElementIterator } from '../iterators/iterators.js';
import { deviceLeaf } from '../iterators/sequence.js';
import { refuseExtra, requireKind, requireOptions } from '../support/argument-checks.js';
import { ON_VECTOR, type WatchedDevice } from '../support/memory-watch.js';
import { roundUp } from '../support/round-up.js';
import { allocate, allocationVerdicts } from './allocation.js';
import { download, STORAGE_USAGE, submit } from './buffers.js';
import { checkUsable, type Chunk, chunkLengthFor, chunksOf, destroyChunks, mostBoundBy } from './chunks.js';
import { lastWriteOf, noteWrite, throwFailures } from './failures.js';
import { bytesOf, bytesToWrite, checkIndex, checkLength, checkSameType, checkType, HostVector } from './host-vector.js';
import { type Placement, placementOf } from './placement.js';
import { checkScalar, type Contents, type TypedArrayOf, typedArrayOf } from './typed-arrays.js';
import { upload } from './upload.js';

export interface DeviceVectorOptions {
  /** The most bytes in one chunk. Default: what the device can bind. */
  readonly maxBindingSize?: number;
  /** Holds the elements in this storage buffer of yours, as they are. */
  readonly buffer?: GPUBuffer;
  /** The byte of `buffer` at which the elements start, a multiple of 4. Default: 0. */
  readonly offset?: number;
}

function checkOptions(options: DeviceVectorOptions): void {
  requireOptions(options, ['buffer', 'offset', 'maxBindingSize'], 'the options of a device vector');
  const { buffer, offset, maxBindingSize } = options;
  requireKind('buffer', buffer, typeof buffer?.mapAsync === 'function', 'a whole GPUBuffer');
  requireKind('maxBindingSize', maxBindingSize, typeof maxBindingSize === 'number', 'a number of bytes');
  const isWord = Number.isSafeInteger(offset) && Number(offset) >= 0 && Number(offset) % 4 === 0;
  requireKind('offset', offset, isWord, 'a number of bytes that is a multiple of 4');
  if (offset !== undefined && !buffer) throw new TypeError("An 'offset' is a place in a 'buffer'. Give that too.");
}

function checkBuffer(buffer: GPUBuffer, offset: number, type: ElementType, contents: unknown): void {
  if (typeof contents !== 'number') throw new TypeError('With a buffer, give a length and not contents.');
  const bytes = roundUp(contents * type.size, 4);
  if (buffer.size < offset + bytes) {
    const needed = offset > 0 ? `${bytes} bytes after the offset of ${offset}` : `${bytes} bytes`;
    throw new RangeError(`${contents} elements of ${type.name} need ${needed}; the buffer has ${buffer.size}.`);
  }
}

/** An array in device memory, in as many chunks as the device's bindings make necessary. */
export class DeviceVector<T> {
  readonly length: number;
  /** The number of elements in each chunk but the last. */
  readonly chunkLength: number;
  readonly chunks: readonly Chunk[];
  /** @internal */
  readonly placement: Placement | undefined;

  /** Makes `contents` zeroed elements, or the given values, or a bitwise copy of a host or device vector. */
  constructor(
    readonly device: GPUDevice,
    readonly type: ElementType<T>,
    contents: number | Contents<NoInfer<T>> | DeviceVector<NoInfer<T>>,
    options: DeviceVectorOptions = {},
    ...extra: []
  ) {
    if (!device?.limits) throw new TypeError('A device vector is made as new DeviceVector(device, type, contents).');
    checkType(type);
    checkOptions(options);
    refuseExtra('new DeviceVector(device, type, contents, options)', extra);
    const { buffer, offset = 0, maxBindingSize } = options;
    if (buffer) checkBuffer(buffer, offset, type, contents);
    if (contents instanceof DeviceVector || contents instanceof HostVector) checkSameType(type, contents.type);
    if (contents instanceof DeviceVector) contents.#checkCopyableTo(device);
    const source =
      typeof contents === 'number' || contents instanceof DeviceVector ? contents : bytesOf(type, contents);
    if (typeof source === 'number') this.length = checkLength(source);
    else this.length = source instanceof DeviceVector ? source.length : source.length / type.size;

    const inherited = source instanceof DeviceVector ? source.chunkLength * type.size : undefined;
    this.placement = buffer && placementOf(type, this.length, buffer, offset, mostBoundBy(device));
    this.chunkLength = chunkLengthFor(device, type, maxBindingSize ?? inherited, this.placement);
    this.chunks = chunksOf(
      type,
      this.length,
      this.chunkLength,
      (size, first) =>
        buffer
          ? [buffer, offset + first * type.size]
          : [allocate(device, { label: `${type.name} vector`, size, usage: STORAGE_USAGE }), 0],
      buffer ? 4 : 16,
    );
    (device as WatchedDevice)[ON_VECTOR]?.(this);
    if (source instanceof DeviceVector) this.#copy(source);
    else if (typeof source !== 'number') this.#upload(source, 0);
  }

  #checkCopyableTo(device: GPUDevice): void {
    if (device !== this.device) throw new TypeError('The vector to copy is on another device. Copy its read().');
    checkUsable(this, 'COPY_SRC');
  }

  #copy(source: DeviceVector<unknown>): void {
    for (const { buffer, first, length } of this.chunks) {
      submit(this.device, (encoder) => {
        for (const part of source.#parts(first, first + length)) {
          encoder.copyBufferToBuffer(part.buffer, part.offset, buffer, part.at, roundUp(part.bytes, 4));
        }
      });
    }
    noteWrite(this, allocationVerdicts(source.chunks, [...lastWriteOf(source)]));
  }

  #upload(source: Uint8Array<ArrayBuffer>, start: number): void {
    const end = start + source.length / this.type.size;
    for (const { buffer, offset, at, bytes } of this.#parts(start, end)) {
      upload(
        this.device,
        this.type,
        buffer,
        offset,
        source.subarray(at, at + bytes),
        end === this.length && !this.placement,
      );
    }
  }

  /** Replaces the elements from `at` on, as `queue.writeBuffer` does: before any work that is yet to be submitted. */
  write(values: Contents<T>, at = 0, ...extra: []): void {
    refuseExtra('write(values, at)', extra);
    checkUsable(this, 'COPY_DST');
    if (this.type.size % 4 !== 0) checkUsable(this, 'STORAGE');
    const bytes = bytesToWrite(this, values, at);
    this.#upload(bytes, at);
    if (bytes.length === this.length * this.type.size) noteWrite(this, []);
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
  async read(start = 0, end = this.length, ...extra: []): Promise<HostVector<T>> {
    refuseExtra('read(start, end)', extra);
    checkUsable(this, 'COPY_SRC');
    if (!Number.isInteger(start) || !Number.isInteger(end) || start < 0 || start > end || end > this.length) {
      throw new RangeError(`Cannot read the elements from ${start} to ${end} of a vector of ${this.length}.`);
    }
    const host = new HostVector(this.type, end - start);
    const downloads = this.#parts(start, end).map(({ buffer, offset, at, bytes }) =>
      download(this.device, buffer, offset, host.bytes.subarray(at, at + bytes)),
    );
    // A kernel's failure is the cause of any other, so it comes first.
    const outcomes = await Promise.allSettled([throwFailures(this, allocationVerdicts(this.chunks)), ...downloads]);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    return host;
  }

  async at(index: number, ...extra: []): Promise<T> {
    refuseExtra('at(index)', extra);
    return (await this.read(checkIndex(index, this.length), index + 1)).at(0);
  }

  async toArray(...extra: []): Promise<T[]> {
    refuseExtra('toArray()', extra);
    return (await this.read()).toArray();
  }

  /** Reads scalars, or vectors or matrices with their padding, at the speed of a copy. `half` gives a `Float32Array`. */
  async toTypedArray(...extra: []): Promise<TypedArrayOf<T>> {
    refuseExtra('toTypedArray()', extra);
    checkScalar(this.type);
    return typedArrayOf(this.type, (await this.read()).bytes);
  }

  begin(...extra: []): ElementIterator<T> {
    refuseExtra('begin()', extra);
    return new ElementIterator(deviceLeaf(this.type, this));
  }

  end(...extra: []): ElementIterator<T> {
    refuseExtra('end()', extra);
    return this.begin().plus(this.length);
  }

  /** Frees the vector's memory. A `buffer` of yours is left as it is. */
  destroy(): void {
    destroyChunks(this);
  }
}
