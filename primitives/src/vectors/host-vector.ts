import { type ElementType, isNative, isSameType, type Scalar } from '../elements/element-type.js';
import { ElementIterator } from '../iterators/iterators.js';
import { refuseExtra } from '../support/argument-checks.js';
import { type Contents, matchingBytes, type TypedArrayOf, typedArrayOf } from './typed-arrays.js';

export function checkLength(length: number): number {
  if (Number.isSafeInteger(length) && length >= 0) return length;
  throw new RangeError(`A number of elements is a whole number from 0 up, not ${length}.`);
}

export function checkIndex(index: number, length: number): number {
  if (Number.isInteger(index) && index >= 0 && index < length) return index;
  throw new RangeError(`There is no element ${index} in a vector of ${length}.`);
}

export function checkType(type: ElementType): void {
  if (typeof type?.read !== 'function')
    throw new TypeError('A vector needs an element type, such as the exported i32.');
}

export function checkSameType(type: ElementType, source: ElementType): void {
  if (!isSameType(type, source)) {
    throw new TypeError(
      `A vector of ${type.name} cannot be made from one of ${source.name}. Convert with transform().`,
    );
  }
}

function listOf<T>(type: ElementType<T>, values: Contents<T>): (T | Scalar)[] {
  if (!(Symbol.iterator in Object(values))) {
    throw new TypeError('Give the values as an array, a typed array, an ArrayBuffer or a host vector.');
  }
  const list = [...(values as Iterable<T | Scalar>)];
  // Each number would fill a whole element, which is never what a flat list means.
  if (isNative(type) && list.some((value) => typeof value !== 'object')) {
    throw new TypeError(`Give each ${type.name} as an array of its own, or all of them in one typed array.`);
  }
  return list;
}

/** The bytes of the values that a `write` puts into `vector`, from the element `at` on. */
export function bytesToWrite<T>(
  vector: Pick<HostVector<T>, 'type' | 'length'>,
  values: Contents<T>,
  at: number,
): Uint8Array<ArrayBuffer> {
  const { type, length } = vector;
  if (typeof values !== 'object') throw new TypeError('write takes a list of values. Put a single one into an array.');
  if (values instanceof HostVector) checkSameType(type, values.type);
  const bytes = bytesOf(type, values);
  const count = bytes.length / type.size;
  if (Number.isInteger(at) && at >= 0 && at + count <= length) return bytes;
  throw new RangeError(`Cannot write ${count} elements at ${at} of a vector of ${length}.`);
}

export function bytesOf<T>(type: ElementType<T>, values: Contents<T>): Uint8Array<ArrayBuffer> {
  return values instanceof HostVector
    ? values.bytes
    : (matchingBytes(type, values) ?? new HostVector(type, values).bytes);
}

/** An array in host memory, laid out as it would be on the device. */
export class HostVector<T> {
  readonly length: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly #view: DataView;

  /** Makes `contents` zeroed elements, or the given values, or a bitwise copy of a vector. */
  constructor(
    readonly type: ElementType<T>,
    contents: number | Contents<NoInfer<T>>,
    ...extra: []
  ) {
    refuseExtra('new HostVector(type, contents)', extra);
    checkType(type);
    const bytes = matchingBytes(type, contents);
    const given = bytes ? bytes.length / type.size : contents;
    const source = typeof given === 'number' || given instanceof HostVector ? given : listOf(type, given);
    this.length = typeof source === 'number' ? checkLength(source) : source.length;
    this.bytes = new Uint8Array(this.length * type.size);
    this.#view = new DataView(this.bytes.buffer);
    if (bytes) {
      this.bytes.set(bytes);
    } else if (source instanceof HostVector) {
      checkSameType(type, source.type);
      this.bytes.set(source.bytes);
    } else if (typeof source !== 'number') {
      source.forEach((value, index) => this.set(index, value));
    }
  }

  at(index: number, ...extra: []): T {
    refuseExtra('at(index)', extra);
    return this.type.read(this.#view, checkIndex(index, this.length) * this.type.size);
  }

  set(index: number, value: T | Scalar, ...extra: []): void {
    refuseExtra('set(index, value)', extra);
    this.type.write(this.#view, checkIndex(index, this.length) * this.type.size, this.type.from(value));
  }

  /** Replaces the elements from `at` on. */
  write(values: Contents<T>, at = 0, ...extra: []): void {
    refuseExtra('write(values, at)', extra);
    this.bytes.set(bytesToWrite(this, values, at), at * this.type.size);
  }

  begin(...extra: []): ElementIterator<T> {
    refuseExtra('begin()', extra);
    return new ElementIterator({ kind: 'host', type: this.type, vector: this, index: 0, inputs: [] });
  }

  end(...extra: []): ElementIterator<T> {
    refuseExtra('end()', extra);
    return this.begin().plus(this.length);
  }

  toArray(...extra: []): T[] {
    refuseExtra('toArray()', extra);
    return Array.from({ length: this.length }, (_, index) => this.type.read(this.#view, index * this.type.size));
  }

  /** A copy of scalars, or of vectors or matrices with their padding. `half` gives a `Float32Array`. */
  toTypedArray(...extra: []): TypedArrayOf<T> {
    refuseExtra('toTypedArray()', extra);
    return typedArrayOf(this.type, this.bytes.slice());
  }

  *[Symbol.iterator](): Iterator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}
