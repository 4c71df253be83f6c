import { compareValues, numberIn } from '../order.js';
import type { Figures, PageRow } from './data.js';

export type Measured = PageRow & { readonly figures: Figures };

/** What a chart makes of the meta keys of an algorithm. Plugins choose their keys freely, so this goes by the values. */
export interface Roles {
  /** The element type of a row, or what stands in for it. */
  typeOf(row: PageRow): string;
  /** The text axis that tells variants of the algorithm apart, such as `subalgo`. */
  readonly variant?: string;
  /** The numeric axes that have several values. */
  readonly numeric: readonly string[];
}

const MAIN_TYPE_KEYS = ['type', 'data_type', 'key_type'];

export function valueOf(row: PageRow, key: string | undefined): string | undefined {
  return row.axes.find(([name]) => name === key)?.[1];
}

export function distinct(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined).sort(compareValues);
}

export function rolesOf(rows: readonly PageRow[]): Roles {
  const keys = [...new Set(rows.flatMap((row) => row.axes.map(([key]) => key)))].filter((key) => key !== 'cfg');
  const values = new Map(keys.map((key) => [key, distinct(rows.map((row) => valueOf(row, key)))]));
  const varies = (key: string): boolean => (values.get(key)?.length ?? 0) > 1;
  const isNumeric = (key: string): boolean => values.get(key)?.every((value) => numberIn(value) !== undefined) ?? false;
  const typeKeys = [...MAIN_TYPE_KEYS, ...keys.filter((key) => /type$/i.test(key) || key === 'T')].filter((key) =>
    values.has(key),
  );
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
