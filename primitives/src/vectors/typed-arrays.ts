import type { ElementType } from '../elements/element-type.js';

type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;
export type TypedArrayOf<T> = T extends bigint ? BigInt64Array | BigUint64Array : NumberArray;

/** By the name of the WGSL function that adds, which a struct cannot take by calling itself `i32`. */
const ARRAYS: Readonly<Record<string, new (buffer: ArrayBuffer) => TypedArrayOf<number | bigint>>> = {
  pb_i8_add: Int8Array,
  pb_u8_add: Uint8Array,
  pb_i16_add: Int16Array,
  pb_u16_add: Uint16Array,
  pb_i32_add: Int32Array,
  pb_u32_add: Uint32Array,
  pb_i64_add: BigInt64Array,
  pb_u64_add: BigUint64Array,
  pb_f32_add: Float32Array,
  pb_f64_add: Float64Array,
};

const isHalf = (type: ElementType): boolean => type.layout.kind === 'float' && type.size === 2;

/** A view of the bytes of `values`, if that is a typed array whose elements are laid out as those of `type`. */
export function matchingBytes(type: ElementType, values: unknown): Uint8Array<ArrayBuffer> | undefined {
  if (!ArrayBuffer.isView(values)) return undefined;
  // The tag, unlike instanceof, also knows an array from another frame, and Float16Array where there is one.
  const kind = isHalf(type) ? 'Float16Array' : ARRAYS[type.wgsl.add]?.name;
  if (Reflect.get(values, Symbol.toStringTag) !== kind || !kind) return undefined;
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  // Not every runtime uploads from shared memory.
  return bytes.buffer instanceof ArrayBuffer ? (bytes as Uint8Array<ArrayBuffer>) : bytes.slice();
}

export function checkScalar(type: ElementType): void {
  if (!ARRAYS[type.wgsl.add] && !isHalf(type)) {
    throw new TypeError(`No typed array holds ${type.name}. Use toArray(), or the bytes of a host vector.`);
  }
}

/** Takes over `bytes`, which must be a whole buffer. */
export function typedArrayOf<T>(type: ElementType<T>, { buffer }: Uint8Array<ArrayBuffer>): TypedArrayOf<T> {
  checkScalar(type);
  const Matching = ARRAYS[type.wgsl.add];
  if (Matching) return new Matching(buffer) as TypedArrayOf<T>;
  const view = new DataView(buffer);
  const halves = new Float32Array(buffer.byteLength / 2);
  return halves.map((_, index) => type.read(view, 2 * index) as number) as TypedArrayOf<T>;
}
