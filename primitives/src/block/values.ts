// What a kernel combines. Parts know it as `Value`, `identity()` and `combine(earlier, later)`.
import { declareOperator } from '../codegen/operators.js';
import { type Part, part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import { readItems, type Source } from '../codegen/read.js';
import type { MonoidShape, Operand } from '../codegen/shape.js';
import { singleSite, type Site } from '../codegen/site.js';
import { tuple } from '../elements/composites.js';
import type { ElementType } from '../elements/element-type.js';
import { u32 } from '../elements/integers.js';
import { memoized } from '../elements/memoized.js';
import { scalarParts, wrapped } from '../elements/words.js';
import type { Groups } from '../tuning/traits.js';
import { shuffle } from './groups.js';
import scan from './scan.wgsl';

export interface Values {
  readonly type: ElementType;
  /** Whether they are counts below 2^30, so that one word has room for a value and its status. */
  readonly narrow: boolean;
  readonly part: Part;
  /** The WGSL for the `Value` of one lifted item, if that is more than the item. */
  of?(lifted: string): string;
}

/** Numbers of items, which add. */
export const counts: Values = {
  type: u32,
  narrow: true,
  part: /* @__PURE__ */ verbatim(`alias Value = u32;
fn identity() -> Value { return 0u; }
fn combine(earlier: Value, later: Value) -> Value { return earlier + later; }`),
};

/** `combine_items(earlier, later)` and `no_items()`, on a monoid's carrier. */
function onItems(program: Program, { carrier, combine, identity }: MonoidShape): Part {
  const name = program.use(carrier);
  const operator = declareOperator(program, combine, { a: carrier, b: carrier }, carrier);
  return verbatim(`fn no_items() -> ${name} { return ${identity ? program.constant(identity) : `${name}()`}; }
fn combine_items(earlier: ${name}, later: ${name}) -> ${name} {
  let both = ${operator}(earlier, later);
  return ${combine.total ? 'both' : wrapped(carrier, 'both')};
}`);
}

export const packsOf = /* @__PURE__ */ memoized(
  (type: ElementType) => scalarParts(type).find((part) => part.type.wgsl.packs)?.type.wgsl.packs,
);

/** Whether it has an f64, which takes tens of instructions to add. */
export const isEmulated = (type: ElementType): boolean => packsOf(type) !== undefined;

/** Adds the scans of scan.wgsl to the part that defines `identity` and `combine`. */
function scannable(program: Program, type: ElementType, definitions: Part, groups: Groups): Values {
  const needs = [verbatim(`alias Value = ${program.use(type)};`), definitions, shuffle('shuffle_value', type, groups)];
  const { kind, lanes, threads } = groups;
  const hasSubgroups = kind !== 'portable';
  const constants = {
    STEPS: Math.log2(lanes),
    HAS_SUBGROUPS: hasSubgroups,
    BY_LANE: hasSubgroups && threads <= lanes ** 2,
    // One thread adds so many totals sooner than shuffles do.
    FEW_GROUPS: isEmulated(type) ? 2 : Math.max(4, Math.floor(64 / Math.max(4, type.size))),
    // Unrolled, those would save little, and take a compiler long.
    HAS_LONG_STEPS: (!hasSubgroups && type.size > 4) || isEmulated(type),
  };
  const directives = hasSubgroups ? ['diagnostic(off, subgroup_uniformity);'] : [];
  return { type, narrow: false, part: { ...part(scan, { needs, constants }), directives } };
}

const PLAIN = `fn identity() -> Value { return no_items(); }
fn combine(earlier: Value, later: Value) -> Value { return combine_items(earlier, later); }`;

/** The values of any associative operator. */
export function monoidValues(program: Program, monoid: MonoidShape, groups: Groups): Values {
  return scannable(program, monoid.carrier, verbatim(PLAIN, onItems(program, monoid)), groups);
}

/** A branch spares a costly operator where a run starts. */
const byRun = (isCostly: boolean): string => `fn identity() -> Value { return Value(0u, no_items()); }
fn combine(earlier: Value, later: Value) -> Value {
  ${isCostly ? 'var total = later.f1; if (later.f0 == 0u) { total = combine_items(earlier.f1, total); }' : 'var total = combine_items(earlier.f1, later.f1); if (later.f0 > 0u) { total = later.f1; }'}
  return Value(earlier.f0 + later.f0, total);
}`;

/** The number of runs that start among some items, and the total of those in the last run. */
export const runType = /* @__PURE__ */ memoized((carrier: ElementType): ElementType => tuple(u32, carrier));

/** Values of that type. */
export function runValues(program: Program, monoid: MonoidShape, groups: Groups): Values {
  const values = scannable(
    program,
    runType(monoid.carrier),
    verbatim(byRun(isEmulated(monoid.carrier)), onItems(program, monoid)),
    groups,
  );
  return { ...values, of: (item) => `Value(0u, ${item})` };
}

/** The WGSL that takes `item`, an expression of the type `from`, to the carrier. */
export function lifted(
  program: Program,
  { type, carrier, lift }: MonoidShape,
  from: ElementType,
  item: string,
): string {
  program.use(type);
  if (lift) program.use(carrier);
  const converted = type.wgsl.convert(from, item);
  return lift ? `${declareOperator(program, lift, { x: type }, carrier)}(${converted})` : converted;
}

/** Values on their way to an output, as the operator's own type again. */
export function lowered(site: Site, { type, carrier, lower }: MonoidShape, values: (item: number) => string): Source {
  const { program, body } = site;
  program.use(type);
  const call = lower ? declareOperator(program, lower, { x: carrier }, type) : '';
  return { type, items: () => (item) => body.let(`${call}(${values(item)})`) };
}

/** `NAME(position)` gives one item of `operand` in the carrier. */
export function valueAt(program: Program, name: string, monoid: MonoidShape, operand: Operand): Part {
  const site = singleSite(program, 'position');
  const value = lifted(program, monoid, operand.type, readItems(site, operand)(0));
  return verbatim(`fn ${name}(position: u32) -> ${monoid.carrier.wgsl.type} {\n${site.body}\n  return ${value};\n}`);
}
