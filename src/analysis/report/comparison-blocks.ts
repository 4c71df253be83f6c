import type { ComparedRow, ComparedSide, Comparison, Verdict } from '../compare/index.js';
import {
  type Block,
  excerpt,
  heading,
  literal,
  paragraph,
  type Span,
  spanText,
  type Table,
  table,
  toned,
} from './blocks.js';
import { marksOf, SOFTWARE_CAVEAT } from './describe.js';
import { kernelBlocks } from './kernel-changes.js';
import { formatChange, formatTime } from './numbers.js';
import { OUTPUT_MARKS, outputAdvice, outputOutcome, outputTable } from './output-blocks.js';
import { count } from './text.js';

export const VERDICTS: Readonly<Record<Verdict, Span>> = {
  slower: toned('bad', 'slower'),
  faster: toned('good', 'faster'),
  unsure: toned('warning', 'unsure'),
  same: 'same',
};

const isPaired = (rows: readonly ComparedRow[]): boolean => rows.some(({ turns }) => turns);

function bestCells({ best }: ComparedRow): Span[] {
  return best ? [VERDICTS[best.verdict], `${formatChange(best.change_percent)} on ${best.label}`] : [];
}

/** The reasons to read a pair's change with care. */
export function pairMarks({ base, new: next, outputs }: ComparedRow): string[] {
  const marks = new Set([...marksOf(base), ...marksOf(next)]);
  if (outputs?.state === 'same') marks.delete('unverified');
  for (const mark of outputs ? OUTPUT_MARKS[outputs.state] : []) marks.add(mark);
  if (base.throttled_runs) marks.add('base throttled');
  if (next.throttled_runs) marks.add('new throttled');
  // The change is per item, so it is not the ratio of the two times shown where the counts differ.
  const itemRatio = next.time_ns / next.ns_per_item / (base.time_ns / base.ns_per_item);
  if (Math.abs(itemRatio - 1) > 1e-3) marks.add('item counts differ');
  return [...marks];
}

function rowCells(row: ComparedRow): Span[] {
  const { base, new: next, interval_percent: interval } = row;
  return [
    VERDICTS[row.verdict],
    formatChange(row.change_percent),
    interval ? `${formatChange(interval.low)} to ${formatChange(interval.high)}` : 'unknown',
    formatTime(base.time_ns),
    formatTime(next.time_ns),
    ...bestCells(row),
    toned('warning', pairMarks(row).join(', ')),
    literal(row.id),
  ];
}

function rowTable(rows: readonly ComparedRow[]): Table {
  const best = rows[0]?.best ? ['Vs best', ''] : [];
  return table(['Verdict', '>Change', '>Interval', '>Base', '>New', ...best, 'Note', 'Row'], rows.map(rowCells));
}

/** A reason of several lines, such as a compiler's, fits no cell. It comes once, however many rows have it. */
const longReasons = ({ lost }: Comparison): string[] => [
  ...new Set(lost.map(({ reason }) => reason).filter((reason) => reason.includes('\n'))),
];

function lostTable(comparison: Comparison): Table {
  const long = longReasons(comparison);
  const cell = (reason: string): Span =>
    long.includes(reason) ? `See ${long.length > 1 ? `(${long.indexOf(reason) + 1}) ` : ''}below.` : literal(reason);
  return table(
    ['Lost', 'Row', 'Reason'],
    comparison.lost.map(({ id, state, reason }) => [toned('bad', state), literal(id), cell(reason)]),
  );
}

function reasonBlocks(comparison: Comparison): Block[] {
  const long = longReasons(comparison);
  return long.flatMap((reason, at) => [...(long.length > 1 ? [paragraph(`(${at + 1})`)] : []), excerpt(reason)]);
}

function sideSpans({ label, runs, adapter }: ComparedSide): Span[] {
  return [literal(label), ` (${count(runs, 'run')} on `, literal(adapter), ')'];
}

