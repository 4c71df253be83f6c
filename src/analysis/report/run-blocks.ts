import { groupBy } from '../../base/group-by.js';
import type { Outcome, Row, Run } from '../../results/model.js';
import { type Block, heading, literal, paragraph, type Span, type Table, table, toned } from './blocks.js';
import { caveatsOf, factsOf, inReadingOrder, marksOf, ownFiguresOf, tallyOf } from './describe.js';
import { formatByteRate, formatItemRate, formatPercent, formatTime } from './numbers.js';
import { PROFILE_TITLES, profileCells, profileLines, workText } from './profile.js';

const FIGURES: Readonly<Record<string, (row: Row) => string>> = {
  '>Time': (row) => formatTime(row.time_ns.median),
  '>Throughput': (row) => (row.bytes_per_second > 0 ? formatByteRate(row.bytes_per_second) : ''),
  '>Of copy': (row) => (row.percent_of_copy > 0 ? formatPercent(row.percent_of_copy) : ''),
  '>Items': (row) => (row.uncounted ? '' : formatItemRate(row.items_per_second)),
  '>Noise': (row) => formatPercent(row.noise_percent),
};

function rowCells(row: Row, hasOwn: boolean): Span[] {
  const figures = Object.values(FIGURES).map((figure) => (row.timer === 'none' ? '' : figure(row)));
  const own = hasOwn ? [literal(ownFiguresOf(row).join(', '))] : [];
  return [...figures, ...own, toned('warning', marksOf(row).join(', ')), literal(row.name || row.id)];
}

function profileTable(rows: readonly Row[]): Table {
  const lines = rows.flatMap((row) =>
    profileLines(row).map((line, at) => [
      ...profileCells(line),
      literal(line.label),
      at === 0 ? workText(row) : '',
      literal(at === 0 ? row.name || row.id : ''),
    ]),
  );
  const name = rows.some(({ kernels }) => kernels) ? 'Kernel' : 'Pass';
  return table([...PROFILE_TITLES.map((title) => `>${title}`), name, 'Work', 'Specialization'], lines);
}

function algorithmBlocks(algo: string, outcomes: readonly Outcome[]): Block[] {
  const measured = outcomes.filter((outcome) => outcome.kind === 'row');
  const hasOwn = measured.some((row) => ownFiguresOf(row).length > 0);
  const rows = measured.map((row) => rowCells(row, hasOwn));
  const unmeasured = outcomes
    .filter((outcome) => outcome.kind !== 'row')
    .map(({ kind, name, id, reason }) => [
      toned(kind === 'failed' ? 'bad' : 'warning', kind),
      literal(name || id),
      literal(reason),
    ]);
  const tables = [
    table([...Object.keys(FIGURES), ...(hasOwn ? ['Own units'] : []), 'Note', 'Specialization'], rows),
    profileTable(measured),
    table(['Status', 'Specialization', 'Reason'], unmeasured),
  ];
  return [heading(literal(algo)), ...tables.filter((each) => each.rows.length > 0)];
}

/** The report of a run: the machine, then a table for each algorithm. */
export function runBlocks({ label, result }: Run): Block[] {
  const byAlgorithm = groupBy(inReadingOrder(result), ({ meta }) => meta.algo);
  const facts = factsOf(result).map(([name, value]) => [name, literal(value)]);
  return [
    table(['', ''], [['File', literal(label)], ...facts, ['Rows', tallyOf(result)]]),
    ...caveatsOf(result).map((caveat) => paragraph(toned('warning', 'Note: '), literal(caveat))),
    ...[...byAlgorithm].flatMap(([algo, outcomes]) => algorithmBlocks(algo, outcomes)),
  ];
}
