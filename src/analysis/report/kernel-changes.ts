// Where a pair's change is, for every format of a comparison.
import { groupBy } from '../../base/group-by.js';
import type { ComparedKernel, ComparedRow } from '../compare/index.js';
import { type Block, literal, paragraph, type Span, spanText, table } from './blocks.js';
import { formatChange, formatSize, formatTime } from './numbers.js';
import type { KernelChanges } from './page/data.js';
import { count } from './text.js';

const MOST_NAMES = 5;
const MOST_LINES = 12;
const STATES = { same: '', changed: 'changed', added: 'new', removed: 'gone' } as const;
const TITLES = ['>Change', '>Relative', '>Base', '>New', '>Calls', 'Code', 'Kernel'];

const hasMoved = ({ verdict }: ComparedRow): boolean => verdict === 'slower' || verdict === 'faster';
const timedKernels = ({ kernels = [] }: ComparedRow): ComparedKernel[] =>
  kernels.filter(({ change_ns }) => change_ns !== undefined);

function naming(lead: string, kernels: readonly ComparedKernel[]): Span[][] {
  if (kernels.length === 0) return [];
  const names = kernels.slice(0, MOST_NAMES).flatMap(({ label }) => [', ', literal(label)]);
  const more = kernels.length > MOST_NAMES ? ` and ${kernels.length - MOST_NAMES} more` : '';
  return [[lead, ...names.slice(1), `${more}.`]];
}

function countSentences({ base, new: next }: ComparedRow): Span[][] {
  const counts = [
    ['Dispatches', base.commands?.dispatches, next.commands?.dispatches, String],
    ['Draws', base.commands?.draws, next.commands?.draws, String],
    ['Submits', base.commands?.submits, next.commands?.submits, String],
    ['Memory', base.memory_bytes, next.memory_bytes, formatSize],
  ] as const;
  return counts.flatMap(([name, before, after, format]) =>
    before === undefined || after === undefined || format(before) === format(after)
      ? []
      : [[`${name} went from ${format(before)} to ${format(after)}.`]],
  );
}

function summaryOf(row: ComparedRow): Span[] {
  const { kernels = [], cause, same_commands } = row;
  const inState = (wanted: ComparedKernel['state']): ComparedKernel[] =>
    kernels.filter(({ state }) => state === wanted);
  const code = [
    ...naming('The code differs in ', inState('changed')),
    ...naming('Only in NEW: ', inState('added')),
    ...naming('Only in BASE: ', inState('removed')),
  ];
  const alike = same_commands
    ? 'Both sides ran the same shaders and commands.'
    : 'Both sides ran the same shaders, but not the same commands.';
  const sentences = [
    ...(cause === undefined ? [] : [['Most of the change is in ', literal(cause), '.']]),
    ...(code.length > 0 || same_commands === undefined ? code : [[alike]]),
    ...countSentences(row),
  ];
  return sentences.flatMap((sentence) => [' ', ...sentence]).slice(1);
}

function cellsOf({ label, state, base, new: next, change_ns = 0, change_percent }: ComparedKernel): Span[] {
  const calls = new Set([base, next].flatMap((side) => side?.calls ?? []));
  return [
    `${change_ns < 0 ? '-' : '+'}${formatTime(Math.abs(change_ns))}`,
    change_percent === undefined ? '' : formatChange(change_percent),
    ...[base, next].map((side) => (side?.time_ns === undefined ? '' : formatTime(side.time_ns))),
    [...calls].join(' to '),
    STATES[state],
    literal(label),
  ];
}

function kernelTable(kernels: readonly ComparedKernel[]): Block[] {
  const more = [...TITLES.slice(1).fill(''), `${kernels.length - MOST_LINES} more`];
  const lines = [...kernels.slice(0, MOST_LINES).map(cellsOf), ...(kernels.length > MOST_LINES ? [more] : [])];
  return lines.length > 0 ? [table(TITLES, lines)] : [];
}

/** For the rows that are slower or faster, then the others that were profiled. Rows with the same to say share a line. */
export function kernelBlocks(rows: readonly ComparedRow[], limit = Infinity): Block[] {
  const profiled = rows.filter((row) => !hasMoved(row) && timedKernels(row).length > 0);
  const told = [...rows.filter(hasMoved), ...profiled].filter((row) => summaryOf(row).length > 0);
  const groups = [
    ...groupBy(told, (row) => (timedKernels(row).length > 0 ? row : JSON.stringify(summaryOf(row)))).values(),
  ];
  const blocks = groups.slice(0, limit).flatMap((alike) => {
    const row = alike[0] as ComparedRow;
    const others = alike.length > 1 ? ` and ${count(alike.length - 1, 'more row')}` : '';
    return [paragraph(literal(row.id), `${others}: `, ...summaryOf(row)), ...kernelTable(timedKernels(row))];
  });
  const left = groups.slice(limit).flat().length;
  return left > 0 ? [...blocks, paragraph(`The kernels of ${count(left, 'more row')} are left out.`)] : blocks;
}

export function pageKernels(row: ComparedRow): KernelChanges | undefined {
  const summary = summaryOf(row).map(spanText).join('');
  const lines = timedKernels(row).map((kernel) => ({
    ns: kernel.change_ns ?? 0,
    cells: cellsOf(kernel).map(spanText),
  }));
  return summary || lines.length > 0 ? { summary, titles: TITLES, lines } : undefined;
}
