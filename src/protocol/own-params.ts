import type { Tuning } from '../api/benchmark.js';
import type { Params } from '../api/params.js';

/** The parameters that a shader or a capture has without tuning. `tune` does not race them against themselves. */
export const ownParams = new WeakMap<Tuning, Params>();

/** `values` has, for each label, the values of all that it sets: numbers, or WGSL's text. */
export function withOwnParams(tuning: Tuning, values: readonly (readonly [string, readonly unknown[]])[]): Tuning {
  const own = new Map<string, Set<number>>();
  for (const [label, all] of values) {
    const known = own.get(label) ?? new Set();
    for (const value of all) known.add(Number(String(value).replace(/(?<=\d)[iu]$/, '')));
    own.set(label, known);
  }
  const entries = [...own].map(([label, [value = NaN, other]]) => [label, other === undefined ? value : NaN] as const);
  if (entries.every(([, value]) => Number.isFinite(value))) ownParams.set(tuning, Object.fromEntries(entries));
  return tuning;
}
