// WGSL's own vectors and matrices. Kernels carry them as they are, and the host as flat arrays of numbers.
import { compositeWgsl } from './composite-wgsl.js';
import type { ElementType, Field } from './element-type.js';
import { f32 } from './floats.js';
import { i32, u32 } from './integers.js';
import { named } from './named.js';

export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
export type Vec4 = [x: number, y: number, z: number, w: number];

/** The numbers of an array, a typed array, a list of columns, or a struct's value. */
function numbersIn(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [value];
  return (Symbol.iterator in value ? [...(value as Iterable<unknown>)] : Object.values(value)).flatMap(numbersIn);
}

const PACKED_ADVICE =
  'WGSL pads a vector of three to 16 bytes. For three numbers each, use a tuple, such as tuple(f32, f32, f32).';

/** Vectors of three without their padding would pass for fewer vectors with it, but for the numbers in its place. */
function refuseUnpadded(name: string, memory: ArrayBufferView): void {
  if (memory.byteLength % 16 !== 0) {
    throw new RangeError(`${memory.byteLength} bytes are no whole number of ${name}, which has 16. ${PACKED_ADVICE}`);
  }
  if (!(Symbol.iterator in memory)) return;
  const numbers = memory as unknown as Float32Array;
  for (let at = 3; at < numbers.length; at += 4) {
    if (numbers[at] === 0) continue;
    throw new RangeError(
      `The number at ${at} would be the padding of a ${name}, but is not 0. ${PACKED_ADVICE} ` +
        "To copy the memory as it is, give the array's buffer.",
    );
  }
}

/** `places` has the word at which each number lies. */
function native<T extends number[]>(
  kind: 'vector' | 'matrix',
  name: string,
  scalar: ElementType<number>,
  fields: readonly Field[],
  places: readonly number[],
): ElementType<T> {
  const alignment = places.length === 2 ? 8 : 16;
  const size = kind === 'vector' ? alignment : 16 * fields.length;
  const numbers = (value: unknown): number[] => {
    if (typeof value !== 'object' || value === null) return places.map(() => value as number);
    const given = numbersIn(value) as number[];
    if (given.length === places.length) return given;
    // Libraries for WebGPU keep a mat3x3f with the padding of its columns.
    if (kind === 'matrix' && 4 * given.length === size) return places.map((place) => given[place] as number);
    throw new TypeError(`A value of ${name} is an array of ${places.length} numbers, not of ${given.length}.`);
  };
  const unlike = (a: T, b: T): number => a.findIndex((number, index) => number !== b[index]);
  return named({
    name,
    size,
    alignment,
    layout: { kind, fields },
    wgsl: compositeWgsl(name, size, fields, { native: true }),
    from: (value) => numbers(value).map((number) => scalar.from(number)) as T,
    convert: (value) => numbers(value).map((number) => scalar.convert(number)) as T,
    read: (view, at) => places.map((place) => scalar.read(view, at + 4 * place)) as T,
    write(view, at, value) {
      new Uint8Array(view.buffer, view.byteOffset + at, size).fill(0);
      places.forEach((place, index) => scalar.write(view, at + 4 * place, value[index] as number));
    },
    equal: (a, b) => unlike(a, b) < 0,
    less(a, b) {
      const index = unlike(a, b);
      return index >= 0 && scalar.less(a[index] as number, b[index] as number);
    },
    add: (a, b) => a.map((number, index) => scalar.add(number, b[index] as number)) as T,
    assign: (value) => value,
    ...(places.length === 3 && { checkMemory: (memory: ArrayBufferView) => refuseUnpadded(name, memory) }),
  });
}

const upTo = (length: number): number[] => [...Array(length).keys()];

function vector<T extends number[]>(scalar: ElementType<number>, length: T['length']): ElementType<T> {
  const fields = upTo(length).map((index) => ({ name: 'xyzw'.charAt(index), type: scalar, offset: 4 * index }));
  return native('vector', `vec${length}${scalar.name.charAt(0)}`, scalar, fields, upTo(length));
}

function matrix(column: ElementType, length: number): ElementType<number[]> {
  const fields = upTo(length).map((index) => ({ name: String(index), type: column, offset: 16 * index }));
  const places = upTo(length).flatMap((index) => upTo(length).map((row) => 4 * index + row));
  return native('matrix', `mat${length}x${length}f`, f32, fields, places);
}

// The marks let a bundler leave out those that a page does not use.
export const vec2f = /* @__PURE__ */ vector<Vec2>(f32, 2);
/** It takes 16 bytes in an array, and 12 in a struct, where a scalar may follow it. */
export const vec3f = /* @__PURE__ */ vector<Vec3>(f32, 3);
export const vec4f = /* @__PURE__ */ vector<Vec4>(f32, 4);
export const vec2u = /* @__PURE__ */ vector<Vec2>(u32, 2);
export const vec3u = /* @__PURE__ */ vector<Vec3>(u32, 3);
export const vec4u = /* @__PURE__ */ vector<Vec4>(u32, 4);
export const vec2i = /* @__PURE__ */ vector<Vec2>(i32, 2);
export const vec3i = /* @__PURE__ */ vector<Vec3>(i32, 3);
export const vec4i = /* @__PURE__ */ vector<Vec4>(i32, 4);
/** On the host it is 9 numbers, column by column. */
export const mat3x3f = /* @__PURE__ */ matrix(vec3f, 3);
/** On the host it is 16 numbers, column by column. */
export const mat4x4f = /* @__PURE__ */ matrix(vec4f, 4);