export function sides(comparison: Comparison): Span[] {
  const rule = `Change in time per item; threshold ${comparison.threshold_percent}%.`;
  // Only `ab` shows a comparison in which nothing pairs.
  if (isPaired(comparison.rows) || comparison.rows.length === 0) {
    const [base, next, adapter] = [comparison.base.label, comparison.new.label, comparison.new.adapter].map(
      literal,
    ) as [Span, Span, Span];
    return ['Base ', base, ', new ', next, ', in turns on ', adapter, `. ${rule}`];
  }
  return ['Base ', ...sideSpans(comparison.base), ', new ', ...sideSpans(comparison.new), `. ${rule}`];
}

export function notesOf(comparison: Comparison): Span[] {
  const { base, new: next, rows, threshold_percent: threshold } = comparison;
  const suspects = rows.filter((row) => row.verdict === 'unsure' && row.change_percent > threshold).length;
  const repeats = base.runs > 1 && next.runs > 1 ? 'Add more repeats' : 'Compare folders of repeats';
  const cure = isPaired(rows) ? 'Raise --noise-timeout-secs' : `${repeats}, or use primbench ab,`;
  const advice = `The samples cannot confirm a slowdown of over ${threshold}% in ${count(suspects, 'unsure row')}. ${cure} to settle it.`;
  return [
    ...(base.is_software || next.is_software ? [SOFTWARE_CAVEAT] : []),
    ...comparison.notes.map(literal),
    ...(suspects > 0 ? [advice] : []),
    ...outputAdvice(comparison),
  ];
}

function notes(comparison: Comparison): Block[] {
  const all = notesOf(comparison);
  const isLong = (note: Span): boolean => spanText(note).includes('\n');
  const short = all.filter((note) => !isLong(note)).map((note) => [note]);
  return [...(short.length > 0 ? [table(['Notes'], short)] : []), ...all.filter(isLong).map(spanText).map(excerpt)];
}

function outcome(comparison: Comparison): Span[] {
  const { passed, counts, rows, lost, added, geometric_mean_percent: mean } = comparison;
  const tally = Object.entries({ ...counts, lost: lost.length, added: added.length })
    .filter(([name, amount]) => amount > 0 || name in counts)
    .map(([name, amount]) => `${amount} ${name}`);
  const verdict = passed ? toned('good', 'Passed') : toned('bad', 'Failed');
  return [
    verdict,
    `: ${tally.join(', ')}.`,
    rows.length > 0 ? ` Geometric mean ${formatChange(mean)}.` : '',
    ...outputOutcome(comparison),
  ];
}

/** Every row, worst first, and the outcome last, where a terminal leaves it in sight. */
export function comparisonBlocks(comparison: Comparison): Block[] {
  const tables = [lostTable(comparison), rowTable(comparison.rows), outputTable(comparison)].filter(
    ({ rows }) => rows.length > 0,
  );
  return [
    paragraph(...sides(comparison)),
    ...tables,
    ...reasonBlocks(comparison),
    ...kernelBlocks(comparison.rows),
    ...notes(comparison),
    paragraph(...outcome(comparison)),
  ];
}

/** The outcome first, then what changed. GitHub cuts a comment at 65,536 characters, so each table has a limit. */
export function pullRequestBlocks(comparison: Comparison): Block[] {
  const limit = 60;
  const withVerdict = (verdict: Verdict): ComparedRow[] => comparison.rows.filter((row) => row.verdict === verdict);
  const folded = (verdict: Verdict): Table => ({
    ...rowTable(withVerdict(verdict)),
    folded: `${verdict === 'same' ? 'Same' : 'Unsure'}: ${count(withVerdict(verdict).length, 'row')}`,
  });
  const tables = [
    lostTable(comparison),
    outputTable(comparison),
    rowTable(withVerdict('slower')),
    rowTable(withVerdict('faster').reverse()),
    folded('unsure'),
    folded('same'),
  ];
  const cut = (full: Table): Table => {
    const more = full.columns.map((_, at) => (at === 0 ? `${full.rows.length - limit} more` : ''));
    return full.rows.length > limit ? { ...full, rows: [...full.rows.slice(0, limit), more] } : full;
  };
  const shown = tables.filter(({ rows }) => rows.length > 0).map(cut);
  const details = [...reasonBlocks(comparison).slice(0, limit / 6), ...kernelBlocks(comparison.rows, limit / 6)];
  return [heading(...outcome(comparison)), paragraph(...sides(comparison)), ...notes(comparison), ...shown, ...details];
}
