import type { TemplateInfo } from 'wgsl_reflect';
import type { Scalar } from '../wgsl/layout.js';
import type { Binding } from './declarations.js';

export interface Texels {
  readonly format: GPUTextureFormat;
  readonly scalar: Scalar;
  readonly channels: number;
  /** The stored integer that stands for 1, in a normalised format. */
  readonly one?: number;
}

export const isStorageTexture = ({ type }: Binding): boolean => type.name.startsWith('texture_storage');

export function viewOf({ type }: Binding): GPUTextureViewDimension {
  return (/(?:[123]d|cube)(?:_array)?$/.exec(type.name)?.[0].replace('_', '-') ?? '2d') as GPUTextureViewDimension;
}

function formatOf(binding: Binding, isWide: boolean): string {
  const { name, type } = binding;
  if (/multisampled|external/.test(type.name))
    throw new Error(`${name} is a ${type.name}, which only drawing or a video can fill. Make it a texture_2d.`);
  const format = (type as TemplateInfo).format?.name ?? '';
  if (isStorageTexture(binding)) return format;
  if (type.name.includes('depth')) return 'depth16unorm';
  return { u32: 'rgba32uint', i32: 'rgba32sint' }[format] ?? (isWide ? 'rgba32float' : 'rgba8unorm');
}

/** A sampled texture does not declare its format. `isWide` asks for one that holds any float. */
export function texelsOf(binding: Binding, isWide: boolean): Texels {
  const format = formatOf(binding, isWide) as GPUTextureFormat;
  const [, names, bits, kind = ''] = /^(r|rg|rgba|bgra|depth)(8|16|32)([a-z]+)$/.exec(format) ?? [];
  // The packed formats have a word for each texel.
  if (!names) return { format, scalar: 'u32', channels: 1 };
  const letter = kind === 'float' ? 'f' : kind.startsWith('s') ? 'i' : 'u';
  const one = kind.endsWith('norm') ? 2 ** (Number(bits) - Number(letter === 'i')) - 1 : undefined;
  return { format, scalar: `${letter}${bits}` as Scalar, channels: names === 'depth' ? 1 : names.length, one };
}

/** What a storage texture needs beyond WebGPU's core. */
export function featureOf(format: GPUTextureFormat, access: string): string | undefined {
  if (access === 'read_write' && !format.startsWith('r32')) return 'texture-formats-tier2';
  if (format === 'bgra8unorm') return 'bgra8unorm-storage';
  return /^(rgba8|rgba16(float|[us]int)|r(g|gba)?32)/.test(format) ? undefined : 'texture-formats-tier1';
}
