import { accessOf, type ElementType } from '../../../primitives/src/elements/element-type.js';
import type { SeenVector } from '../../../primitives/src/support/memory-watch.js';
import { clipped, type Field, type Items, type Scalar, without } from '../../wgsl/layout.js';

/** The library binds each vector as words, under such a name, so its shaders do not tell floats from integers. */
export const isLibraryBinding = (variable: string): boolean => variable.startsWith('pb_chunk');

function fieldsOf({ layout, size }: ElementType, path: string, offset: number): Field[] {
  if ('fields' in layout)
    return layout.fields.flatMap((each) => fieldsOf(each.type, path + accessOf(each), offset + each.offset));
  if (layout.kind === 'float') return [{ path, offset, scalar: `f${8 * size}` as Scalar, lanes: 1 }];
  if (size > 4) return [{ path, offset, scalar: 'u32', lanes: size / 4 }];
  return [{ path, offset, scalar: `${layout.signed ? 'i' : 'u'}${8 * size}` as Scalar, lanes: 1 }];
}

/** The elements in these bytes of a buffer. Where vectors overlap, the one that was made last counts. */
export function elementsIn(vectors: readonly SeenVector[], buffer: GPUBuffer, start: number, end: number): Items[] {
  let all: Items[] = [];
  for (const { type, chunks } of vectors) {
    for (const { offset, length: count } of chunks.filter((chunk) => chunk.buffer === buffer)) {
      const items = { path: '', offset, stride: type.size, count, fields: fieldsOf(type, '', 0) };
      all = [...without(all, offset, offset + count * type.size), items];
    }
  }
  return all.flatMap((items) => clipped(items, start, end));
}
