import type { Workgroups } from '../../api/stream.js';
import { kernelOf } from '../device/kernels.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { type Items, plainItems, type Scalar } from '../../wgsl/layout.js';
import type { Bytes } from './pieces.js';
import texelsSource from './texels.wgsl';

/** One mip level of a texture, with all its layers. */
export interface Level {
  readonly texture: GPUTexture;
  readonly level: number;
}

export const scalarOf = ({ format }: GPUTexture): Scalar =>
  /uint/.test(format) ? 'u32' : /sint/.test(format) ? 'i32' : 'f32';

const channelsOf = ({ format }: GPUTexture): number =>
  /^(r\d|depth)/.test(format) ? 1 : /^rg(8|16|32)/.test(format) ? 2 : 4;

export function extentOf({ texture, level }: Level): [width: number, height: number, layers: number] {
  const halved = (length: number): number => Math.max(1, length >> level);
  const { width, height, depthOrArrayLayers: depth, dimension } = texture;
  return [halved(width), halved(height), dimension === '3d' ? halved(depth) : depth];
}

/** A texel is a word for each channel, as a shader loads it. */
export function texelItems(of: Level): Items {
  const [[width, height, layers], channels] = [extentOf(of), channelsOf(of.texture)];
  return plainItems(0, 4 * channels * width * height * layers, scalarOf(of.texture), channels);
}

/** WGSL that binds a level as `name`, and loads from it with `load_NAME(at: vec3u)`. */
export function textureBinding({ texture, level }: Level, name: string, binding: number): [string, GPUTextureView] {
  const dimension = texture.dimension === '2d' ? '2d-array' : texture.dimension;
  const place = { '1d': 'at.x', '2d-array': 'at.xy, at.z', '3d': 'at' }[dimension];
  const scalar = scalarOf(texture);
  const aspect = texture.format.startsWith('depth') ? 'depth-only' : 'all';
  const code = `
    @group(0) @binding(${binding}) var ${name}: texture_${dimension.replace('-', '_')}<${scalar}>;
    fn load_${name}(at: vec3u) -> vec4<${scalar}> { return textureLoad(${name}, ${place}, 0); }`;
  return [code, texture.createView({ dimension, aspect, baseMipLevel: level, mipLevelCount: 1 })];
}

/** Runs one of the runner's own kernels, which binds a result and its parameters first, and reads that result. */
export async function compute(
  watch: DeviceWatch,
  job: {
    code: string;
    parameters: ArrayBufferView;
    views: readonly GPUTextureView[];
    workgroups: Workgroups;
  },
  into: Uint8Array,
): Promise<void> {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const result = watch.createOwnBuffer({ size: into.length, usage: STORAGE | COPY_SRC });
  const parameters = watch.createOwnBuffer({ size: job.parameters.byteLength, usage: UNIFORM | COPY_DST });
  try {
    watch.device.queue.writeBuffer(parameters, 0, job.parameters as GPUAllowSharedBufferSource);
    watch.stream.dispatch(kernelOf(watch.device, job.code), [result, parameters, ...job.views], job.workgroups);
    await watch.readInto(result, 0, into);
  } finally {
    for (const buffer of [result, parameters]) buffer.destroy();
  }
}

/** A shader reads them, because not every format can be copied. */
export function texelBytes(watch: DeviceWatch, of: Level): Bytes {
  const [[width, height], channels] = [extentOf(of), channelsOf(of.texture)];
  return (offset, into) => {
    const [declaration, view] = textureBinding(of, 'source', 2);
    const parameters = Uint32Array.of(offset / 4 / channels, channels, width, height);
    const workgroups = Math.ceil(into.length / 4 / channels / 128);
    return compute(watch, { code: declaration + texelsSource, parameters, views: [view], workgroups }, into);
  };
}
