import { refuseExtra, requireKind, requireOptions } from '../support/argument-checks.js';
import { roundUp } from '../support/round-up.js';
import { compositeWgsl } from './composite-wgsl.js';
import type { ElementType, Field, ValueOf } from './element-type.js';
import { named } from './named.js';
import { checkedFunction } from './user-wgsl/index.js';

type Members = Readonly<Record<string, ElementType>>;
export type ValuesOf<Types> = { -readonly [Key in keyof Types]: ValueOf<Types[Key]> };

export interface StructOptions<T> {
  /** How the type prints. Default: `custom<i32,f64>`. */
  readonly name?: string;
  /** A custom assignment: from the assigned value `x` to the stored one, as a WGSL function body and on the host. */
  readonly assign?: { readonly wgsl: string; host(x: T): T };
}

function layOut(members: Members): { fields: Field[]; alignment: number; size: number } {
  let end = 0;
  const fields = Object.entries(members).map(([name, type]) => {
    if (!/^[A-Za-z]\w*$/.test(name)) throw new TypeError(`The field name "${name}" is no WGSL identifier.`);
    if (!type?.layout) throw new TypeError(`The field "${name}" needs an element type, such as the exported i32.`);
    const offset = roundUp(end, type.alignment);
    // What follows a vector of three may lie in its fourth word.
    end = offset + (type.layout.kind === 'vector' ? 4 * type.layout.fields.length : type.size);
    return { name, type, offset };
  });
  if (fields.length === 0) throw new TypeError('A struct or a tuple needs at least one field.');
  const alignment = Math.max(...fields.map((field) => field.type.alignment));
  return { fields, alignment, size: roundUp(end, alignment) };
}

function composite<T>(
  kind: 'struct' | 'tuple',
  members: Members,
  { name, assign, paddedSize }: StructOptions<T> & { name: string; paddedSize?: number },
): ElementType<T> {
  const { fields, alignment, size: leastSize } = layOut(members);
  const size = paddedSize ?? leastSize;
  if (size < leastSize || size % alignment !== 0) {
    throw new RangeError(`${name} needs a size of at least ${leastSize} bytes that is a multiple of ${alignment}.`);
  }
  const keyOf = (field: Field, index: number): string | number => (kind === 'tuple' ? index : field.name);
  const build = (make: (field: Field, index: number) => unknown): T => {
    const values = fields.map(make);
    return (kind === 'tuple' ? values : Object.fromEntries(fields.map(({ name }, i) => [name, values[i]]))) as T;
  };
  const pick = (value: unknown, field: Field, index: number): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    const picked: unknown = Reflect.get(value, Array.isArray(value) ? index : keyOf(field, index));
    if (picked !== undefined && !(Array.isArray(value) && value.length > fields.length)) return picked;
    throw new TypeError(`A value of ${name} has the fields ${fields.map(keyOf).join(', ')}.`);
  };
  const pair = (a: T, b: T, field: Field, index: number): [unknown, unknown] => [
    pick(a, field, index),
    pick(b, field, index),
  ];

  const type: ElementType<T> = {
    name,
    size,
    alignment,
    layout: { kind, fields },
    wgsl: compositeWgsl(name, size, fields),
    from: (value) => build((field, i) => field.type.from(pick(value, field, i))),
    convert(value) {
      // Between different structs, fields pair by position, as they do in WGSL.
      const byName = typeof value !== 'object' || value === null || fields.every((field) => field.name in value);
      return build((field, i) => field.type.convert(pick(byName ? value : Object.values(value), field, i)));
    },
    read: (view, at) => build((field) => field.type.read(view, at + field.offset)),
    write(view, at, value) {
      new Uint8Array(view.buffer, view.byteOffset + at, size).fill(0);
      fields.forEach((field, i) => field.type.write(view, at + field.offset, pick(value, field, i)));
    },
    equal: (a, b) => fields.every((field, i) => field.type.equal(...pair(a, b, field, i))),
    less(a, b) {
      const index = fields.findIndex((field, i) => !field.type.equal(...pair(a, b, field, i)));
      const first = fields[index];
      return first !== undefined && first.type.less(...pair(a, b, first, index));
    },
    add: (a, b) => build((field, i) => field.type.add(...pair(a, b, field, i))),
    assign(value) {
      const custom = assign?.host(value);
      return build((field, i) =>
        custom ? field.type.convert(pick(custom, field, i)) : field.type.assign(pick(value, field, i)),
      );
    },
  };
  if (!assign) return named(type);
  if (typeof assign.wgsl !== 'string') throw new TypeError(`The assignment of ${name} needs its text as "wgsl".`);
  const assignment = checkedFunction({ wgsl: assign.wgsl, inputs: { x: type }, result: type });
  return named({ ...type, wgsl: compositeWgsl(name, size, fields, { custom: assignment }) });
}

function checkOptions<T>(options: StructOptions<T>): void {
  requireOptions(options, ['name', 'assign'], 'the options of struct');
  const { name, assign } = options;
  requireKind('name', name, typeof name === 'string', 'a string');
  if (assign === undefined) return;
  requireOptions(assign, ['wgsl', 'host'], "a struct's assign");
  if (typeof assign.wgsl !== 'string' || typeof assign.host !== 'function') {
    throw new TypeError("A struct's assign needs both 'wgsl', a function body, and 'host', a function.");
  }
}

const listed = (types: readonly ElementType[]): string => types.map((type) => type?.name).join(',');

/** A struct with C's layout, and WGSL's for vectors and matrices. Values compare field by field, in order, and padding is no part of them. */
export function struct<const M extends Members>(
  members: M,
  options: StructOptions<ValuesOf<M>> = {},
  ...extra: []
): ElementType<ValuesOf<M>> {
  checkOptions(options);
  refuseExtra('struct(fields, options)', extra);
  return composite('struct', members, {
    ...options,
    name: options.name ?? `custom<${listed(Object.values(members))}>`,
  });
}

/** A struct padded to `size` bytes. */
export function huge<const M extends Members>(size: number, members: M, ...extra: []): ElementType<ValuesOf<M>> {
  refuseExtra('huge(size, fields)', extra);
  return composite('struct', members, { name: `huge<${size},${listed(Object.values(members))}>`, paddedSize: size });
}

/** A struct whose values are arrays on the host, and whose fields are `f0`, `f1`, … in WGSL. */
export function tuple<const Types extends readonly ElementType[]>(...types: Types): ElementType<ValuesOf<Types>> {
  const members = Object.fromEntries(types.map((type, index) => [`f${index}`, type]));
  return composite('tuple', members, { name: `tuple<${listed(types)}>` });
}
