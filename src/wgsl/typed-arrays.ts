import { Float16Array } from '@petamoriken/float16';
import type { Scalar } from './layout.js';

type Numbers = Record<number, number> & { readonly length: number };

export const TYPED_ARRAYS: Readonly<
  Record<Scalar, new (buffer: ArrayBuffer, offset?: number, length?: number) => Numbers>
> = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  f16: Float16Array,
  f32: Float32Array,
  f64: Float64Array,
};
