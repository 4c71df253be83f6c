// How the algorithms that compare items do so.
import { declareOperator } from '../codegen/operators.js';
import { type Part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import type { OperatorShape } from '../codegen/shape.js';
import type { ElementType } from '../elements/element-type.js';
import { scalarParts } from '../elements/words.js';
import { passOperator } from '../fusion/operators.js';
import { type Operator, toOperator } from '../iterators/operators.js';
import type { Arguments } from '../launch/arguments.js';

/** Whether `a` comes before `b`. */
export type Ordering<T> = Operator<[a: T, b: T], boolean> | string;

export interface OrderOptions<T = unknown> {
  /** Whether `a` comes before `b`. Default: the type's rising order, field by field. */
  readonly less?: Ordering<T>;
  /** Reverses the order. Equal items still keep theirs. */
  readonly descending?: boolean;
}

export interface OrderShape {
  readonly type: ElementType;
  readonly less: OperatorShape | undefined;
  readonly descending: boolean;
}

export function orderShape(args: Arguments, type: ElementType, options: OrderOptions<never>): OrderShape {
  const { less, descending = false } = options;
  return { type, less: less === undefined ? undefined : passOperator(args, toOperator(less as Operator)), descending };
}

/** Unlike a float's own `less`, this gives NaNs a place: beyond the infinity of their sign. */
export function scalarLess(program: Program, type: ElementType): string {
  if (type.layout.kind !== 'float') return type.wgsl.less;
  const name = `pb_${type.name}_before`;
  const sign = `${2 ** ((8 * type.size - 1) % 32)}u`;
  const wide = (x: string): string =>
    `vec4u(select(${x} | vec2u(0u, ${sign}), ~${x}, (${x}.y | u32(${x}.x != 0u)) > ${sign}), 0u, 0u)`;
  const narrow = (x: string): string =>
    `bitcast<i32>(select(bitcast<u32>(${x}), ${sign} - bitcast<u32>(${x}), bitcast<u32>(${x}) >= ${sign}))`;
  const less = type.size > 4 ? `pb_wide_less(${wide('a')}, ${wide('b')})` : `${narrow('a')} < ${narrow('b')}`;
  program.declare(`fn ${name}(a: ${type.wgsl.type}, b: ${type.wgsl.type}) -> bool { return ${less}; }`);
  return name;
}

function fieldByField(program: Program, type: ElementType, a: string, b: string): string {
  return scalarParts(type).reduceRight((later, { type: scalar, path }) => {
    const less = (x: string, y: string): string => `${scalarLess(program, scalar)}(${x}${path}, ${y}${path})`;
    return later ? `${less(a, b)} | (!${less(b, a)} & (${later}))` : less(a, b);
  }, '');
}

/** Only a loop can do harm on what is no item, since the result for that is ignored. */
export const mayHang = (less: OperatorShape | undefined): boolean =>
  less !== undefined && (!!less.reads || /\b(loop|for|while)\b/.test(`${less.wgsl} ${less.helpers}`));

/**
 * `precedes(a, b)`: whether `a` comes strictly before `b`. `precedes_if(real, a, b)` gives false unless both are
 * `real` items of the range.
 */
export function comparison(program: Program, { type, less, descending }: OrderShape): Part {
  const [a, b] = descending ? ['b', 'a'] : ['a', 'b'];
  const pair = `a: ${program.use(type)}, b: ${type.wgsl.type}`;
  const test = less
    ? `${declareOperator(program, less, { a: type, b: type }, 'bool')}(${a}, ${b})`
    : fieldByField(program, type, a, b);
  const and = mayHang(less) ? '&&' : '&';
  return verbatim(
    `fn precedes(${pair}) -> bool { return ${test}; }
fn precedes_if(real: bool, ${pair}) -> bool { return real ${and} precedes(a, b); }`,
  );
}
