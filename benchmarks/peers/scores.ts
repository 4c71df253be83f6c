// One figure for each family and kind of input, and their means.
import { geometricMean } from '../../src/base/geometric-mean.js';
import { ALL_FAMILIES, algorithmOf, type Family, MAIN_FAMILIES } from '../scoreboard/families.js';
import { isIn, meanRatio, type Pair, pairUp, pairWithCuda } from './pairs.js';
import type { SavedParts } from './parts.js';
import { distinct } from './tables.js';

export const COLUMNS = ['untuned', 'cold', 'small'] as const;

export type Columns = Record<(typeof COLUMNS)[number], Pair[]>;

export const MAIN = 'these ten';
export const ALL = 'all families';

export type Line = Family | typeof MAIN | typeof ALL;

const isMean = (line: Line): line is typeof MAIN | typeof ALL => line === MAIN || line === ALL;

export function meanOf(values: readonly (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? geometricMean(known) : undefined;
}

/** Select has many more rows of some algorithms than of others, so there each algorithm counts once. */
export function scoreOf(pairs: readonly Pair[], family: Line): number | undefined {
  if (isMean(family))
    return meanOf((family === ALL ? ALL_FAMILIES : MAIN_FAMILIES).map((name) => scoreOf(pairs, name)));
  const own = pairs.filter(isIn(family));
  const groupOf = ({ ours }: Pair): string => (family === 'select' ? algorithmOf(ours.meta) : '');
  return meanOf(distinct(own.map(groupOf)).map((group) => meanRatio(own.filter((pair) => groupOf(pair) === group))));
}

export function columnsOf(saved: SavedParts): Columns {
  const [untuned = [], cold = [], small = []] = COLUMNS.map((part) => {
    return saved[part] ? pairWithCuda(saved[part]) : [];
  });
  return { untuned, cold, small };
}

/** The parts that are held against our own cold rows. */
export const VARIANTS = ['page', 'defaults', 'chrome'] as const;

/** Each ratio is a row's time in that part over its time in the cold one. */
export function slowdownsIn(saved: SavedParts, part: (typeof VARIANTS)[number]): Pair[] {
  return pairUp(saved.cold?.ours.specializations ?? [], saved[part]?.ours.specializations ?? [], ({ id }) => id);
}
