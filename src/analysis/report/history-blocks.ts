import { groupBy } from '../../base/group-by.js';
import { byId } from '../../results/model.js';
import { MOST_CEILING_RATIO } from '../compare/checks.js';
import type { Commit } from '../history/commits.js';
import type { History, Series, Step } from '../history/index.js';
import { type Block, heading, literal, paragraph, type Span, table, toned } from './blocks.js';
import { VERDICTS } from './comparison-blocks.js';
import { marksOf, SOFTWARE_CAVEAT } from './describe.js';
import { formatChange, formatTime } from './numbers.js';
import { count } from './text.js';

export const verdictOf = ({ changePercent }: Step): 'slower' | 'faster' => (changePercent > 0 ? 'slower' : 'faster');

/** The reasons to read a step with care. */
export function stepMarks({ from, to, isLone }: Step): string[] {
  const rows = [...from.rows, ...to.rows];
  const machines = [...from.runs, ...to.runs].map(({ result }) => result.context.general);
  const ceilings = machines.map(({ gpu }) => (gpu.is_software ? 0 : gpu.copy_bytes_per_second)).filter(Boolean);
  return [
    ...(isLone ? ['unconfirmed'] : []),
    ...new Set(rows.flatMap(marksOf)),
    ...(new Set(rows.map(({ items }) => items)).size > 1 ? ['item counts differ'] : []),
    ...(new Set(machines.map(({ backend }) => backend.driver_version)).size > 1 ? ['new driver'] : []),
    ...(Math.max(...ceilings) > MOST_CEILING_RATIO * Math.min(...ceilings) ? ['ceiling moved'] : []),
  ];
}

/** The newest commit first, and in it the worst step first. */
function stepsOf({ series }: History): { step: Step; series: Series }[] {
  return series
    .flatMap((each) => each.steps.map((step) => ({ step, series: each })))
    .sort(
      (a, b) =>
        b.step.to.commit - a.step.to.commit ||
        b.step.changePercent - a.step.changePercent ||
        byId(a.series.latest, b.series.latest),
    );
}

/** `3 slower and 1 faster, at 2 commits. …` */
export function historyOutcome(history: History): string {
  const steps = stepsOf(history).map(({ step }) => step);
  const slower = steps.filter((step) => verdictOf(step) === 'slower').length;
  const where = count(new Set(steps.map(({ to }) => to.commit)).size, 'commit');
  return steps.length > 0
    ? `${count(steps.length, 'step')} at ${where}: ${slower} slower, ${steps.length - slower} faster.`
    : 'No row stepped.';
}

export function historyExtent({ commits, series, thresholdPercent }: History): string {
  const runs = count(commits.flatMap((commit) => commit.runs).length, 'run');
  const rows = count(new Set(series.map(({ latest }) => latest.id)).size, 'row');
  return `${runs} of ${count(commits.length, 'commit')}, with ${rows}. Steps in time per item; threshold ${thresholdPercent}%.`;
}

/** The reasons to read a whole history with care. */
export function historyCaveats({ commits, leftOut }: History): string[] {
  const contexts = commits.flatMap(({ runs }) => runs.map(({ result }) => result.context));
  const unnamed = commits.filter(({ hash }) => !hash).length;
  const unknown = commits.filter(({ hash, subject }) => hash && subject === undefined).length;
  // A curve that just ends would hide the worst regression of all.
  const failed = [...new Set(commits.at(-1)?.runs.flatMap(({ result }) => result.failed.map(({ id }) => id)))];
  const incomplete = contexts.filter(({ complete }) => !complete).length;
  return [
    contexts.some(({ general }) => general.gpu.is_software) && SOFTWARE_CAVEAT,
    failed.length > 0 && `Failed at the newest commit: ${count(failed.length, 'row')}, such as ${failed[0]}.`,
    commits.length === 1 && 'All of these runs are of one commit, so nothing can step.',
    unknown > 0 &&
      `Placed by the date of their first run, since git does not know them here: ${count(unknown, 'commit')}. ` +
        'Run "primbench report" in their repository to get its order.',
    unnamed > 0 && `Without a commit, and so placed by date: ${count(unnamed, 'run')}.`,
    incomplete > 0 && `Incomplete, and counted with the rows that were measured: ${count(incomplete, 'run')}.`,
    leftOut[0] && `Left out for having no times: ${count(leftOut.length, 'run')}, such as ${leftOut[0].label}.`,
  ].filter((caveat) => typeof caveat === 'string');
}

/** The steps, under the commits that made them. The outcome comes last, where a terminal leaves it in sight. */
export function historyBlocks(history: History): Block[] {
  const { commits, lines } = history;
  const cells = ({ step, series }: { step: Step; series: Series }): Span[] => [
    VERDICTS[verdictOf(step)],
    formatChange(step.changePercent),
    formatTime(step.beforeNs),
    formatTime(step.afterNs),
    literal(commits[step.from.commit]?.label ?? ''),
    literal(lines.length > 1 ? (lines[series.line]?.label ?? '') : ''),
    toned('warning', stepMarks(step).join(', ')),
    literal(series.latest.id),
  ];
  const byCommit = groupBy(stepsOf(history), ({ step }) => commits[step.to.commit] as Commit);
  return [
    paragraph(literal(history.label), `: ${historyExtent(history)}`),
    table(
      ['>Runs', 'Line'],
      lines.map(({ label, runs }) => [String(runs.length), literal(label)]),
    ),
    ...historyCaveats(history).map((caveat) => paragraph(toned('warning', 'Note: '), literal(caveat))),
    ...[...byCommit].flatMap(([{ label, date, subject }, steps]) => [
      heading(literal(label), ` (${date.slice(0, 10)})`, ...(subject ? [' ', literal(subject)] : [])),
      table(['Step', '>Change', '>Before', '>After', 'Since', 'Line', 'Note', 'Row'], steps.map(cells)),
    ]),
    paragraph(historyOutcome(history)),
  ];
}
