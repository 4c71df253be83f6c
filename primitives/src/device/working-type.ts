// The type that a call computes in where its user names none. It is wide enough for the output.
import { struct, tuple } from '../elements/composites.js';
import { type ElementType, fieldsOf, isSameType } from '../elements/element-type.js';
import { f32 } from '../elements/floats.js';
import { i128, i32, i64, u128, u32, u64 } from '../elements/integers.js';
import { ElementIterator } from '../iterators/iterators.js';
import { type Combiner, type Monoid, monoidOf, sum } from '../iterators/monoids.js';
import { startOf } from '../iterators/operator-keys.js';
import { isTotal, type Operator } from '../iterators/operators.js';
import type { Sequence } from '../iterators/sequence.js';

/** The scalars that an output stores, nested as its fields are. A discarded one is `undefined`. */
type Target = ElementType | undefined | Target[];

const targetOfType = (type: ElementType): Target => fieldsOf(type)?.map((field) => targetOfType(field.type)) ?? type;

function targetOf(output: Sequence): Target {
  if (output.kind === 'discard') return undefined;
  if (output.kind === 'predicate') return targetOf(output.inputs[0]);
  if (output.kind === 'permutation') return targetOf(output.table.values);
  return output.kind === 'zip' ? output.inputs.map(targetOf) : targetOfType(output.type);
}

const isFloat = ({ layout }: ElementType): boolean => layout.kind === 'float';
const atLeastF32 = (type: ElementType): ElementType => (type.size < 4 ? f32 : type);

/** Whether integers on their way to a float are computed as wider integers, which may have to be signed, and rounded once. */
type Exactly = boolean | 'signed';

function widerScalar(input: ElementType, output: ElementType, exactly: Exactly): ElementType {
  // A narrower integer keeps the low bits of the sum, which are the same in any width and for either sign.
  if (isFloat(input) === isFloat(output)) return output.size > input.size ? output : input;
  // Fractions must add up before they are cut off.
  if (isFloat(input)) return atLeastF32(input);
  if (!exactly || input.size === 16) return atLeastF32(output);
  const signed = exactly === 'signed' || ('signed' in input.layout && input.layout.signed);
  if (input.size === 8) return signed ? i128 : u128;
  return signed ? i64 : u64;
}

/** A type has its sum made once, so each definition needs one object. */
const composites = new Map<string, ElementType>();

function widened(input: ElementType, target: Target, exactly: Exactly): ElementType {
  if (target === undefined) return input;
  const fields = fieldsOf(input);
  if (!fields) {
    if (!Array.isArray(target)) return widerScalar(input, target, exactly);
    // A scalar goes into every field, so the one that asks the most decides.
    const rank = (type: ElementType): number => 32 * Number(isFloat(type)) + type.size;
    return target.map((each) => widened(input, each, exactly)).reduce((a, b) => (rank(b) > rank(a) ? b : a));
  }
  // The kernel's generator explains types that do not convert.
  if (!Array.isArray(target) || target.length !== fields.length) return input;
  const members = fields.map(({ name, type }, index) => [name, widened(type, target[index], exactly)] as const);
  if (members.every(([, type], index) => type === fields[index]?.type)) return input;
  const { kind } = input.layout;
  const key = `${kind} ${members.map(([name, type]) => `${name}:${type.wgsl.add}`).join()}`;
  const type =
    composites.get(key) ??
    (kind === 'struct' ? struct(Object.fromEntries(members)) : tuple(...members.map(([, type]) => type)));
  composites.set(key, type);
  return type;
}

export const differenceType = (input: ElementType, output: Sequence): ElementType =>
  widened(input, targetOf(output), 'signed');

function holds(type: ElementType, value: unknown): boolean {
  try {
    type.from(value);
    return true;
  } catch {
    return false;
  }
}

/** WGSL computes integers of 8 and 16 bits in 32. An operator without a `result` keeps those for a wider output. */
export function withWideResult<Given extends Operator>(operator: Given, input: ElementType, output: Sequence): Given {
  const { layout, size } = input;
  if (size >= 4 || layout.kind !== 'integer' || operator.result || isTotal(operator)) return operator;
  const isWider = widened(input, targetOf(output), false).size > size;
  return isWider ? { ...operator, result: layout.signed ? i32 : u32 } : operator;
}

/** Without an operator, a call sums. It gives how the call combines its items, and the value of the monoid's type that it starts from. */
export function combining(
  operator: Combiner<unknown> | undefined,
  input: ElementType,
  output: Sequence,
  initial?: unknown,
): { readonly monoid: Monoid; readonly initial: unknown } {
  if (startOf(initial) instanceof ElementIterator) {
    throw new TypeError("'initial' is a value, not an iterator or a vector. Read it first, with await vector.at(0).");
  }
  if (operator !== undefined && operator !== null)
    return { monoid: monoidOf(withWideResult(operator, input, output), input), initial };
  const summing = (type: ElementType, start = initial): ReturnType<typeof combining> => ({
    monoid: monoidOf(sum(type), type),
    initial: start,
  });
  if (isSameType(input, output.type)) return summing(input);
  const target = targetOf(output);
  const exact = widened(input, target, true);
  if (initial === undefined || holds(exact, initial)) return summing(exact);
  // It is a fraction for a float output, or it is negative like some items and the output is unsigned.
  const rounded = widened(input, target, false);
  if (holds(rounded, initial)) return summing(rounded);
  return summing(exact, holds(input, initial) ? exact.convert(input.from(initial)) : initial);
}
