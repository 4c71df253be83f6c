import { sum } from 'simple-statistics';
import { beatsNoise } from './finals.js';
import type { RowTimes, SearchRecord, VariantRecord } from './generated/tuned.js';
import type { Search, Times, Variant, WeightedRow } from './search.js';

/** Winners, the other finalists, ranked variants, dropped ones, faulty ones. */
function standing({ final, status }: VariantRecord): number {
  if (final) return beatsNoise(final) ? 4 : 3;
  return ['dropped', 'ranked'].indexOf(status) + 1;
}

export const scoreOf = ({ final, speedup }: VariantRecord): number => (final?.speedup ?? speedup)?.score ?? 0;

/** A search as the tuned file holds it. `rows` are all of the group's, the skipped ones too. */
export function searchRecordOf(search: Search, rows: readonly WeightedRow[]): Pick<SearchRecord, 'rows' | 'variants'> {
  const column = (times: Times): RowTimes => rows.map(({ id }) => times.get(id) ?? null);
  const variantRecord = ({ params, status, reason, times, final }: Variant): VariantRecord => ({
    params,
    status,
    ...(reason === undefined ? { speedup: search.speedup(times) } : { reason }),
    times_ns: column(times),
    ...(final && {
      final: {
        rounds: final.rounds,
        speedup: final.speedup,
        noise: final.noise,
        times_ns: column(final.times),
        default_ns: column(final.defaultTimes),
      },
    }),
  });
  const total = sum(search.rows.map(({ weight }) => weight));
  return {
    rows: rows.map(({ id, weight }) => {
      const ns = search.defaultTimes.get(id) ?? null;
      return { id, weight: ns === null ? 0 : weight / total, default_ns: ns };
    }),
    variants: [...search.variants.values()]
      .map(variantRecord)
      .sort((a, b) => standing(b) - standing(a) || scoreOf(b) - scoreOf(a)),
  };
}

/** The variants of an earlier search that still say something about the rows that can run now. Finals are run anew. */
export function restoreVariants(record: SearchRecord, rows: readonly WeightedRow[]): Variant[] {
  return record.variants.flatMap(({ params, status, reason, times_ns }): Variant[] => {
    const times: Times = new Map();
    for (const [at, { id }] of record.rows.entries()) if (times_ns[at]) times.set(id, times_ns[at]);
    const known = rows.filter(({ id }) => times.has(id)).length;
    if (status !== 'ranked' && status !== 'dropped') return [{ params, status, reason: reason ?? '', times }];
    return known >= (status === 'ranked' ? rows.length : 1) ? [{ params, status, times }] : [];
  });
}
