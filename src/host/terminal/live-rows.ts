import type { ChalkInstance } from 'chalk';
import { marksOf, ownFiguresOf, runtimeText } from '../../analysis/report/describe.js';
import {
  formatByteRate,
  formatItemRate,
  formatPercent,
  formatSize,
  formatTime,
} from '../../analysis/report/numbers.js';
import { count, safeLines, safeText } from '../../analysis/report/text.js';
import { wrapParts } from '../../analysis/report/wrap.js';
import { type Context, deviceText, type Outcome, type Row } from '../../results/model.js';
import { profileText } from './live-profile.js';

export interface Style {
  readonly chalk: ChalkInstance;
  /** The terminal's width. Without one, each row is a single line that names its algorithm. */
  readonly columns?: number;
}

interface Column {
  readonly header: string;
  readonly width: number;
  /** The narrowest terminal that shows it. */
  readonly from?: number;
  cell(row: Row): string;
}

const COLUMNS: readonly Column[] = [
  { header: 'Time', width: 8, cell: (row) => formatTime(row.time_ns.median) },
  { header: 'Bytes', width: 9, cell: (row) => (row.bytes_per_second ? formatByteRate(row.bytes_per_second) : '') },
  { header: 'Items', width: 8, from: 110, cell: (row) => (row.uncounted ? '' : formatItemRate(row.items_per_second)) },
  { header: 'Copy', width: 5, cell: (row) => (row.percent_of_copy ? `${row.percent_of_copy.toFixed(0)}%` : '') },
  { header: 'Noise', width: 5, cell: (row) => formatPercent(row.noise_percent) },
  { header: '°C', width: 3, from: 120, cell: (row) => String(row.gpu_temp_celsius?.end ?? '') },
];

const GAP = '  ';

/** The text of the table that a run prints row by row. The figures come first, so that long names cannot move them. */
export class RowFormatter {
  readonly #columns: readonly Column[];
  readonly #indent: number;
  #algo: string | undefined;
  #workload: string | undefined;

  constructor(
    private readonly context: Context,
    private readonly style: Style,
  ) {
    this.#columns = COLUMNS.filter(({ from = 0 }) => from <= (style.columns ?? Infinity)).filter(
      ({ header }) => header !== '°C' || context.general.monitoring,
    );
    this.#indent = this.#columns.reduce((sum, { width }) => sum + width + GAP.length, 0);
  }

  header(): string {
    const { chalk, columns } = this.style;
    const { general, settings } = this.context;
    const ceiling = general.gpu.copy_bytes_per_second;
    const sizes = new Set(
      this.context.plugins.flatMap((plugin) => plugin.settings.sizes ?? plugin.settings.size ?? []),
    );
    const facts = [
      safeText(runtimeText(general.runtime)),
      count(general.specialization_count, 'row'),
      sizes.size === 1 && `size ${formatSize([...sizes][0] ?? 0)}`,
      settings.stream !== 'queued' && settings.stream,
      safeText(deviceText(general.gpu)),
      settings.hot && 'hot cache',
      settings.quick && 'quick',
      ceiling > 0 && `copy ceiling ${formatByteRate(ceiling)}`,
    ];
    const headers = `${this.#columns.map(({ header, width }) => header.padStart(width) + GAP).join('')}Specialization`;
    const rule = columns ? [chalk.dim('─'.repeat(Math.min(columns, 120)))] : [];
    return [
      chalk.bold(safeText(general.gpu.name)),
      facts.filter(Boolean).join(', '),
      '',
      chalk.bold(headers),
      ...rule,
      '',
    ].join('\n');
  }

  row(outcome: Outcome): string {
    const { chalk, columns } = this.style;
    const isNewAlgo = columns !== undefined && outcome.meta.algo !== this.#algo;
    this.#algo = outcome.meta.algo;
    const heading = isNewAlgo ? [chalk.cyan.bold(safeText(outcome.meta.algo))] : [];
    const workload = outcome.kind === 'row' ? outcome.workload : undefined;
    if (workload && (isNewAlgo || workload !== this.#workload)) heading.push(chalk.dim(safeText(workload)));
    this.#workload = workload;

    const name = safeText(columns ? outcome.name || outcome.meta.algo : `${outcome.meta.algo}/${outcome.name}`);
    const marks = outcome.kind === 'row' && outcome.timer !== 'none' ? marksOf(outcome) : [];
    const own = outcome.kind === 'row' ? safeText(ownFiguresOf(outcome).join(', ')) : '';
    const marked = [name, marks.length > 0 && `[${marks.join('; ')}]`, own && `→ ${own}`]
      .filter((part, at) => part || at === 0)
      .join(' ');
    const parts = columns ? wrapParts(marked, Math.max(20, columns - this.#indent)) : [marked];
    const lines = parts.map((part, at) => (at === 0 ? this.#figures(outcome) : ' '.repeat(this.#indent)) + part);
    return [
      ...heading,
      ...lines,
      ...(outcome.kind === 'row' ? this.#profile(outcome) : this.#reason(outcome)),
      '',
    ].join('\n');
  }

  #figures(outcome: Outcome): string {
    const { chalk } = this.style;
    const word = (text: string): string => text.padStart(8).padEnd(this.#indent);
    if (outcome.kind === 'failed') return chalk.red.bold(word('FAILED'));
    if (outcome.kind === 'skipped') return chalk.yellow(word('skipped'));
    if (outcome.timer === 'none') return word('dry');
    const paints: Record<string, ChalkInstance> = {
      Time: chalk.bold,
      Noise: outcome.noise_timeout ? chalk.red : chalk.green,
    };
    return this.#columns
      .map(({ header, width, cell }) => (paints[header] ?? String)(cell(outcome).padStart(width)) + GAP)
      .join('');
  }

  #profile(row: Row): string[] {
    return row.passes ? profileText(row).map((line) => this.style.chalk.dim(line)) : [];
  }

  #reason({ kind, reason }: Exclude<Outcome, { kind: 'row' }>): string[] {
    const { chalk, columns } = this.style;
    const lines = safeLines(reason).split('\n');
    // Only the first line is prose. The others may be source code, with a caret under it.
    const [first = '', ...rest] = lines;
    const wrapped = [...(columns ? wrapParts(first, columns - 10) : [first]), ...rest];
    return wrapped.map((line) => ' '.repeat(10) + (kind === 'failed' ? chalk.red : chalk.dim)(line));
  }
}
