import { toBase64 } from '@exodus/bytes/base64.js';
import type { Pictures } from '../../results/generated/comparison.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import coloursSource from './colours.wgsl';
import countSource from './count-pixels.wgsl';
import drawSource from './draw-pictures.wgsl';
import type { Mismatch } from './numbers.js';
import { compute, extentOf, type Level, texelBytes, texelItems, textureBinding } from './reader.js';

/** Between two and three steps of 255. */
const LEAST_VISIBLE = 0.01;
/** Another rounding of its corners moves the edge of a triangle across a few pixels. */
const MOST_EDGE_PIXELS = 0.001;
/** Three pictures of noise of this size still fit into one message from a browser. */
const MOST_PIXELS_SAVED = 1920 * 1080;

/** Integers and floats of 32 bits are data. */
export const isPicture = ({ format }: GPUTexture): boolean => !/int$|^(r|rg|rgba)32/.test(format);

const isLinear = ({ texture }: Level): number => Number(/srgb|^r.*float/.test(texture.format));

/** Two pictures of one size, which are compared on the GPU. */
export class PicturePair {
  constructor(
    private readonly watch: DeviceWatch,
    private readonly levels: readonly [Level, Level],
    private readonly tolerance: number,
  ) {}

  async compare(isDrawn: boolean): Promise<Mismatch | 'same' | 'blank'> {
    const [width, height, layers] = extentOf(this.levels[0]);
    const tally = new Uint32Array(4);
    await this.#run(countSource, [width, height, layers], new Uint8Array(tally.buffer));
    const [differing = 0, offEdges, inverted = 0, hasColour] = tally;
    const forgiven = isDrawn && this.tolerance > 0 && offEdges === 0 ? MOST_EDGE_PIXELS * width * height * layers : 0;
    if (differing <= forgiven) return hasColour ? 'same' : 'blank';
    const item = ~inverted >>> 0;
    const values = [await this.#texel(this.levels[0], item), await this.#texel(this.levels[1], item)] as const;
    return { differing, first: { item, path: '', values } };
  }

  /** The layer that has this pixel, as PNG files in base64. */
  async draw(item: number): Promise<Pictures> {
    const [fullWidth, fullHeight] = extentOf(this.levels[0]);
    const shrink = Math.ceil(Math.sqrt((fullWidth * fullHeight) / MOST_PIXELS_SAVED));
    const [width, height] = [Math.ceil(fullWidth / shrink), Math.ceil(fullHeight / shrink)];
    const bytes = 4 * width * height;
    const pixels = new Uint8Array(3 * bytes);
    await this.#run(drawSource, [width, height, 1], pixels, Math.floor(item / fullWidth / fullHeight), shrink);
    const { encode } = await import('fast-png');
    const png = (at: number): string =>
      toBase64(encode({ width, height, data: pixels.subarray(at * bytes, (at + 1) * bytes) }, { zlib: { level: 1 } }));
    return { base: png(0), new: png(1), difference: png(2) };
  }

  async #texel(of: Level, item: number): Promise<string> {
    const { stride } = texelItems(of);
    const channels = new Float32Array(stride / 4);
    await texelBytes(this.watch, of)(item * stride, new Uint8Array(channels.buffer));
    return `(${[...channels].map((value) => Number(value.toPrecision(3))).join(', ')})`;
  }

  #run(
    main: string,
    [x, y, z]: readonly [number, number, number],
    into: Uint8Array,
    layer = 0,
    shrink = 1,
  ): Promise<void> {
    const [ours, theirs] = this.levels;
    const bindings = [textureBinding(ours, 'ours', 2), textureBinding(theirs, 'theirs', 3)];
    const parameters = Uint32Array.of(...extentOf(ours), 0, isLinear(ours), isLinear(theirs), layer, shrink);
    new Float32Array(parameters.buffer)[3] = this.tolerance && Math.max(LEAST_VISIBLE, this.tolerance);
    const code = [...bindings.map(([declaration]) => declaration), coloursSource, main].join('\n');
    const views = bindings.map(([, view]) => view);
    return compute(this.watch, { code, parameters, views, workgroups: [Math.ceil(x / 8), Math.ceil(y / 8), z] }, into);
  }
}
