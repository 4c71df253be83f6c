// What a run says before its first row and after its last.
import { sum } from 'simple-statistics';
import { rankingOf } from '../../analysis/compare/fastest.js';
import { axesOf } from '../../analysis/report/describe.js';
import { DEFAULT_THRESHOLD } from '../../analysis/report/formats.js';
import { formatDuration } from '../../analysis/report/numbers.js';
import { count, safeText } from '../../analysis/report/text.js';
import type { Result, Row } from '../../results/model.js';

const LONG_SECS = 60;

/** Takes the least time of each row that is still to be measured. */
export function leastTimeText(rowSecs: readonly number[], algos: number): string | undefined {
  const secs = sum([...rowSecs]);
  if (secs < LONG_SECS) return undefined;
  const fewer = algos > 1 ? '--algo NAME' : '--filter REGEX';
  return (
    `Measuring ${count(rowSecs.length, 'row')} takes at least ${formatDuration(secs)}, if none is skipped. ` +
    `For a first look, add --quick, or choose rows with ${fewer}.`
  );
}

export function fastestText(result: Result): string | undefined {
  const ranking = rankingOf(result, DEFAULT_THRESHOLD);
  if (!ranking) return undefined;
  const { fastest, close, beaten } = ranking;
  const axesIn = (row: Row): string[] => axesOf({ kind: 'row', ...row }).map((axis) => axis.join('='));
  const shared = result.specializations.map(axesIn).reduce((a, b) => a.filter((axis) => b.includes(axis)));
  const label = (row: Row): string =>
    axesIn(row)
      .filter((axis) => !shared.includes(axis))
      .join(' ') || row.id;
  const leads = [...new Set([beaten[0], ...beaten.slice(-1)])].map(
    (row) => `${(fastest.items_per_second / row.items_per_second).toFixed(2)} times as fast as ${label(row)}`,
  );
  const rivals = close.length > 3 ? count(close.length, 'other row') : close.map(label).join(' or ');
  const doubt = rivals && ` It is not clearly faster than ${rivals}.`;
  return safeText(
    `Fastest${fastest.verified ? '' : ' (unverified)'}: ${label(fastest)}, ${leads.join(' and ')}.${doubt}`,
  );
}
