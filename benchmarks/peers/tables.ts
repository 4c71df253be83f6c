import { type Block, heading, literal, paragraph, type Span, table, toned } from '../../src/analysis/report/blocks.js';
import { formatTime } from '../../src/analysis/report/numbers.js';
import { compareValues } from '../../src/analysis/report/order.js';
import type { Result, Row } from '../../src/results/model.js';
import { familyOf, OF_TORCH } from '../scoreboard/families.js';
import type { Goal } from './goals.js';
import type { Saved } from './measure.js';
import { isIn, meanRatio, methodOf, type Pair, pairWithLibrary, typeOf, workOf } from './pairs.js';

const WORST_SHOWN = 10;

const SECTIONS = {
  select: isIn('select'),
  partition: isIn('partition'),
  sort: isIn('sort'),
  'scan and reduce': isIn('scan', 'reduce'),
  'by key': isIn('by key'),
  'segmented reduce': isIn('segmented reduce'),
  histogram: isIn('histogram'),
  'fill and predicate_iterator': isIn('fill', 'transform'),
  'gather and scatter': isIn('gather and scatter'),
  bounds: isIn('bounds'),
  'adjacent difference': isIn('adjacent difference'),
  'merge and merge sort': isIn('merge', 'merge sort'),
  'segmented sort': isIn('segmented sort'),
  'top-k': isIn('top-k'),
};

export const distinct = (values: readonly string[]): string[] => [...new Set(values)];

export function rowTable(pairs: readonly Pair[], peer: string): Block {
  const cells = ({ ours, peer: theirs, ratio }: Pair): Span[] => [
    formatTime(ours.time_ns.median),
    formatTime(theirs.time_ns.median),
    ratio < 1 ? toned('warning', ratio.toFixed(2)) : ratio.toFixed(2),
    literal(ours.id),
  ];
  return table(['>ours', `>${peer}`, '>ratio', 'row'], pairs.map(cells));
}

/** The geometric mean of the ratio, by kind of work and by the type of the data or keys. */
function typeTable(pairs: readonly Pair[]): Block {
  const types = distinct(pairs.map(typeOf)).sort(compareValues);
  const mean = (some: readonly Pair[]): string => (some.length > 0 ? meanRatio(some).toFixed(2) : '');
  const cells = (work: string): Span[] => {
    const own = pairs.filter((pair) => workOf(pair) === work);
    return [literal(work), ...types.map((type) => mean(own.filter((pair) => typeOf(pair) === type))), mean(own)];
  };
  // In Markdown, a title with angle brackets would be taken for a tag.
  const titles = types.map((type) => `>${type.replace(/<.*/, '')}`);
  return table(['work', ...titles, '>all'], distinct(pairs.map(workOf)).sort().map(cells));
}

function goalCells({ work, value, unit, target, least, rows, allRows }: Goal): Span[] {
  const show = (figure: number): string => `${figure.toFixed(unit === '%' ? 1 : 2)}${unit}`;
  const standing = (figure: number): Span => {
    const meets = (mark: number): boolean => (least > target ? figure <= mark : figure >= mark);
    if (meets(target)) return toned('good', 'target met');
    return meets(least) ? toned('warning', 'least met') : toned('bad', 'least missed');
  };
  const measured = value === undefined ? ['', 'not measured'] : [show(value), standing(value)];
  return [work, `${rows} of ${allRows}`, show(target), show(least), ...measured];
}

export function goalBlocks(goals: readonly Goal[]): Block[] {
  return [heading('Targets'), table(['work', '>rows', '>target', '>least', '>measured', ''], goals.map(goalCells))];
}

export function conditions({ ours, cub, torch }: Saved, title = ''): Block {
  const { general, settings, complete } = ours.context;
  const builtIn = (rows: readonly Pick<Row, 'meta'>[]): number => rows.filter(({ meta }) => familyOf(meta)).length;
  return paragraph(
    `${title}primbench on `,
    literal(general.gpu.name),
    `, ${methodOf(ours)}${settings.quick ? ', with --quick' : ''}${complete ? '' : ', incomplete'}: `,
    `${builtIn(ours.specializations)} rows measured, ${builtIn(ours.skipped)} skipped, ${builtIn(ours.failed)} failed.`,
    ...Object.entries({ CUB: cub, PyTorch: torch }).flatMap(([name, peer]) =>
      peer ? [` ${name} on `, literal(peer.context.general.gpu.name), `: ${peer.specializations.length} rows.`] : [],
    ),
    general.gpu.is_software ? " That adapter is software, so these figures are a CPU's." : '',
  );
}

export const RATIOS = paragraph("A ratio is the peer's time over ours: above 1, ours is faster.");

function section(title: string, pairs: readonly Pair[], make: (pairs: readonly Pair[]) => Block): Block[] {
  return pairs.length > 0 ? [heading(title), make(pairs)] : [];
}

export function lossBlocks(pairs: readonly Pair[], title = ''): Block[] {
  const lost = pairs.filter(({ ratio }) => ratio < 1).sort((a, b) => a.ratio - b.ratio);
  const count = `The peer is faster in ${lost.length} of ${pairs.length} rows, and most in these`;
  return section(title + count, lost.slice(0, WORST_SHOWN), (some) => rowTable(some, 'peer'));
}

export function libraryBlocks(ours: Result): Block[] {
  return [
    ...section('Against luma.gl', pairWithLibrary(ours, 'luma'), (pairs) => rowTable(pairs, 'luma.gl')),
    ...section('Against stoneberry', pairWithLibrary(ours, 'stoneberry'), (pairs) => rowTable(pairs, 'stoneberry')),
    ...ours.failed.map(({ id, reason }) => paragraph(literal(id), ' failed: ', literal(reason))),
  ];
}

export function typeBlocks(cub: readonly Pair[]): Block[] {
  return [
    ...Object.entries(SECTIONS).flatMap(([name, isOwn]) =>
      section(`${name} against CUB, geometric means`, cub.filter(isOwn), typeTable),
    ),
    ...section(`${OF_TORCH} against PyTorch, geometric means`, cub.filter(isIn(OF_TORCH)), typeTable),
  ];
}
