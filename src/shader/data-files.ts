import { fromBase64 } from '@exodus/bytes/base64.js';
import { getFloat16 } from '@petamoriken/float16';
import { convertIndexedToRgb, decode } from 'fast-png';
import { messageOf } from '../base/errors.js';

/** Numbers in row-major order. A picture's shape is its height, its width and 4, and its numbers are 0 to 255. */
export interface Numbers {
  readonly kind: 'npy' | 'png';
  readonly name: string;
  readonly shape: readonly number[];
  readonly count: number;
  at(index: number): number;
}

export type DataFile = Numbers | { readonly kind: 'raw'; readonly name: string; readonly bytes: Uint8Array };

type Reader = (view: DataView, at: number, isLittle: boolean) => number;

const READERS: Readonly<Record<string, Reader>> = {
  b1: (view, at) => view.getUint8(at),
  u1: (view, at) => view.getUint8(at),
  i1: (view, at) => view.getInt8(at),
  u2: (view, at, isLittle) => view.getUint16(at, isLittle),
  i2: (view, at, isLittle) => view.getInt16(at, isLittle),
  u4: (view, at, isLittle) => view.getUint32(at, isLittle),
  i4: (view, at, isLittle) => view.getInt32(at, isLittle),
  u8: (view, at, isLittle) => Number(view.getBigUint64(at, isLittle)),
  i8: (view, at, isLittle) => Number(view.getBigInt64(at, isLittle)),
  f2: getFloat16,
  f4: (view, at, isLittle) => view.getFloat32(at, isLittle),
  f8: (view, at, isLittle) => view.getFloat64(at, isLittle),
};

function decodeNpy(name: string, bytes: Uint8Array): Numbers {
  const text = (from: number, to: number): string => new TextDecoder().decode(bytes.subarray(from, to));
  if (bytes.length < 12 || text(1, 6) !== 'NUMPY')
    throw new Error(`${name} is no .npy file. Write it with numpy.save.`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const header = text(10, start);
  const [, order, type = ''] = /['"]descr['"]\s*:\s*['"]([<>|=])(\w\d)['"]/.exec(header) ?? [];
  const [read, sides] = [READERS[type], /['"]shape['"]\s*:\s*\(([^)]*)\)/.exec(header)?.[1]];
  if (!read || sides === undefined)
    throw new Error(`${name} holds no plain integers or floats. Save it as array.astype("float32").`);
  const shape = (sides.match(/\d+/g) ?? []).map(Number);
  const [count, size] = [shape.reduce((a, b) => a * b, 1), Number(type[1])];
  if (start + count * size > bytes.length)
    throw new Error(`${name} is cut short: its shape (${shape.join(', ')}) needs more bytes. Save it again.`);
  const isByColumns = /['"]fortran_order['"]\s*:\s*True/.test(header);
  const placeOf = (index: number): number => {
    let place = 0;
    for (let axis = shape.length - 1, rest = index; axis >= 0; axis--) {
      const side = shape[axis] as number;
      [place, rest] = [place * side + (rest % side), Math.floor(rest / side)];
    }
    return place;
  };
  const at = (index: number): number =>
    read(view, start + size * (isByColumns ? placeOf(index) : index), order !== '>');
  return { kind: 'npy', name, shape, count, at };
}

function decodePng(name: string, bytes: Uint8Array): Numbers {
  const png = decode(bytes);
  const { width, height, palette, depth } = png;
  const data = palette ? convertIndexedToRgb(png) : png.data;
  const channels = palette ? (palette[0]?.length ?? 3) : png.channels;
  const bits = palette ? 8 : depth;
  // Grey of fewer than 8 bits is packed, and each row starts on a byte.
  const packed = (pixel: number): number => {
    const bit = (pixel % width) * bits;
    const byte = data[Math.floor(pixel / width) * Math.ceil((width * bits) / 8) + (bit >> 3)] as number;
    return (byte >> (8 - bits - (bit % 8))) & (2 ** bits - 1);
  };
  const at = (index: number): number => {
    const [pixel, lane] = [Math.floor(index / 4), index % 4];
    if (lane === 3 && channels % 2 === 1) return 255;
    const channel = lane === 3 ? channels - 1 : channels < 3 ? 0 : lane;
    const value = bits < 8 ? packed(pixel) : (data[pixel * channels + channel] as number);
    return (value * 255) / (2 ** bits - 1);
  };
  return { kind: 'png', name, shape: [height, width, 4], count: 4 * width * height, at };
}

export function decodeFile(name: string, base64: string): DataFile {
  const bytes = fromBase64(base64);
  if (/\.npy$/i.test(name)) return decodeNpy(name, bytes);
  if (/\.(npz|jpe?g|webp|gif|bmp|tiff?|exr|csv|tsv|txt|json|pt|safetensors)$/i.test(name))
    throw new Error(`${name} would be taken for raw bytes. Save it as .npy or .png, or name it .bin if that is meant.`);
  if (!/\.png$/i.test(name)) return { kind: 'raw', name, bytes };
  try {
    return decodePng(name, bytes);
  } catch (error) {
    throw new Error(`${name} cannot be read (${messageOf(error)}). Save it as a PNG again.`);
  }
}
