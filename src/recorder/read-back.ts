// Copies of a resource's contents on the GPU, in pieces. Each is made when its generator is asked for it.
import { roundUp } from '../../primitives/src/support/round-up.js';
import { loadTexels } from './load-texels.js';
import type { Resource } from './objects.js';
import { unrecorded } from './patch.js';
import {
  type Box,
  boxesOf,
  copiedBlock,
  isLoaded,
  loadedBlock,
  PIECE_BYTES,
  piecesOf,
  TRANSIENT_ATTACHMENT,
} from './texels.js';

export interface Staged<Place = object> {
  /** Where its bytes belong in the resource. */
  readonly place: Place;
  read(): Promise<Uint8Array<ArrayBuffer>>;
  discard(): void;
}

type TexturePlace = Box & { readonly bytesPerRow: number };

interface Rows {
  readonly count: number;
  readonly bytes: number;
  /** From one to the next, in the copy. */
  readonly stride: number;
}

function stage<Place>(device: GPUDevice, place: Place, rows: Rows, fill: (target: GPUBuffer) => void): Staged<Place> {
  const { buffer, errors } = unrecorded(() => {
    const scopes = ['validation', 'out-of-memory'] as const;
    for (const scope of scopes) device.pushErrorScope(scope);
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ size: rows.count * rows.stride, usage });
    fill(buffer);
    return { buffer, errors: Promise.all(scopes.map(() => device.popErrorScope().catch(() => null))) };
  });
  const discard = (): void => unrecorded(() => buffer.destroy());
  async function read(): Promise<Uint8Array<ArrayBuffer>> {
    const error = (await errors).find(Boolean);
    if (error) throw new Error(error.message);
    await unrecorded(() => buffer.mapAsync(GPUMapMode.READ));
    const padded = new Uint8Array(unrecorded(() => buffer.getMappedRange()));
    const packed = new Uint8Array(rows.count * rows.bytes);
    for (let row = 0; row < rows.count; row++)
      packed.set(padded.subarray(row * rows.stride, row * rows.stride + rows.bytes), row * rows.bytes);
    discard();
    return packed;
  }
  return { place, read, discard };
}

export function submit(device: GPUDevice, encode: (encoder: GPUCommandEncoder) => void): void {
  const encoder = device.createCommandEncoder();
  encode(encoder);
  device.queue.submit([encoder.finish()]);
}

function* copyBuffer(device: GPUDevice, buffer: GPUBuffer): Generator<Staged> {
  // Nothing can write the last bytes of a size that is no multiple of 4.
  const size = buffer.size - (buffer.size % 4);
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    const bytes = Math.min(PIECE_BYTES, size - offset);
    yield stage(device, { offset }, { count: 1, bytes, stride: bytes }, (target) =>
      submit(device, (encoder) => encoder.copyBufferToBuffer(buffer, offset, target, 0, bytes)),
    );
  }
}

/** A box of texels, as `writeTexture` takes them. */
export function* copyBox(device: GPUDevice, texture: GPUTexture, box: Box): Generator<Staged<TexturePlace>> {
  const block = copiedBlock(texture.format);
  for (const piece of piecesOf(box, block, Infinity)) {
    const { size, mipLevel, origin, aspect = 'all' } = piece;
    const [bytes, rowsPerImage] = [(size[0] / block.width) * block.bytes, size[1] / block.height];
    const rows = { count: rowsPerImage * size[2], bytes, stride: roundUp(bytes, 256) };
    yield stage(device, { ...piece, bytesPerRow: bytes }, rows, (buffer) =>
      submit(device, (encoder) =>
        encoder.copyTextureToBuffer(
          { texture, mipLevel, origin, aspect },
          { buffer, bytesPerRow: rows.stride, rowsPerImage },
          size,
        ),
      ),
    );
  }
}

function* loadBox(device: GPUDevice, texture: GPUTexture, box: Box): Generator<Staged<TexturePlace>> {
  const block = loadedBlock(texture.format);
  for (const piece of piecesOf(box, block, 1)) {
    const bytes = piece.size[0] * block.bytes;
    yield stage(device, { ...piece, bytesPerRow: bytes }, { count: piece.size[1], bytes, stride: bytes }, (target) =>
      loadTexels(device, texture, piece, target),
    );
  }
}

/** A buffer that is mapped for reading feeds no command, and a transient texture holds nothing. */
export const isReadable = ({ asBuffer, object }: Resource): boolean =>
  !(object.usage & (asBuffer ? GPUBufferUsage.MAP_READ : TRANSIENT_ATTACHMENT));

export function* copyContents({ device, asBuffer, asTexture }: Resource): Generator<Staged> {
  if (asBuffer) yield* copyBuffer(device, asBuffer);
  if (!asTexture) return;
  for (const box of boxesOf(asTexture)) yield* (isLoaded(asTexture) ? loadBox : copyBox)(device, asTexture, box);
}
