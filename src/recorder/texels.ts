import { roundUp } from '../../primitives/src/support/round-up.js';
import { MiB } from '../base/units.js';
import type { TexturePiece } from '../protocol/capture.js';

/** Older runtimes lack the constant. Such a texture holds nothing between passes. */
export const TRANSIENT_ATTACHMENT = 0x20;

/** The most that is read, sent or saved at once. */
export const PIECE_BYTES = 8 * MiB;

export type Box = Omit<TexturePiece, 'data' | 'bytesPerRow'>;

/** The texels that are stored together, which is one unless the format is compressed. */
export interface Block {
  readonly width: number;
  readonly height: number;
  readonly bytes: number;
}

export const isDepthOrStencil = (format: string): boolean => /^(depth|stencil)/.test(format);

/** Whether a shader has to load its texels, because they cannot be copied. */
export const isLoaded = ({ format, sampleCount = 1 }: { format: string; sampleCount?: number }): boolean =>
  sampleCount > 1 || isDepthOrStencil(format);

/** As a copy gives it. Of a depth or stencil format, only what `writeTexture` can write is right. */
export function copiedBlock(format: string): Block {
  const [, width, height] = /^astc-(\d+)x(\d+)/.exec(format) ?? [];
  if (width) return { width: Number(width), height: Number(height), bytes: 16 };
  if (/^(bc|etc2|eac)/.test(format))
    return { width: 4, height: 4, bytes: /^(bc[14]|etc2-rgb8|eac-r11)/.test(format) ? 8 : 16 };
  const [, channels, bits] = /^(r|rg|rgba|bgra)(8|16|32)/.exec(format) ?? [];
  const other = format.includes('stencil') ? 1 : format === 'depth16unorm' ? 2 : 4;
  return { width: 1, height: 1, bytes: channels ? (channels.length * Number(bits)) / 8 : other };
}

export const loadedBlock = (format: string): Block => ({
  width: 1,
  height: 1,
  bytes: isDepthOrStencil(format) ? 4 : 16,
});

/** A box for each mip level, aspect and sample. */
export function* boxesOf(texture: GPUTexture): Generator<Box> {
  const { format, width, height, depthOrArrayLayers: layers, dimension, mipLevelCount, sampleCount } = texture;
  const block = copiedBlock(format);
  const aspects = (['depth', 'stencil'] as const).filter((name) => format.includes(name));
  for (let mipLevel = 0; mipLevel < mipLevelCount; mipLevel++) {
    const halved = (length: number): number => Math.max(1, length >> mipLevel);
    const depth = dimension === '3d' ? halved(layers) : layers;
    const size: Box['size'] = [roundUp(halved(width), block.width), roundUp(halved(height), block.height), depth];
    for (const name of aspects.length > 0 ? aspects : [undefined]) {
      for (let sample = 0; sample < sampleCount; sample++)
        yield {
          mipLevel,
          origin: [0, 0, 0],
          size,
          ...(name && { aspect: `${name}-only` }),
          ...(sampleCount > 1 && { sample }),
        };
    }
  }
}

/** Cuts a box into pieces of whole layers, or of whole rows of one layer. */
export function* piecesOf(box: Box, block: Block, maxLayers: number): Generator<Box> {
  const [[left, top, front], [width, height, depth]] = [box.origin, box.size];
  if (width === 0) return;
  const paddedRow = roundUp((width / block.width) * block.bytes, 256);
  const fittingRows = Math.max(1, Math.floor(PIECE_BYTES / paddedRow)) * block.height;
  const layers = Math.min(maxLayers, Math.max(1, Math.floor(fittingRows / height)));
  for (let z = 0; z < depth; z += layers) {
    for (let y = 0; y < height; y += fittingRows) {
      const size: Box['size'] = [width, Math.min(fittingRows, height - y), Math.min(layers, depth - z)];
      yield { ...box, origin: [left, top + y, front + z], size };
    }
  }
}
