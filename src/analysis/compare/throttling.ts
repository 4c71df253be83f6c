import type { ComparedRow } from '../../results/generated/comparison.js';
import type { Run } from '../../results/model.js';
import type { Judged } from './verdict.js';

// Throttling passes for a regression in NEW, and hides one in BASE.

type Side = 'base' | 'new';
type Repeats = Readonly<Record<Side, readonly Run[]>>;

const SIDES = ['base', 'new'] as const;

/** The share of NEW's runs in which a row was throttled, less that of BASE's. */
function excessInNew(row: ComparedRow, repeats: Repeats): number {
  const share = (side: Side): number => (row[side].throttled_runs ?? 0) / repeats[side].length;
  return share('new') - share('base');
}

/** A row that only keeps up with a throttled BASE may be slower by as much as BASE was held back. */
export function allowingForThrottling(row: ComparedRow, repeats: Repeats): ComparedRow {
  return row.verdict === 'same' && excessInNew(row, repeats) < 0 ? { ...row, verdict: 'unsure' } : row;
}

/**
 * Some cards throttle in every run, and some kernels do not mind. So it is an objection only where the side that had
 * more of it is slower by an amount that would earn a verdict.
 */
export function throttleObjections(judged: readonly Judged[], repeats: Repeats): string[] {
  return SIDES.flatMap((side) => {
    const sign = side === 'new' ? 1 : -1;
    const ids = judged
      .filter(({ row }) => sign * excessInNew(row, repeats) > 0)
      .filter(({ row, leastPercent }) => sign * row.change_percent > leastPercent)
      .map(({ row }) => (side === 'new' ? row.id : row.base_id));
    if (ids.length === 0) return [];
    const slowed = new Set(ids);
    const files = repeats[side]
      .filter(({ result }) => result.specializations.some((row) => row.throttled && slowed.has(row.id)))
      .map(({ label }) => label);
    return [
      `the GPU was throttled in ${files.join(', ')}, where ${ids.length} of the rows took longer, such as "${ids[0]}". ` +
        'Measure them again with run --resume --retry-throttled SECS',
    ];
  });
}

export function throttleNotes(rows: readonly ComparedRow[]): string[] {
  return SIDES.flatMap((side) => {
    const count = rows.filter((row) => row[side].throttled_runs).length;
    const risk = side === 'new' ? 'look like' : 'hide';
    return count === 0
      ? []
      : [`The GPU was throttled during ${count} of the rows of ${side.toUpperCase()}, which can ${risk} a regression.`];
  });
}
