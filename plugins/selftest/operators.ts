// Made-up operators, each in WGSL and in JavaScript.
import type { ElementType } from 'primbench';
import { lessThan, nonZero, u32 } from 'primbench/primitives';
import type { Dice } from './dice.js';
import type { Argument } from './draft.js';
import { leavesOf, NARROW, textOf, valueOf } from './types.js';

export interface Operator<Result = unknown> extends Argument {
  host(...inputs: unknown[]): Result;
}

/** An expression that gives a u32. It may use the constant `k`. */
interface Word {
  wgsl(name: string): string;
  host(value: unknown, k: number): number;
}

const OPERATIONS: readonly (readonly [
  wgsl: (a: string, b: string) => string,
  host: (a: number, b: number) => number,
])[] = [
  [(a, b) => `(${a} + ${b})`, (a, b) => a + b],
  [(a, b) => `(${a} - ${b})`, (a, b) => a - b],
  [(a, b) => `(${a} * ${b})`, Math.imul],
  [(a, b) => `(${a} ^ ${b})`, (a, b) => a ^ b],
  [(a, b) => `(${a} | ${b})`, (a, b) => a | b],
  [(a, b) => `(${a} >> (${b} & 7u))`, (a, b) => a >>> (b & 7)],
  [(a, b) => `(${a} / (${b} | 1u))`, (a, b) => Math.floor(a / ((b | 1) >>> 0))],
  [(a, b) => `min(${a}, ${b})`, Math.min],
  [(a, b) => `max(${a}, ${b})`, Math.max],
  [(a, b) => `select(${a}, ${b}, (${a} & 1u) == 1u)`, (a, b) => (a & 1 ? b : a)],
];

function wordOf(dice: Dice, type: ElementType, depth = dice.below(3)): Word {
  if (depth === 0) {
    const leaf = dice.pick(leavesOf(type));
    const wgsl = (name: string): string =>
      NARROW.includes(leaf.type) ? `u32(${name}${leaf.path})` : u32.wgsl.convert(leaf.type, name + leaf.path);
    return { wgsl, host: (x) => u32.convert(leaf.of(x)) };
  }
  const number = dice.magnitude(0, 31);
  const others: Word[] = [
    { wgsl: () => 'k', host: (_, k) => k },
    { wgsl: () => `${number}u`, host: () => number },
    wordOf(dice, type, depth - 1),
  ];
  const [[wgsl, host], a, b] = [dice.pick(OPERATIONS), wordOf(dice, type, depth - 1), dice.pick(others)];
  return { wgsl: (name) => wgsl(a.wgsl(name), b.wgsl(name)), host: (x, k) => host(a.host(x, k), b.host(x, k)) >>> 0 };
}

function operator<R>(wgsl: string, k: number, host: (...inputs: unknown[]) => R, result?: ElementType): Operator<R> {
  const constants = /\bk\b/.test(wgsl) && { constants: { k: [u32, k] } };
  const keys = [`wgsl: '${wgsl}'`, constants && `constants: { k: [u32, ${k}] }`, result && `result: ${result.name}`];
  const given = { wgsl, host, ...constants, ...(result && { result }) };
  return { text: `{ ${keys.filter(Boolean).join(', ')} }`, on: () => given, host };
}

export function predicate(dice: Dice, type: ElementType): Operator<boolean> {
  if (dice.oneIn(5)) {
    const limit = valueOf(type, dice);
    const text = `lessThan(${type.name}, ${textOf(limit)})`;
    return { text, on: () => lessThan(type, limit), host: (x) => type.less(x, limit) };
  }
  if (dice.oneIn(8))
    return { text: `nonZero(${type.name})`, on: () => nonZero(type), host: (x) => !type.equal(x, type.from(0)) };
  const [word, k, modulus] = [wordOf(dice, type), dice.word(), dice.pick([2, 3, 7, 64])];
  const share = 1 + dice.below(modulus - 1);
  return operator(`${word.wgsl('x')} % ${modulus}u < ${share}u`, k, (x) => word.host(x, k) % modulus < share);
}

/** Two items are equal if some bits of an expression are. */
export function equality(dice: Dice, type: ElementType): Operator<boolean> {
  const [word, k, mask] = [wordOf(dice, type), dice.word(), dice.pick([1, 6, 255])];
  const wgsl = `(${word.wgsl('a')} & ${mask}u) == (${word.wgsl('b')} & ${mask}u)`;
  return operator(wgsl, k, (a, b) => (word.host(a, k) & mask) === (word.host(b, k) & mask));
}

/** An order by some bits of an expression. */
export function ordering(dice: Dice, type: ElementType): Operator<boolean> {
  const [word, k, mask] = [wordOf(dice, type), dice.word(), dice.pick([3, 255, 2 ** 31 - 1])];
  const wgsl = `(${word.wgsl('a')} & ${mask}u) < (${word.wgsl('b')} & ${mask}u)`;
  return operator(wgsl, k, (a, b) => (word.host(a, k) & mask) < (word.host(b, k) & mask));
}

/** Gives the one of two items that an expression picks. */
export function pairing(dice: Dice, type: ElementType): Operator {
  const [word, k] = [wordOf(dice, type), dice.word()];
  const wgsl = `if (${word.wgsl('a')} % 3u > ${word.wgsl('b')} % 3u) { return a; } return b;`;
  return operator(wgsl, k, (a, b) => (word.host(a, k) % 3 > word.host(b, k) % 3 ? a : b));
}

/** Its floats are small and whole, so that their sums are exact. */
export function mapping(dice: Dice, type: ElementType, result: ElementType): Operator {
  const [word, k] = [wordOf(dice, type), dice.word()];
  const hasFloats = leavesOf(result).some((leaf) => leaf.type.layout.kind === 'float');
  const wgsl = result.wgsl.convert(u32, hasFloats ? `(${word.wgsl('x')} % 8u)` : word.wgsl('x'));
  return operator(wgsl, k, (x) => result.convert(word.host(x, k) % (hasFloats ? 8 : 2 ** 32)), result);
}
