import { formatSize } from '../numbers.js';
import { compareValues, numberIn } from '../order.js';
import type { Figures, Named, PageRow } from './data.js';

export type Measured = PageRow & { readonly figures: Figures };

/** What a chart makes of the meta keys of an algorithm. Plugins choose their keys freely, so this goes by the values. */
export interface Roles {
  /** The element type of a row, or what stands in for it. */
  typeOf(row: Named): string;
  /** The text axis that tells variants of the algorithm apart, such as `subalgo`. */
  readonly variant?: string;
  /** The numeric axes that have several values. */
  readonly numeric: readonly string[];
}

const MAIN_TYPE_KEYS = ['type', 'data_type', 'key_type'];

const isTypeKey = (key: string): boolean => /type$/i.test(key) || key === 'T';

export function valueOf(row: Named, key: string | undefined): string | undefined {
  return row.axes.find(([name]) => name === key)?.[1];
}

/** The element type, whatever its key is called. */
export function mainType(row: Named): string | undefined {
  const keys = [...MAIN_TYPE_KEYS, ...row.axes.map(([key]) => key).filter(isTypeKey)];
  return keys.map((key) => valueOf(row, key)).find((value) => value !== undefined);
}

export const compactNumber = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format;
export const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** Sizes print as they are typed, and large powers of two as powers, where the whole axis is made of them. */
export function axisText(key: string, values: readonly number[]): (value: number) => string {
  if (/^size$|bytes$/i.test(key) && values.every((value) => Number.isInteger(value) && value >= 0)) return formatSize;
  const arePowers =
    values.every((value) => Number.isInteger(Math.log2(value)) && value >= 1) && values.some((value) => value > 4096);
  const raised = (digits: string): string => digits.replace(/\d/g, (digit) => RAISED_DIGITS.charAt(Number(digit)));
  return (value) =>
    arePowers ? `2${raised(String(Math.log2(value)))}` : value >= 1e4 ? compactNumber(value) : String(value);
}

export function distinct(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined).sort(compareValues);
}

export function rolesOf(rows: readonly Named[]): Roles {
  const keys = [...new Set(rows.flatMap((row) => row.axes.map(([key]) => key)))].filter((key) => key !== 'cfg');
  const values = new Map(keys.map((key) => [key, distinct(rows.map((row) => valueOf(row, key)))]));
  const varies = (key: string): boolean => (values.get(key)?.length ?? 0) > 1;
  const isNumeric = (key: string): boolean => values.get(key)?.every((value) => numberIn(value) !== undefined) ?? false;
  const typeKeys = [...MAIN_TYPE_KEYS, ...keys.filter(isTypeKey)].filter((key) => values.has(key));
  const others = keys.filter((key) => !typeKeys.includes(key) && !isNumeric(key) && varies(key));
  const variant = others.find((key) => key === 'subalgo') ?? others[0];
  const standIn = others.find((key) => key !== variant);
  return {
    typeOf: (row) =>
      [...typeKeys, standIn].map((key) => valueOf(row, key)).find((value) => value !== undefined) ?? row.algo,
    variant,
    numeric: keys.filter((key) => isNumeric(key) && varies(key)),
  };
}

/** Scalars from narrow to wide, then the rest. */
export function inTypeOrder(types: readonly string[]): string[] {
  const bits = (type: string): number => Number(/^[iuf](\d+)$/.exec(type)?.[1] ?? (type === 'half' ? 16 : 1e9));
  return distinct(types).sort((a, b) => bits(a) - bits(b));
}
