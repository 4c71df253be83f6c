import type { ArrayInfo, StructInfo, TemplateInfo, TypeInfo } from 'wgsl_reflect';

/** The library's elements have more of them than WGSL has. */
export type Scalar = `${'u' | 'i'}${8 | 16 | 32}` | `f${16 | 32 | 64}`;

/** A scalar, a vector, or a column of a matrix. */
export interface Field {
  /** From the item, as WGSL spells it: `.velocity`. */
  readonly path: string;
  readonly offset: number;
  readonly scalar: Scalar;
  readonly lanes: number;
}

/** Items of one type at equal steps. Padding is in no field. */
export interface Items {
  /** From the variable: a member of its struct, or nothing. */
  readonly path: string;
  readonly offset: number;
  readonly stride: number;
  readonly count: number;
  readonly fields: readonly Field[];
}

const BY_SUFFIX: Readonly<Record<string, Scalar>> = { u: 'u32', i: 'i32', f: 'f32', h: 'f16' };

export const sizeOf = (scalar: Scalar): number => Number(scalar.slice(1)) / 8;
export const isFloat = (scalar: Scalar): boolean => scalar.startsWith('f');

function fieldsOf(type: TypeInfo, path: string, offset: number): Field[] {
  if (type.isStruct)
    return (type as StructInfo).members.flatMap((each) =>
      fieldsOf(each.type, `${path}.${each.name}`, offset + each.offset),
    );
  if (type.isArray) {
    const { count, stride, format } = type as ArrayInfo;
    return Array.from({ length: count }, (_, at) => fieldsOf(format, `${path}[${at}]`, offset + at * stride)).flat();
  }
  const [, columns, lanes = 1, suffix = ''] = /^(?:vec|mat(\d)x)(\d)(\w?)$/.exec(type.name) ?? [];
  const { name } = (type as TemplateInfo).format ?? type;
  const scalar = BY_SUFFIX[suffix] ?? Object.values(BY_SUFFIX).find((each) => each === name) ?? 'u32';
  if (!columns) return [{ path, offset, scalar, lanes: Number(lanes) }];
  return Array.from({ length: Number(columns) }, (_, column) => ({
    path: `${path}[${column}]`,
    offset: offset + (column * type.size) / Number(columns),
    scalar,
    lanes: Number(lanes),
  }));
}

/** What a variable of this type holds in the bytes from `offset` to `end`. An array of arrays counts as one. */
export function layoutOf(type: TypeInfo, offset: number, end: number, path = ''): Items[] {
  if (type.isStruct)
    return (type as StructInfo).members.flatMap((each) =>
      layoutOf(each.type, offset + each.offset, end, `${path}.${each.name}`),
    );
  let [item, stride] = [type, type.size];
  while (item.isArray) ({ format: item, stride } = item as ArrayInfo);
  const count = Math.floor(Math.min(type.size || Infinity, end - offset) / stride);
  return [{ path, offset, stride, count, fields: fieldsOf(item, '', 0) }];
}

/** For bytes that no shader gives a type, and for texels. */
export function plainItems(offset: number, bytes: number, scalar: Scalar = 'u32', lanes = 1): Items {
  const stride = lanes * sizeOf(scalar);
  return {
    path: '',
    offset,
    stride,
    count: Math.floor(bytes / stride),
    fields: [{ path: '', offset: 0, scalar, lanes }],
  };
}

/** Those of the items that lie wholly within these bytes. */
export function clipped(items: Items, start: number, end: number): Items[] {
  const { offset, stride } = items;
  const first = Math.max(0, Math.ceil((start - offset) / stride));
  const count = Math.min(items.count, Math.floor((end - offset) / stride)) - first;
  return count > 0 ? [{ ...items, offset: offset + first * stride, count }] : [];
}

/** Those that lie wholly outside of these bytes. */
export const without = (all: readonly Items[], start: number, end: number): Items[] =>
  all.flatMap((items) => [...clipped(items, 0, start), ...clipped(items, end, Infinity)]);
