import type { ChalkInstance } from 'chalk';
import { formatDuration, formatPercent, formatTime } from '../../analysis/report/numbers.js';
import { safeText } from '../../analysis/report/text.js';
import { wrapParts } from '../../analysis/report/wrap.js';

export interface Status {
  readonly name: string;
  readonly done: number;
  readonly total: number;
  readonly secsLeft?: number;
  readonly progress?: { batches: number; window: number; callNs: number; noisePercent: number };
}

const BAR_WIDTH = 16;

/** The lines under the table while a row is being measured. */
export function statusOf(
  { name, done, total, secsLeft, progress }: Status,
  chalk: ChalkInstance,
  columns: number,
): string {
  const filled = Math.round((BAR_WIDTH * done) / total);
  const bar = chalk.cyan('█'.repeat(filled)) + chalk.dim('░'.repeat(BAR_WIDTH - filled));
  const left = secsLeft === undefined ? '' : `, ${formatDuration(secsLeft)} left`;
  const [first, ...rest] = wrapParts(safeText(name), columns - 2);
  return `\n${bar} ${done}/${total}${left}  ${phaseOf(progress)}\n${chalk.dim(`${first}${rest.length > 0 ? ' …' : ''}`)}`;
}

function phaseOf(progress: Status['progress']): string {
  if (!progress) return 'setting up';
  const { batches, window, callNs, noisePercent } = progress;
  if (batches === 0) return 'warming up';
  return `batch ${batches}${batches < window ? `/${window}` : ''}: ${formatTime(callNs)} ±${formatPercent(noisePercent)}`;
}
