import { pow2, range } from '../api/range.js';
import { messageOf, UsageError } from '../base/errors.js';

const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
const NUMBER = new RegExp(String.raw`^([+-]?)(${DECIMAL})(?:\s*\^\s*([+-]?\d+))?$`, 'i');
const UNIT = /^(.*?)\s*(?:([kmgt])(i?)b|b|bytes?)?$/is;

/** `12`, `-0.5`, `1e6` or `2^20`, and nothing else: no prefix of the text counts. */
export function parseNumber(text: string): number | undefined {
  const [, sign, base, exponent = 1] = NUMBER.exec(text.trim()) ?? [];
  const value = (sign === '-' ? -1 : 1) * Number(base) ** Number(exponent);
  return Number.isFinite(value) ? value + 0 : undefined;
}

/** Bytes, from `134217728`, `128MiB`, `128 mib`, `1.5GB` or `2^27`. */
export function sizeIn(text: string): number | undefined {
  const [, amount = '', prefix, binary] = UNIT.exec(text.trim()) ?? [];
  const unit = prefix ? (binary ? 1024 : 1000) ** ('kmgt'.indexOf(prefix.toLowerCase()) + 1) : 1;
  const exact = (parseNumber(amount) ?? Number.NaN) * unit;
  // 0.1GiB is no whole number of bytes, and yet clear enough. 1.5 bytes is a forgotten unit.
  const bytes = prefix ? Math.round(exact) : exact;
  return Number.isSafeInteger(bytes) && bytes > 0 ? bytes : undefined;
}

export function parseSize(text: string, flag: string): number {
  const bytes = sizeIn(text);
  if (bytes !== undefined) return bytes;
  throw new UsageError(
    `${flag} takes a whole number of bytes above 0, such as 134217728, 128MiB, 1.5GiB, 100MB or 2^27, ` +
      `not ${JSON.stringify(text)}.`,
  );
}

/** Splits at the commas outside brackets, so that `custom<i32,f64>` stays whole. */
export function splitList(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of text) {
    if ('<([{'.includes(character)) depth++;
    if ('>)]}'.includes(character)) depth = Math.max(0, depth - 1);
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim());
}

/** The items of `v` or `[a,b,c]`. `subject` starts the messages. */
export function parseList(text: string, subject: string): string[] {
  const trimmed = text.trim();
  const isList = trimmed.startsWith('[');
  if (isList && !trimmed.endsWith(']')) throw new UsageError(`${subject} has a list that lacks its closing "]".`);
  const items = splitList(isList ? trimmed.slice(1, -1) : trimmed);
  if (items.includes('')) throw new UsageError(`${subject} has an empty value. Write one value, or a list: [a,b].`);
  if (!isList && items.length > 1) throw new UsageError(`${subject} needs brackets around a list: [${trimmed}].`);
  return items;
}

/** The distinct numbers of items that are each a value, `start:end` or `start:end:stride`. */
export function expandNumbers(
  items: readonly string[],
  { subject, exponents, parse }: { subject: string; exponents: boolean; parse: (text: string) => number },
): number[] {
  const explained = <T>(make: () => T): T => {
    try {
      return make();
    } catch (error) {
      throw new UsageError(`${subject}: ${messageOf(error)}`);
    }
  };
  const numbers = items.flatMap((item) => {
    const [start = 0, end, stride, extra] = item.split(':').map(parse);
    if (end === undefined) return [start];
    if (extra !== undefined) throw new UsageError(`${subject}: write a range as [start:end] or [start:end:stride].`);
    if (start > end) throw new UsageError(`${subject}: the range ${item} is empty. Put the smaller number first.`);
    return explained(() => range(start, end, stride));
  });
  return [...new Set(exponents ? explained(() => pow2(numbers)) : numbers)];
}

export function numberParser(subject: string): (text: string) => number {
  return (text) => {
    const value = parseNumber(text);
    if (value !== undefined) return value;
    throw new UsageError(`${subject} takes numbers, such as 12, 0.5, 1e6 or 2^20, not ${JSON.stringify(text)}.`);
  };
}

/** `--size`: one size, `[1MiB,4MiB]`, `[1MiB:8MiB:1MiB]`, or `[pow2]=[20:28:2]`. */
export function parseSizes(text: string): number[] {
  const subject = '--size';
  const [, marker, values = ''] = /^(\s*\[\s*pow2\s*\]\s*=?)?(.*)$/is.exec(text) ?? [];
  const exponents = marker !== undefined;
  if (!exponents && !values.includes('[') && !values.includes(':') && !/[a-z]\s*,/i.test(values)) {
    return [parseSize(values, subject)];
  }
  const parse = exponents ? numberParser(subject) : (item: string): number => parseSize(item, subject);
  const sizes = expandNumbers(parseList(values, subject), { subject, exponents, parse });
  return sizes.map((size) => (Number.isSafeInteger(size) ? size : parseSize(String(size), subject)));
}
