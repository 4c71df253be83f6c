import { roundUp } from '../../../primitives/src/support/round-up.js';
import { MiB } from '../../base/units.js';
import type { BufferPiece, DataRange, TexturePiece } from '../../protocol/capture.js';
import type { Recording } from '../../protocol/recording.js';
import { ROW_ALIGNMENT } from '../device/textures.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import type { Storage } from '../outputs/uses.js';
import type { Upload } from './actions.js';
import { drawTexels } from './draw-texels.js';
import type { Call, Objects } from './objects.js';

export type Piece = BufferPiece | TexturePiece;

/** The queue holds on to a copy of what it is given until the device has caught up. */
const MOST_PENDING_BYTES = 32 * MiB;
const MOST_KEPT_BYTES = 96 * MiB;
const STAGING_BYTES = 64 * MiB;

/** How far apart an upload's rows are, and how far in a buffer from which they can be copied. */
function rowsOf(upload: Upload): { start: number; pitch: number; padded: number; stagedBytes: number } {
  const { offset: start = 0, bytesPerRow } = upload.kind === 'writeTexture' ? upload.layout : {};
  const length = Math.max(0, upload.data[2] - start);
  const pitch = bytesPerRow || length || 1;
  const padded = roundUp(pitch, ROW_ALIGNMENT);
  return { start, pitch, padded, stagedBytes: Math.ceil(length / pitch) * padded };
}

/** Brings a recording's data to the device, and holds only a few of its files at a time. */
export class Uploader {
  /** The one unused for longest comes first. */
  readonly #files = new Map<number, Uint8Array>();
  #pendingBytes = 0;

  constructor(
    private readonly watch: DeviceWatch,
    private readonly recording: Recording,
  ) {}

  async fill(pieces: (readonly [Storage, Piece])[]): Promise<void> {
    for (const [target, piece] of pieces.sort(([, a], [, b]) => a.data[0] - b.data[0]))
      this.put(target, piece, await this.#bytesOf(piece.data));
  }

  put(target: Storage, piece: Piece, bytes: Uint8Array): void {
    const [{ queue }, data] = [this.watch.device, bytes as GPUAllowSharedBufferSource];
    if ('offset' in piece) return void queue.writeBuffer(target as GPUBuffer, piece.offset, data);
    const [texture, { mipLevel, origin, size, bytesPerRow, aspect }] = [target as GPUTexture, piece];
    if (aspect || texture.sampleCount > 1) return drawTexels(this.watch, texture, piece, bytes);
    const rowsPerImage = bytes.length / bytesPerRow / size[2];
    queue.writeTexture({ texture, mipLevel, origin }, data, { bytesPerRow, rowsPerImage }, size);
  }

  async write(upload: Upload, objects: Objects): Promise<void> {
    const [{ queue }, data] = [this.watch.device, (await this.#bytesOf(upload.data)) as GPUAllowSharedBufferSource];
    if (upload.kind === 'writeBuffer') queue.writeBuffer(objects.resolved(upload.buffer) as never, upload.offset, data);
    else queue.writeTexture(objects.resolved(upload.destination) as never, data, upload.layout, upload.size);
  }

  /** Turns uploads into copies on the device, so that a whole call fits into one submit and never waits for the host. */
  async stage(uploads: readonly Upload[], objects: Objects): Promise<Map<Upload, Call>> {
    const { device } = this.watch;
    const copies = new Map<Upload, Call>();
    let left = uploads.reduce((sum, upload) => sum + rowsOf(upload).stagedBytes, 0);
    let [buffer, offset]: [GPUBuffer | undefined, number] = [undefined, 0];
    for (const upload of uploads) {
      const { start, pitch, padded, stagedBytes } = rowsOf(upload);
      if (!buffer || offset + stagedBytes > buffer.size) {
        const size = Math.max(stagedBytes, Math.min(left, STAGING_BYTES));
        const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
        [buffer, offset] = [device.createBuffer({ label: 'uploads', size, usage }), 0];
      }
      const [bytes, rows] = [(await this.#bytesOf(upload.data)).subarray(start), new Uint8Array(stagedBytes)];
      for (let row = 0; row * pitch < bytes.length; row++)
        rows.set(bytes.subarray(row * pitch, (row + 1) * pitch), row * padded);
      device.queue.writeBuffer(buffer, offset, rows);
      if (upload.kind === 'writeBuffer') {
        const args = [buffer, offset, objects.resolved(upload.buffer), upload.offset, bytes.length];
        copies.set(upload, ['copyBufferToBuffer', args]);
      } else {
        const source = { ...upload.layout, buffer, offset, bytesPerRow: padded };
        copies.set(upload, ['copyBufferToTexture', [source, objects.resolved(upload.destination), upload.size]]);
      }
      [offset, left] = [offset + stagedBytes, left - stagedBytes];
    }
    return copies;
  }

  forget(): void {
    this.#files.clear();
  }

  async #bytesOf([file, offset, length]: DataRange): Promise<Uint8Array> {
    if (this.#pendingBytes > MOST_PENDING_BYTES) {
      await this.watch.drain();
      this.#pendingBytes = 0;
    }
    this.#pendingBytes += length;
    const known = this.#files.get(file);
    const bytes = known ?? (await this.recording.read(file));
    this.#files.delete(file);
    this.#files.set(file, bytes);
    let keptBytes = 0;
    for (const [each, kept] of known ? [] : [...this.#files].reverse())
      if ((keptBytes += kept.length) > MOST_KEPT_BYTES) this.#files.delete(each);
    return bytes.subarray(offset, offset + length);
  }
}
