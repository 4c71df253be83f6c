/** What stands in for a value of any type. A struct takes it in every field. */
export type Scalar = number | bigint | boolean;

export interface Field {
  /** The columns of a matrix have their numbers as names. */
  readonly name: string;
  readonly type: ElementType;
  /** Bytes from the start of the element. */
  readonly offset: number;
}

export type Layout =
  | { readonly kind: 'integer'; readonly signed: boolean }
  | { readonly kind: 'float' }
  | { readonly kind: 'struct' | 'tuple' | 'vector' | 'matrix'; readonly fields: readonly Field[] };

/** A function that a user wrote in WGSL. @internal */
export interface UserFunction {
  /** An expression, or statements. */
  readonly wgsl: string;
  readonly helpers?: string;
  /** The values that the text sees. */
  readonly inputs: Readonly<Record<string, ElementType>>;
  /** The items that it reads as `NAME(index)`. */
  readonly reads?: ReadonlyMap<string, ElementType>;
  /** Absent for a boolean. */
  readonly result?: ElementType;
}

/** The names by which WGSL code refers to a type and its operations. */
export interface ElementWgsl {
  /** The WGSL type that carries a value: `i32` for an i8, `vec2u` for an f64. */
  readonly type: string;
  /** Functions of two values. */
  readonly equal: string;
  readonly less: string;
  readonly add: string;
  /** Only of the types that WGSL lacks. */
  readonly subtract?: string;
  readonly multiply?: string;
  /** The function from an assigned value to the stored one, if they differ. */
  readonly assign?: string;
  /** The module-scope code behind these names. Types share pieces, so join them with `declareTypes`. */
  readonly declarations: readonly string[];
  /** An expression that converts `value`, a WGSL expression of the type `from`, as `ElementType.convert` does. */
  convert(from: ElementType, value: string): string;
  /** For a type whose `add` is long: `pack_sum` and `running_totals`, which take a thread's items together. @internal */
  readonly packs?: { readonly sum: string; readonly running: string };
  /** For a type that WGSL lacks: makes a text without comments right for it, or throws. @internal */
  readonly follow?: (given: UserFunction) => string;
}

/** A type of array element: its bytes in a buffer, and the same operations on the host and in WGSL. */
export interface ElementType<T = unknown> {
  readonly name: string;
  /** The bytes from one element of an array to the next. */
  readonly size: number;
  readonly alignment: number;
  readonly layout: Layout;
  readonly wgsl: ElementWgsl;
  /** Takes a value that the type can hold, rounding a float to the nearest, and throws on any other. */
  from(value: T | Scalar): T;
  /** Converts as a C cast does: integers wrap around, fractions are cut off, NaN and infinities give the integer 0. */
  convert(value: unknown): T;
  read(view: DataView, byteOffset: number): T;
  write(view: DataView, byteOffset: number, value: T): void;
  equal(a: T, b: T): boolean;
  less(a: T, b: T): boolean;
  add(a: T, b: T): T;
  /** What an algorithm stores when it assigns `value`. */
  assign(value: T): T;
  /** Of a scalar of less than a word: writes bytes that lie within one word. @internal */
  readonly writeInWord?: (device: GPUDevice, buffer: GPUBuffer, at: number, bytes: Uint8Array) => void;
  /** Of a vector of three: throws if this is no memory of such vectors with their padding. @internal */
  readonly checkMemory?: (memory: ArrayBufferView) => void;
}

export type ValueOf<Type> = Type extends ElementType<infer T> ? T : never;

/** The module-scope WGSL that these types need, each piece once. */
export function declareTypes(...types: readonly ElementType[]): string {
  return [...new Set(types.flatMap((type) => type.wgsl.declarations))].join('\n');
}

export function fieldsOf(type: ElementType): readonly Field[] | undefined {
  return 'fields' in type.layout ? type.layout.fields : undefined;
}

/** Whether it is one of WGSL's own vectors or matrices. */
export const isNative = ({ layout }: ElementType): boolean => layout.kind === 'vector' || layout.kind === 'matrix';

/** The WGSL that follows a value to reach its field. */
export const accessOf = ({ name }: Field): string => (/^\d/.test(name) ? `[${name}]` : `.${name}`);

/** Two definitions of one struct are the same type. They share their WGSL functions, and no other types do. */
export function isSameType(a: ElementType, b: ElementType): boolean {
  return a.wgsl.add === b.wgsl.add;
}

/** The same type for values that are only passing through, which a custom assignment must leave alone. */
export function withoutAssignment<T>(type: ElementType<T>): ElementType<T> {
  return type.wgsl.assign ? { ...type, wgsl: { ...type.wgsl, assign: undefined }, assign: (value) => value } : type;
}
