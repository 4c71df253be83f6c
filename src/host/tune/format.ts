import type { ChalkInstance } from 'chalk';
import { count, safeText } from '../../analysis/report/text.js';
import type { SearchRecord, TunedGroup, VariantRecord } from './generated/tuned.js';
import type { Ranges } from './ranges.js';
import { scoreOf } from './record.js';
import { paramsText } from './space.js';

const SHOWN_VARIANTS = 5;
const SHOWN_FAULTS = 3;

const whole = (amount: number): string => amount.toLocaleString('en-US');

export interface SpaceCounts {
  readonly id: string;
  readonly rows: number;
  readonly ranges: Ranges;
  readonly points: number;
  readonly allowed: number;
}

export function formatCounts(groups: readonly SpaceCounts[]): string {
  const lines = groups.map(({ id, rows, ranges, points, allowed }) => {
    const factors = Object.entries(ranges).map(([label, values]) => `${values.length} ${label}`);
    return `${id}  ${count(rows, 'row')}, ${factors.join(' × ')} = ${whole(points)} points, ${whole(allowed)} allowed`;
  });
  return lines.map((line) => `${safeText(line)}\n`).join('');
}

/** `84 of 1,216 variants tried` */
export function triedText({ variants, allowed }: SearchRecord): string {
  return `${whole(variants.length)} of ${whole(allowed)} variants tried`;
}

/** What the group's parameters are, and on what grounds. */
export function verdictText({ verdict, params, reason, search }: TunedGroup): string {
  if (!search) return `failed: ${reason}`;
  const base = Object.keys(search.baseline).length > 0 ? 'the baseline' : 'the default';
  const chosen = search.variants.find((variant) => paramsText(variant.params) === paramsText(params));
  if (!chosen)
    return verdict === 'default'
      ? `nothing beat ${base} by more than the noise`
      : `unfinished: nothing beat ${base} so far`;
  return `${verdict}: ${paramsText(params)} is ${scoreOf(chosen).toFixed(3)}× as fast as ${base}`;
}

function variantLine({ params, speedup, final }: VariantRecord): string {
  const { score, min, mean, max } = final?.speedup ?? speedup ?? {};
  const figures = [score, min, mean, max].map((figure) => figure?.toFixed(3) ?? '');
  return tableLine([...figures, final ? `±${final.noise.toFixed(3)}` : 'one run'], paramsText(params));
}

function tableLine(cells: readonly string[], last: string): string {
  return `${cells.map((cell) => cell.padStart(9)).join('')}  ${safeText(last)}`;
}

function searchLines(search: SearchRecord, chalk: ChalkInstance): string[] {
  const { variants, rows } = search;
  const tally = [...new Set(variants.map(({ status }) => status))].map(
    (status) => `, ${variants.filter((variant) => variant.status === status).length} ${status}`,
  );
  const skipped = rows.filter(({ default_ns }) => default_ns === null).length;
  const ranked = variants.filter(({ status }) => status === 'ranked').slice(0, SHOWN_VARIANTS);
  const faulty = variants.filter(({ reason }) => reason !== undefined).slice(0, SHOWN_FAULTS);
  return [
    `  ${triedText(search)} on ${count(rows.length - skipped, 'row')}${skipped ? ` (${skipped} more skipped)` : ''}${tally.join('')}`,
    ...(ranked.length > 0 ? [chalk.dim(tableLine(['score', 'min', 'mean', 'max', 'noise'], 'parameters'))] : []),
    ...ranked.map(variantLine),
    ...faulty.map(({ status, params, reason = '' }) =>
      chalk.red(safeText(`  ${status}: ${paramsText(params)} on ${reason.split('\n')[0]}`)),
    ),
  ];
}

const COLOURS = { tuned: 'green', default: 'reset', unfinished: 'yellow', failed: 'red' } as const;

export function formatGroup(group: TunedGroup, chalk: ChalkInstance): string {
  const head = `${chalk.bold(safeText(group.id))}  ${chalk[COLOURS[group.verdict ?? 'default']](safeText(verdictText(group)))}`;
  return [head, ...(group.search ? searchLines(group.search, chalk) : []), ''].join('\n');
}
