// What a kernel combines. Parts know it as `Value`, `identity()` and `combine(earlier, later)`.
import type { ElementType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { wrapped } from '../../elements/words.js';
import { type Part, part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import { readItems, type Source } from '../codegen/read.js';
import type { MonoidShape, Operand } from '../codegen/shape.js';
import { singleSite, type Site } from '../codegen/site.js';
import type { Groups } from '../tuning/traits.js';
import { shuffle } from './groups.js';
import scan from './scan.wgsl';

export interface Values {
  readonly type: ElementType;
  /** Whether they are counts below 2^30, so that one word has room for a value and its status. */
  readonly narrow: boolean;
  readonly part: Part;
}

/** Numbers of items, which add. */
export const counts: Values = {
  type: u32,
  narrow: true,
  part: verbatim(`alias Value = u32;
fn identity() -> Value { return 0u; }
fn combine(earlier: Value, later: Value) -> Value { return earlier + later; }`),
};

/** The values of any associative operator. They also get the scans of scan.wgsl. */
export function monoidValues(program: Program, { carrier, combine, identity }: MonoidShape, groups: Groups): Values {
  const name = program.use(carrier);
  const operator = program.operator(combine, { a: carrier, b: carrier }, name);
  const names = verbatim(`alias Value = ${name};
fn identity() -> Value { return ${identity ? program.constant(identity) : 'Value()'}; }
fn combine(earlier: Value, later: Value) -> Value {
  let both = ${operator}(earlier, later);
  return ${combine.total ? 'both' : wrapped(carrier, 'both')};
}`);
  const needs = [names, shuffle('shuffle_value', carrier, groups)];
  const { kind, lanes, threads } = groups;
  const constants = { STEPS: Math.log2(lanes), SCANS_GROUPS_BY_LANE: kind !== 'portable' && threads <= lanes ** 2 };
  return { type: carrier, narrow: false, part: part(scan, { needs, constants }) };
}

/** The WGSL that makes a `Value` of `item`, an expression of the type `from`. */
export function lifted(program: Program, { type, lift }: MonoidShape, from: ElementType, item: string): string {
  program.use(type);
  const converted = type.wgsl.convert(from, item);
  return lift ? `${program.operator(lift, { x: type }, 'Value')}(${converted})` : converted;
}

/** Values on their way to an output, as the operator's own type again. */
export function lowered(site: Site, { type, carrier, lower }: MonoidShape, values: (item: number) => string): Source {
  const { program, body } = site;
  const result = program.use(type);
  const call = lower ? program.operator(lower, { x: carrier }, result) : '';
  return { type, items: () => (item) => body.let(`${call}(${values(item)})`) };
}

/** `NAME(position)` gives one item of `operand` as a `Value`. */
export function valueAt(program: Program, name: string, monoid: MonoidShape, operand: Operand): Part {
  const site = singleSite(program, 'position');
  const value = lifted(program, monoid, operand.type, readItems(site, operand)(0));
  return verbatim(`fn ${name}(position: u32) -> Value {\n${site.body}\n  return ${value};\n}`);
}
