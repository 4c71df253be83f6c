import { hostname } from 'node:os';
import { marksOf, ownFiguresOf, tallyOf } from '../../analysis/report/describe.js';
import { formatByteRate, formatItemRate, formatTime } from '../../analysis/report/numbers.js';
import { count } from '../../analysis/report/text.js';
import { ExitCode, PrimbenchError } from '../../base/errors.js';
import type { Plan } from '../../plan/plan.js';
import type { Display } from '../../protocol/display.js';
import type { Outcome, Result } from '../../results/model.js';

const MAX_NAMES = 3;

export function titleOf(command: string, { plugins, specializations, failures }: Plan): Display {
  const names = plugins.slice(0, MAX_NAMES).map(({ name }) => name);
  const title = names.join(', ') + (plugins.length > MAX_NAMES ? ` and ${plugins.length - MAX_NAMES} more` : '');
  return {
    part: 'title',
    title,
    detail: `${count(specializations.length, 'row')} of primbench ${command}, on ${hostname()}`,
    failures,
  };
}

/** `resumed` of the rows were taken from an earlier run's file. */
export function summaryOf(result: Result, resumed: number): Display {
  const earlier = resumed > 0 ? ` That includes ${count(resumed, 'row')} resumed from an earlier run.` : '';
  return { part: 'end', text: `${tallyOf(result)}.${earlier}`, isProblem: result.failed.length > 0 };
}

/** For a command that an error or Ctrl-C has ended. */
export function stopOf(error: Error): Display {
  const isInterrupt = error instanceof PrimbenchError && error.exitCode === ExitCode.interrupted;
  const text = isInterrupt ? 'The command was interrupted at its terminal.' : `The command failed. ${error.message}`;
  return { part: 'end', text, isProblem: true };
}

export function displayOf(outcome: Outcome): Display {
  const { kind, id: name } = outcome;
  if (kind !== 'row') return { part: 'row', kind, name, figure: kind, detail: outcome.reason };
  const { bytes_per_second: bytes, items_per_second: items, time_ns } = outcome;
  const detail = [
    bytes > 0 ? formatByteRate(bytes) : formatItemRate(items),
    ...ownFiguresOf(outcome),
    ...marksOf(outcome),
  ].join(' · ');
  return { part: 'row', kind, name, figure: formatTime(time_ns.median), detail };
}
