import { roundUp } from '../../../primitives/src/support/round-up.js';
import type { Stream, TypedArrayConstructor } from '../../api/stream.js';

interface Reader {
  readonly stream: Stream;
  readonly createOwnBuffer: GPUDevice['createBuffer'];
  read<T>(buffer: GPUBuffer, type: TypedArrayConstructor<T>): Promise<T>;
}

export const ROW_ALIGNMENT = 256;
const OTHER_FORMATS = /^(rgb10a2|rg11b10|rgb9e5|depth32float$)/;

/** Of the formats that can be copied texel by texel. */
export function bytesPerTexel(format: GPUTextureFormat): number | undefined {
  const [, channels, bits] = /^(r|rg|rgba|bgra)(8|16|32)/.exec(format) ?? [];
  if (channels) return (channels.length * Number(bits)) / 8;
  return OTHER_FORMATS.test(format) ? 4 : undefined;
}

/** The texels of its first mip level, layer by layer and row by row, with nothing between them. */
export async function readTexture(watch: Reader, texture: GPUTexture): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height, depthOrArrayLayers, format, usage } = texture;
  const rowBytes = width * (bytesPerTexel(format) ?? 0);
  if (rowBytes === 0)
    throw new Error(`state.read() cannot read the format ${format}. Have a kernel copy the texels into a buffer.`);
  if (!(usage & GPUTextureUsage.COPY_SRC))
    throw new Error('state.read() needs a texture with the usage GPUTextureUsage.COPY_SRC.');
  const [bytesPerRow, rows] = [roundUp(rowBytes, ROW_ALIGNMENT), height * depthOrArrayLayers];
  const buffer = watch.createOwnBuffer({
    size: bytesPerRow * rows,
    usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  watch.stream.encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: height }, [
    width,
    height,
    depthOrArrayLayers,
  ]);
  const padded = await watch.read(buffer, Uint8Array).finally(() => buffer.destroy());
  const packed = new Uint8Array(rowBytes * rows);
  for (let row = 0; row < rows; row++)
    packed.set(padded.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes);
  return packed;
}

/** Close enough for a memory limit: exact for plain colour formats, and 4 bytes a texel for the others. */
export function textureBytes({ size, format, sampleCount = 1, mipLevelCount = 1 }: GPUTextureDescriptor): number {
  const extent = Symbol.iterator in size ? [...size] : [size.width, size.height ?? 1, size.depthOrArrayLayers ?? 1];
  const texels = extent.reduce((product, length) => product * length, sampleCount);
  return Math.ceil(texels * (bytesPerTexel(format) ?? 4) * (mipLevelCount > 1 ? 4 / 3 : 1));
}
