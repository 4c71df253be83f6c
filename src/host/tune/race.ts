import { max, min } from 'simple-statistics';
import type { Params } from '../../api/params.js';
import type { Search, Times, Variant, WeightedRow } from './search.js';

// Nothing is dropped until this many variants have shown what each row can gain.
const SCOUTS = 2;
// How far behind the leader a variant may be: further if its other rows cost less than it already has.
const SLACK = { costly: 0.01, cheap: 0.1 };

function timesSeen(search: Search, id: string): number[] {
  const sound = [...search.variants.values()].filter(({ status }) => status === 'ranked' || status === 'dropped');
  return [search.defaultTimes, ...sound.map(({ times }) => times)].flatMap((times) => times.get(id) ?? []);
}

/** First the rows that tell variants apart the most for their cost. */
function byUsefulness(search: Search): WeightedRow[] {
  const usefulness = (row: WeightedRow): number => {
    const seen = timesSeen(search, row.id);
    return (row.weight * (1.01 - min(seen) / max(seen))) / search.cost([row]);
  };
  return search.rows
    .map((row) => ({ row, value: usefulness(row) }))
    .sort((a, b) => b.value - a.value)
    .map(({ row }) => row);
}

/**
 * Measures a variant row by row. It is dropped once it would trail the leader even if, on each row that is left,
 * it equalled the best time seen there.
 */
export async function race(search: Search, params: Params): Promise<Variant> {
  const variant: Variant = { params, times: new Map(), status: 'ranked' };
  const ranking = search.ranking();
  const leader = ranking.length < SCOUTS ? 0 : Math.max(1, ranking[0]?.score ?? 1);
  const hoped: Times = new Map(search.rows.map(({ id }) => [id, min(timesSeen(search, id))]));
  const rows = byUsefulness(search);
  const start = search.meter.now();

  for (const [at, { id }] of rows.entries()) {
    const slack = search.cost(rows.slice(at)) < search.meter.now() - start ? SLACK.cheap : SLACK.costly;
    if (search.speedup(hoped).score < leader * (1 - slack)) return { ...variant, status: 'dropped' };
    const ns = await search.time(variant, id);
    if (ns === undefined) break;
    variant.times.set(id, ns);
    hoped.set(id, ns);
  }
  return variant;
}
