// One figure for each family and kind of input, and their means.
import { median } from 'simple-statistics';
import { type Block, heading, paragraph, type Span, table, toned } from '../../src/analysis/report/blocks.js';
import { formatTime } from '../../src/analysis/report/numbers.js';
import { geometricMean } from '../../src/base/geometric-mean.js';
import { outcomesOf, type Row } from '../../src/results/model.js';
import {
  ALL_FAMILIES,
  algorithmOf,
  type Family,
  familyOf,
  isSortOfWords,
  MAIN_FAMILIES,
} from '../scoreboard/families.js';
import { type Goal, furtherGoals } from './goals.js';
import { CAP, capped, isIn, meanRatio, type Pair, pairUp, pairWithCuda } from './pairs.js';
import { PART_NAMES, type SavedParts } from './parts.js';
import { conditions, distinct, goalBlocks, libraryBlocks, lossBlocks, RATIOS } from './tables.js';

export const COLUMNS = ['cold', 'small', 'untuned'] as const;

export type Columns = Record<(typeof COLUMNS)[number], Pair[]>;

const GOALS = {
  cold: { work: 'the ten main families, cold at the default size', target: 1.2, least: 1.08 },
  small: { work: 'the ten main families, small inputs back to back', target: 1, least: 0.85 },
  untuned: { work: 'the ten main families, untuned inputs', target: 1.1, least: 1 },
};

export const MAIN = 'these ten';
export const ALL = 'all families';

type Line = Family | typeof MAIN | typeof ALL;

export const isMean = (line: Line): line is typeof MAIN | typeof ALL => line === MAIN || line === ALL;

function meanOf(values: readonly (number | undefined)[]): number | undefined {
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
  const [cold = [], small = [], untuned = []] = COLUMNS.map((part) => {
    return saved[part] ? pairWithCuda(saved[part]) : [];
  });
  return { cold, small, untuned };
}

function ratioCell(ratio: number | undefined): Span {
  if (ratio === undefined) return '';
  return ratio < 1 ? toned('warning', ratio.toFixed(2)) : ratio.toFixed(2);
}

/** The main families, and the others that have rows. */
export const familiesIn = (pairs: readonly Pair[]): Family[] =>
  ALL_FAMILIES.filter((family) => MAIN_FAMILIES.includes(family) || pairs.some(isIn(family)));

export function linesOf(pairs: readonly Pair[]): Line[] {
  const further = familiesIn(pairs).slice(MAIN_FAMILIES.length);
  return [...MAIN_FAMILIES, MAIN, ...(further.length > 0 ? ([...further, ALL] as const) : [])];
}

/** A line for each family, and a column for each of these sets of pairs. */
function ratioTable(columns: readonly (readonly [title: string, pairs: readonly Pair[]])[]): Block {
  return table(
    ['family', ...columns.map(([title]) => `>${title}`)],
    linesOf(columns.flatMap(([, pairs]) => pairs)).map((family) => [
      family,
      ...columns.map(([, pairs]) => ratioCell(scoreOf(pairs, family))),
    ]),
  );
}

function splitBlocks(title: string, pairs: readonly Pair[], keyOf: (row: Row) => string): Block[] {
  const keys = distinct(pairs.map(({ ours }) => keyOf(ours))).sort();
  const columns = keys.map((key) => [key, pairs.filter(({ ours }) => keyOf(ours) === key)] as const);
  return pairs.length > 0 ? [heading(title), ratioTable(columns)] : [];
}

function cappedBlocks(columns: Columns): Block[] {
  return [
    heading(`With no row counted above ${CAP}`),
    ratioTable(COLUMNS.map((part) => [part, capped(columns[part])])),
  ];
}

/** A family's share of the copy ceiling, its CPU time, and its slowdown without the tuned tables and in Chrome. */
export function besideCells(saved: SavedParts, family: Family): string[] {
  const own = (saved.cold?.ours.specializations ?? []).filter(({ meta }) => familyOf(meta) === family);
  const ofCopy = meanOf(own.map((row) => row.percent_of_copy || undefined));
  const hostTimes = own.flatMap(({ host_ns }) => host_ns ?? []);
  const slowdowns = [saved.defaults, saved.chrome].map((part) => {
    const pairs = pairUp(own, part?.ours.specializations ?? [], ({ id }) => id);
    return scoreOf(pairs, family)?.toFixed(2) ?? '';
  });
  return [
    ofCopy === undefined ? '' : `${ofCopy.toFixed(0)}%`,
    hostTimes.length > 0 ? formatTime(median(hostTimes)) : '',
    ...slowdowns,
  ];
}

function besideBlocks(saved: SavedParts, { cold }: Columns): Block[] {
  if (!saved.cold?.ours.specializations.length) return [];
  return [
    heading('Beside the ratios, cold'),
    paragraph('The last two are our time without the tuned tables, and in Chrome, over the time of the cold column.'),
    table(
      ['family', '>of the copy ceiling', '>CPU, a call', '>no tables', '>Chrome'],
      familiesIn(cold).map((family) => [family, ...besideCells(saved, family)]),
    ),
  ];
}

function goalsOf(saved: SavedParts, columns: Columns): Goal[] {
  const overall = COLUMNS.map((part): Goal => {
    const outcomes = saved[part] ? outcomesOf(saved[part].ours) : [];
    const allRows = outcomes.filter(({ meta }) => MAIN_FAMILIES.includes(familyOf(meta) as Family)).length;
    // A mean that lacks a family is not the figure that the target is about.
    const isWhole = MAIN_FAMILIES.every((family) => columns[part].some(isIn(family)));
    const value = isWhole ? scoreOf(columns[part], MAIN) : undefined;
    return { ...GOALS[part], value, unit: '×', rows: columns[part].filter(isIn(...MAIN_FAMILIES)).length, allRows };
  });
  const sort = columns.small.find(({ ours }) => isSortOfWords(ours.meta) && ours.items === 2 ** 20);
  const work = 'sort of 2^20 u32 pairs, back to back';
  return [
    ...overall,
    { work, value: sort?.ratio, unit: '×', rows: sort ? 1 : 0, allRows: 1, target: 1.1, least: 0.8 },
    ...furtherGoals(columns.cold),
  ];
}

export function scoreboardBlocks(saved: SavedParts, columns: Columns): Block[] {
  return [
    ...PART_NAMES.map((part) =>
      saved[part] ? conditions(saved[part], `${part}: `) : paragraph(`${part}: not measured.`),
    ),
    RATIOS,
    heading('Against CUB'),
    paragraph('Thrust stands in where CUB has no such algorithm, and PyTorch for the top-k of rows.'),
    ratioTable(Object.entries(columns)),
    ...cappedBlocks(columns),
    ...splitBlocks('Small inputs, by items', columns.small, ({ items }) => `2^${Math.log2(items)}`),
    ...splitBlocks('Untuned inputs, by kind', columns.untuned, ({ meta }) => String(meta.input).replace('_', ' ')),
    ...besideBlocks(saved, columns),
    ...COLUMNS.flatMap((part) => lossBlocks(columns[part], `${part}: `)),
    ...(saved.cold ? libraryBlocks(saved.cold.ours) : []),
    ...goalBlocks(goalsOf(saved, columns)),
  ];
}
