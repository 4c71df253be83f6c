import type { ElementType } from './element-type.js';

const byAddition = new Map<string, ElementType>();

/** Lets `typeNamedBy` find a type. */
export function named<T>(type: ElementType<T>): ElementType<T> {
  byAddition.set(type.wgsl.add, type);
  return type;
}

/** The type that a WGSL name belongs to, such as `pb_half_less` or `pb_Struct2`. */
export function typeNamedBy(name: string): ElementType | undefined {
  return byAddition.get(`${name.split('_', 2).join('_')}_add`);
}

/** The types whose WGSL names a text has. */
export function typesNamedIn(wgsl: string): ElementType[] {
  return (wgsl.match(/\bpb_\w+/g) ?? []).flatMap((name) => typeNamedBy(name) ?? []);
}
