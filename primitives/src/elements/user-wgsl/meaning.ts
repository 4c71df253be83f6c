// WGSL has no half, f64 or integers of 64 and 128 bits, so these "raw" types travel in u32 words, and its compiler cannot
// tell them from plain numbers. A meaning is what the compiler does not know of an expression.
import { type ElementType, fieldsOf, isNative, isSameType } from '../element-type.js';
import { encodeWords } from '../words.js';

/**
 * - A type: a value of that raw type, or of that struct.
 * - `plain`: a number as WGSL understands it.
 * - `bits`: words that the text made on purpose, as by `bitcast`. They may stand for any type.
 * - `zero`: all zeros, which are zero in every type.
 * - A list of one: a vector or an array whose elements have that meaning. Words put together so count as `bits`.
 */
export type Meaning = ElementType | 'plain' | 'bits' | 'zero' | [Meaning];

export const isRaw = (type: ElementType): boolean =>
  !fieldsOf(type) && (type.size > 4 || (type.layout.kind === 'float' && type.size < 4));

export const isInteger = (type: ElementType): boolean => type.layout.kind === 'integer';

export const isType = (meaning: Meaning): meaning is ElementType =>
  typeof meaning === 'object' && !Array.isArray(meaning);

export const meaningOf = (type: ElementType): Meaning =>
  isRaw(type) || (fieldsOf(type) && !isNative(type)) ? type : 'plain';

/** The raw type that WGSL's operators would meet in such a value. */
export function rawIn(meaning: Meaning): ElementType | undefined {
  if (Array.isArray(meaning)) return rawIn(meaning[0]);
  return isType(meaning) && isRaw(meaning) ? meaning : undefined;
}

/** Whether such a value may stand for one of a raw type. A cast between integers of one size keeps their bits. */
export function fits(meaning: Meaning, type: ElementType): boolean {
  if (!isType(meaning)) return meaning !== 'plain' && !rawIn(meaning);
  return isSameType(meaning, type) || (isInteger(meaning) && isInteger(type) && meaning.size === type.size);
}

/** The meaning of what may be either. `quoted` is the text to blame if there is none. */
export function either(a: Meaning, b: Meaning, quoted: string): Meaning {
  if (a === 'zero' || b === 'zero') return a === 'zero' ? b : a;
  if (Array.isArray(a) && Array.isArray(b)) return [either(a[0], b[0], quoted)];
  const [known, other] = isType(a) || rawIn(a) || b === 'bits' ? [a, b] : [b, a];
  const raw = rawIn(known);
  if (raw && !fits(other, raw)) throw mixed(raw, quoted);
  return other === 'plain' && !isType(known) ? other : known;
}

export function keyOf(meaning: Meaning): string {
  if (Array.isArray(meaning)) return `[${keyOf(meaning[0])}]`;
  return isType(meaning) ? meaning.wgsl.add : meaning;
}

/** The number that a literal spells, unless it is hexadecimal with a fraction, or asks to be rounded to f32 or f16. */
const numberIn = (literal: string): number => Number(literal.replace(/^-|[iu]$/g, ''));

export function meaningOfLiteral(literal: string): Meaning {
  if (numberIn(literal) === 0) return 'zero';
  return /^0x/i.test(literal) ? 'bits' : 'plain';
}

const LEAST_NORMAL_BITS = 0x400;

/** The WGSL for a literal as a value of a raw type. Nothing, if it may have been meant as bits. */
export function literalAs(type: ElementType, literal: string): string | undefined {
  const size = numberIn(literal);
  const digits = /^-?(\d+|0x[\da-f]+)[iu]?$/i.exec(literal)?.[1];
  const mayBeBits = type.size < 4 && digits && size !== 0 && (size >= LEAST_NORMAL_BITS || /[xiu]/i.test(literal));
  if (Number.isNaN(size) || mayBeBits) return undefined;
  const magnitude = digits && isInteger(type) ? BigInt(digits) : size;
  const value = type.from(literal.startsWith('-') ? -magnitude : magnitude);
  const words = encodeWords(type, value);
  return `${type.wgsl.type}(${words.map((word) => `${word}u`)})`;
}

/** They are JavaScript, which a user would otherwise paste into the WGSL. */
const conversions = (name: string): string =>
  `in a template literal, \${f32.wgsl.convert(${name}, 'x')} gives an f32, and \${${name}.wgsl.convert(f32, 'y')} turns one back.`;

/** The refusal of one of WGSL's operations on a raw type. */
export function misused({ name, wgsl }: ElementType, quoted: string): TypeError {
  return new TypeError(
    `WGSL has no ${name}, so "${quoted}" would act on raw bits. Compute in f32: ${conversions(name)} ` +
      `The functions ${name}.wgsl.equal, less, add, subtract and multiply go into the text in the same way. ` +
      `To work on its bits, write bitcast<${wgsl.type}>(x).`,
  );
}

/** The refusal of another type's value in the place of a raw one. */
export function mixed({ name, size, wgsl }: ElementType, quoted: string): TypeError {
  const literals = size < 4 ? ' A literal needs a decimal point.' : '';
  return new TypeError(
    `WGSL has no ${name}, so "${quoted}" would mix up a number with the raw bits of ${name}. Convert one of them: ` +
      `${conversions(name)}${literals} If it is meant as bits, write bitcast<${wgsl.type}>(value).`,
  );
}
