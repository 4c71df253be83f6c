import { hostname } from 'node:os';
import { marksOf, ownFiguresOf } from '../../analysis/report/describe.js';
import { formatByteRate, formatItemRate, formatTime } from '../../analysis/report/numbers.js';
import { count } from '../../analysis/report/text.js';
import type { Plan } from '../../plan/plan.js';
import type { Display } from '../../protocol/display.js';
import type { Outcome } from '../../results/model.js';

export function titleOf(command: string, { plugins, specializations }: Plan): Display {
  const title = plugins.map(({ name }) => name).join(', ');
  return {
    part: 'title',
    title,
    detail: `${count(specializations.length, 'row')} of primbench ${command}, on ${hostname()}`,
  };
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
