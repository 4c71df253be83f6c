// The scoreboard as it is printed.
import { median } from 'simple-statistics';
import { type Block, heading, paragraph, type Span, table, toned } from '../../src/analysis/report/blocks.js';
import { formatTime } from '../../src/analysis/report/numbers.js';
import type { Row } from '../../src/results/model.js';
import { ALL_FAMILIES, type Family, familyOf, MAIN_FAMILIES } from '../scoreboard/families.js';
import { CAP, capped, isIn, type Pair } from './pairs.js';
import { PART_NAMES, type SavedParts } from './parts.js';
import { scoreboardGoals } from './scoreboard-goals.js';
import { ALL, COLUMNS, type Columns, type Line, MAIN, meanOf, scoreOf, slowdownsIn, VARIANTS } from './scores.js';
import { conditions, distinct, goalBlocks, libraryBlocks, lossBlocks, RATIOS } from './tables.js';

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

/** A line's slowdown in each of `VARIANTS`, its share of the copy ceiling, and its CPU time. */
export function besideCells(saved: SavedParts, line: Line): string[] {
  const own = (saved.cold?.ours.specializations ?? []).filter(({ meta }) => familyOf(meta) === line);
  const ofCopy = meanOf(own.map((row) => row.percent_of_copy || undefined));
  const hostTimes = own.flatMap(({ host_ns }) => host_ns ?? []);
  return [
    ...VARIANTS.map((part) => scoreOf(slowdownsIn(saved, part), line)?.toFixed(2) ?? ''),
    ofCopy === undefined ? '' : `${ofCopy.toFixed(0)}%`,
    hostTimes.length > 0 ? formatTime(median(hostTimes)) : '',
  ];
}

function besideBlocks(saved: SavedParts, { cold }: Columns): Block[] {
  if (!saved.cold?.ours.specializations.length) return [];
  return [
    heading('Beside the ratios, cold'),
    paragraph(
      "Each factor is our time over that of the cold column: on a page's default device, without the tuned tables, or in Chrome.",
    ),
    table(
      ['family', '>page', '>no tables', '>Chrome', '>of the copy ceiling', '>CPU, a call'],
      linesOf(cold).map((family) => [family, ...besideCells(saved, family)]),
    ),
  ];
}

export function scoreboardBlocks(saved: SavedParts, columns: Columns): Block[] {
  return [
    ...PART_NAMES.map((part) =>
      saved[part] ? conditions(saved[part], `${part}: `) : paragraph(`${part}: not measured.`),
    ),
    RATIOS,
    paragraph('The peer is CUB. Thrust stands in where CUB has no such algorithm, and PyTorch for the top-k of rows.'),
    ...cappedBlocks(columns),
    heading('With every row as it is'),
    ratioTable(Object.entries(columns)),
    ...splitBlocks('Small inputs, by items', columns.small, ({ items }) => `2^${Math.log2(items)}`),
    ...splitBlocks('Untuned inputs, by kind', columns.untuned, ({ meta }) => String(meta.input).replace('_', ' ')),
    ...besideBlocks(saved, columns),
    ...COLUMNS.flatMap((part) => lossBlocks(columns[part], `${part}: `)),
    ...(saved.cold ? libraryBlocks(saved.cold.ours) : []),
    ...goalBlocks(scoreboardGoals(saved, columns)),
  ];
}
