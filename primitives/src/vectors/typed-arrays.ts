import { type ElementType, type Scalar } from '../elements/element-type.js';
import { memoized } from '../elements/memoized.js';
import { scalarParts } from '../elements/words.js';

type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;
export type TypedArrayOf<T> = T extends bigint ? BigInt64Array | BigUint64Array : NumberArray;

/** Values one by one, or their memory. */
export type Contents<T> = Iterable<T | Scalar> | ArrayBufferLike | DataView;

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

const hasParts = memoized((type: ElementType): boolean => scalarParts(type).length > 1);

const scalarsOf = (type: ElementType): ElementType[] =>
  hasParts(type) ? scalarParts(type).map((part) => part.type) : [type];

/** The kinds of typed array that hold the memory of such elements: those of their scalars. */
const kindsOf = memoized((type: ElementType): string[] => {
  return [
    ...new Set(
      scalarsOf(type).flatMap((scalar) => (isHalf(scalar) ? 'Float16Array' : (ARRAYS[scalar.wgsl.add]?.name ?? []))),
    ),
  ];
});

/**
 * A view of the bytes of `values`, if that is memory that is laid out as elements of `type` are: an `ArrayBuffer`, a
 * `DataView`, or a typed array of the type's own scalars.
 */
export function matchingBytes(type: ElementType, values: unknown): Uint8Array<ArrayBuffer> | undefined {
  if (typeof values !== 'object' || values === null) return undefined;
  // The tag, unlike instanceof, also knows an array from another frame, and Float16Array where there is one.
  const kind = String(Reflect.get(values, Symbol.toStringTag));
  const view = kind.endsWith('ArrayBuffer') ? new DataView(values as ArrayBuffer) : values;
  if (!ArrayBuffer.isView(view)) return undefined;
  if (Symbol.iterator in view && !kindsOf(type).includes(kind)) {
    if (!hasParts(type)) return undefined;
    throw new TypeError(
      `The memory of ${type.name} is a ${kindsOf(type).join(', a ')} or an ArrayBuffer, not a ${kind}.`,
    );
  }
  type.checkMemory?.(view);
  if (view.byteLength % type.size !== 0) {
    throw new RangeError(`${view.byteLength} bytes are no whole number of ${type.name}, which has ${type.size}.`);
  }
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  // Not every runtime uploads from shared memory.
  return bytes.buffer instanceof ArrayBuffer ? (bytes as Uint8Array<ArrayBuffer>) : bytes.slice();
}

/** The type of the items in a typed array of such elements. */
export function checkScalar(type: ElementType): ElementType {
  const scalars = new Set(scalarsOf(type));
  const [scalar = type] = scalars;
  if (scalars.size === 1 && (ARRAYS[scalar.wgsl.add] || isHalf(scalar))) return scalar;
  throw new TypeError(`No typed array holds ${type.name}. Use toArray(), or the bytes of a host vector.`);
}

/** Takes over `bytes`, which must be a whole buffer. */
export function typedArrayOf<T>(type: ElementType<T>, { buffer }: Uint8Array<ArrayBuffer>): TypedArrayOf<T> {
  const Matching = ARRAYS[checkScalar(type).wgsl.add];
  if (Matching) return new Matching(buffer) as TypedArrayOf<T>;
  const view = new DataView(buffer);
  const halves = new Float32Array(buffer.byteLength / 2);
  return halves.map((_, index) => type.read(view, 2 * index) as number) as TypedArrayOf<T>;
}
