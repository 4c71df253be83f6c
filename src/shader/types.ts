import type { ArrayInfo, StructInfo, TypeInfo } from 'wgsl_reflect';
import type { Span } from '../protocol/recording.js';
import { type Items, layoutOf } from '../wgsl/layout.js';
import type { Binding } from './declarations.js';

/** A variable or a member of it, at any depth. */
export interface Part {
  /** `particles.velocity`, without the indices. */
  readonly path: string;
  readonly type: TypeInfo;
  readonly offset: number;
  /** Whether it is a member of an array's items. */
  readonly isInArray: boolean;
}

const itemOf = (type: TypeInfo): TypeInfo => (type.isArray ? itemOf((type as ArrayInfo).format) : type);

export const isUnsized = (type: TypeInfo): boolean => type.isArray && !(type as ArrayInfo).count;
export const isAtomic = (type: TypeInfo): boolean => itemOf(type).name === 'atomic';
export const isLeaf = (type: TypeInfo): boolean => !itemOf(type).isStruct;
export const isWithin = (path: string, name: string): boolean => path === name || path.startsWith(`${name}.`);

function partsIn(part: Part): Part[] {
  const members = (itemOf(part.type) as Partial<StructInfo>).members ?? [];
  const isInArray = part.isInArray || part.type.isArray;
  return [
    part,
    ...members.flatMap(({ name, type, offset }) =>
      partsIn({ path: `${part.path}.${name}`, type, offset: part.offset + offset, isInArray }),
    ),
  ];
}

export const partsOf = ({ name, type }: Binding): Part[] => partsIn({ path: name, type, offset: 0, isInArray: false });

/** The array that gives a buffer its length: the runtime-sized one, or else the longest. That one's count is 0. */
export function arrayOf(binding: Binding): (Span & { readonly path: string }) | undefined {
  const arrays = partsOf(binding)
    .filter(({ type, isInArray }) => type.isArray && !isInArray)
    .map(({ path, type, offset }) => ({
      path,
      offset,
      stride: (type as ArrayInfo).stride,
      count: (type as ArrayInfo).count || 0,
    }));
  return arrays.find(({ count }) => count === 0) ?? arrays.sort((a, b) => b.count - a.count)[0];
}

/** The numbers of a part of fixed size. */
export const itemsOf = ({ type, offset }: Part): Items[] => layoutOf(type, offset, offset + type.size);

export const numbersPerItem = ({ fields }: Items): number => fields.reduce((sum, { lanes }) => sum + lanes, 0);

export const numbersIn = (layout: readonly Items[]): number =>
  layout.reduce((sum, items) => sum + items.count * numbersPerItem(items), 0);
