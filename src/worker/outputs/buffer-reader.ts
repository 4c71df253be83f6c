import { readBack, type ReadBackPath } from '../../../primitives/src/support/read-back.js';
import { kernelOf } from '../device/kernels.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import type { Items } from '../../wgsl/layout.js';
import { type Bits, compareBits } from './numbers.js';
import { type Bytes, PIECE_BYTES } from './pieces.js';
import sameWords from './same-words.wgsl';

const MOST_WORKGROUPS = 1024;

/** Reads large buffers. It keeps those that it needs for that, since a driver takes longer to make one than to fill it. */
export class BufferReader {
  readonly #spares: GPUBuffer[] = [];
  readonly #path: ReadBackPath = {
    createBuffer: (descriptor) => this.#take(descriptor),
    submit: (record) => (record(this.watch.stream.encoder), this.watch.stream.submit()),
    dispose: (staging) => (staging.unmap(), void this.#spares.push(staging)),
  };

  constructor(private readonly watch: DeviceWatch) {}

  /** Beyond its end, a buffer reads as zeros. */
  bytesOf(buffer: GPUBuffer): Bytes {
    return async (offset, into) => {
      const length = Math.max(0, Math.min(into.length, buffer.size - (buffer.size % 4) - offset));
      into.fill(0, length);
      if (length > 0) await readBack(this.#path, buffer, offset, into.subarray(0, length));
    };
  }

  /** Most outputs have the same bits, which the GPU finds without sending them to the host. */
  async compareBits(items: Items, a: GPUBuffer, b: GPUBuffer): Promise<Bits> {
    const [{ device, stream }, { offset }, bytes] = [this.watch, items, items.count * items.stride];
    if (offset % 4 || bytes % 4 || offset + bytes > Math.min(a.size, b.size))
      return compareBits(items, this.bytesOf(a), this.bytesOf(b));
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const found = this.#take({ size: 8, usage });
    // The buffers themselves may lack the usage or the alignment for a binding.
    const copies = [a, b].map((source) => ({
      source,
      buffer: this.#take({ size: Math.min(bytes, PIECE_BYTES), usage }),
    }));
    try {
      stream.encoder.clearBuffer(found);
      for (let done = 0; done < bytes; done += PIECE_BYTES) {
        const size = Math.min(PIECE_BYTES, bytes - done);
        for (const { source, buffer } of copies)
          stream.encoder.copyBufferToBuffer(source, offset + done, buffer, 0, size);
        const workgroups = Math.min(MOST_WORKGROUPS, Math.ceil(size / 4 / 128));
        stream.dispatch(
          kernelOf(device, sameWords),
          [found, ...copies.map(({ buffer }) => ({ buffer, size }))],
          workgroups,
        );
      }
      const [difference, content] = await this.watch.read(found, Uint32Array, 2);
      return difference ? 'other' : content ? 'same' : 'blank';
    } finally {
      this.#spares.push(found, ...copies.map(({ buffer }) => buffer));
    }
  }

  destroy(): void {
    for (const spare of this.#spares.splice(0)) spare.destroy();
  }

  /** Sizes are powers of two, so that few are ever needed. */
  #take({ size, usage }: GPUBufferDescriptor): GPUBuffer {
    const room = 2 ** Math.ceil(Math.log2(Math.max(size, 8)));
    const at = this.#spares.findIndex((spare) => spare.usage === usage && spare.size === room);
    return at < 0 ? this.watch.createOwnBuffer({ size: room, usage }) : (this.#spares.splice(at, 1)[0] as GPUBuffer);
  }
}
