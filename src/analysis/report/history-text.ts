// What every report says about a history, in the same words.
import { MOST_CEILING_RATIO } from '../compare/checks.js';
import type { StatusChange } from '../history/gaps.js';
import type { History, Series } from '../history/index.js';
import type { Step } from '../history/steps.js';
import { literal, type Span } from './blocks.js';
import { marksOf, SOFTWARE_CAVEAT } from './describe.js';
import { count } from './text.js';

const MOST_NAMED = 3;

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

export function statusMarks({ status, isOngoing }: StatusChange): string[] {
  return isOngoing ? [status === 'failed' ? 'still failing' : 'still skipped'] : [];
}

const rowsIn = (series: readonly Series[]): number => new Set(series.map(({ id }) => id)).size;

function tally(steps: readonly Step[]): string {
  const slower = steps.filter((step) => verdictOf(step) === 'slower').length;
  return `${slower} slower, ${steps.length - slower} faster`;
}

function failuresText({ series, commits }: History): Span[][] {
  const failures = series.flatMap((each) =>
    each.statusChanges.filter(({ status }) => status === 'failed').map((change) => ({ ...each, ...change })),
  );
  const ongoing = failures.filter(({ isOngoing }) => isOngoing).sort((a, b) => b.to - a.to);
  const [failing, past] = [rowsIn(ongoing), rowsIn(failures) - rowsIn(ongoing)];
  const labels = [...new Set(ongoing.map(({ to }) => commits[to]?.label))];
  const since = labels.slice(0, MOST_NAMED).join(', ') + (labels.length > MOST_NAMED ? ' and earlier' : '');
  return [
    ...(failing > 0 ? [[`${count(failing, 'row')} still failing, since `, literal(since), '.']] : []),
    ...(past > 0 ? [[`${count(past, 'row')} failed only at earlier commits.`]] : []),
  ];
}

/** A sentence for the steps, and then one for each other kind of finding that there is. */
export function historyOutcome(history: History): Span[][] {
  const [steps, creeps] = [history.series.flatMap((each) => each.steps), history.series.flatMap((each) => each.creeps)];
  const where = count(new Set(steps.map(({ to }) => to.commit)).size, 'commit');
  return [
    [steps.length > 0 ? `${count(steps.length, 'step')} at ${where}: ${tally(steps)}.` : 'No row stepped.'],
    ...(creeps.length > 0 ? [[`${count(creeps.length, 'gradual change')}: ${tally(creeps)}.`]] : []),
    ...failuresText(history),
  ];
}

export function historyExtent({ commits, series, thresholdPercent }: History): string {
  const runs = count(commits.flatMap((commit) => commit.runs).length, 'run');
  const rows = count(rowsIn(series), 'row');
  return `${runs} of ${count(commits.length, 'commit')}, with ${rows}. Steps in time per item; threshold ${thresholdPercent}%.`;
}

/** The reasons to read a whole history with care. */
export function historyCaveats({ commits }: History): string[] {
  const contexts = commits.flatMap(({ runs }) => runs.map(({ result }) => result.context));
  const unnamed = commits.filter(({ hash }) => !hash).length;
  const unknown = commits.filter(({ hash, subject }) => hash && subject === undefined).length;
  const incomplete = contexts.filter(({ complete }) => !complete).length;
  return [
    contexts.some(({ general }) => general.gpu.is_software) && SOFTWARE_CAVEAT,
    commits.length === 1 && 'All of these runs are of one commit, so nothing can step.',
    unknown > 0 &&
      `Placed by the date of their first run, since git does not know them here: ${count(unknown, 'commit')}. ` +
        'Run "primbench report" in their repository to get its order.',
    unnamed > 0 && `Without a commit, and so placed by date: ${count(unnamed, 'run')}.`,
    incomplete > 0 && `Incomplete, and counted with the rows that were measured: ${count(incomplete, 'run')}.`,
  ].filter((caveat) => typeof caveat === 'string');
}
