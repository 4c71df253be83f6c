import { sum } from 'simple-statistics';
import { formatTime } from '../../analysis/report/numbers.js';
import { PROFILE_TITLES, profileCells, profileLines, workText } from '../../analysis/report/profile.js';
import { safeText } from '../../analysis/report/text.js';
import type { Row } from '../../results/model.js';

const MOST_KERNELS = 20;
const TITLES = [...PROFILE_TITLES, 'Kernel'];

/** The lines under a row of `--profile`: where the GPU's time goes, and what the call costs otherwise. */
export function profileText(row: Row): string[] {
  const all = profileLines(row);
  const rest = all.splice(MOST_KERNELS);
  if (rest.length > 0) {
    const total = (key: 'ns' | 'percent' | 'calls'): number => sum(rest.map((line) => line[key] ?? 0));
    all.push({ label: `${rest.length} more`, ns: total('ns'), percent: total('percent'), calls: total('calls') });
  }
  const cells = all.map((line) => [...profileCells(line), safeText(line.label)]);
  const lines = cells.length > 0 ? [TITLES, ...cells] : [];
  const widths = TITLES.slice(0, -1).map((_, at) => Math.max(...lines.map((line) => line[at]?.length ?? 0)));
  const costs = `${formatTime(row.host_ns ?? 0)} on the CPU, and ${formatTime(row.first_call_ns ?? 0)} for the first call`;
  return [
    ...lines.map((line) => line.map((cell, at) => cell.padStart(widths[at] ?? 0)).join('  ')),
    [workText(row), costs].filter(Boolean).join('; '),
  ].map((line) => `    ${line}`);
}
