import { getFloat16 } from '@petamoriken/float16';
import { encode } from 'fast-png';
import type { CapturedTexture, DataRange } from '../../protocol/capture.js';

/** A canvas as the frames left it, over black, as a PNG. A canvas has four channels of 8 bits or of half floats. */
export async function pictureOf(
  { descriptor, result = [] }: CapturedTexture,
  bytesOf: (range: DataRange) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const [width, height] = descriptor.size;
  const order = descriptor.format.startsWith('bgra') ? [2, 1, 0] : [0, 1, 2];
  const isFloat = descriptor.format === 'rgba16float';
  const data = new Uint8ClampedArray(3 * width * height);
  for (const { origin, size, data: range } of result) {
    const bytes = await bytesOf(range);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let to = 3 * width * origin[1];
    for (let texel = 0; texel < width * size[1]; texel++) {
      for (const channel of order) {
        const at = 4 * texel + channel;
        data[to++] = isFloat ? 255 * getFloat16(view, 2 * at, true) : view.getUint8(at);
      }
    }
  }
  return encode({ width, height, data, channels: 3 });
}
