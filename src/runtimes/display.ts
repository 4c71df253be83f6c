import { hostname } from 'node:os';
import type { Plan } from '../plan/plan.js';
import { marksOf } from '../report/describe.js';
import { formatByteRate, formatItemRate, formatTime } from '../report/numbers.js';
import { count } from '../report/text.js';
import type { Outcome } from '../results/model.js';

/** A piece of what a visitor's screen shows of a job. All of it is plain text. */
export type Display =
  | { readonly part: 'title'; readonly title: string; readonly detail: string }
  | { readonly part: 'progress'; readonly name: string; readonly done: number; readonly total: number }
  | {
      readonly part: 'row';
      readonly kind: Outcome['kind'];
      readonly name: string;
      readonly figure: string;
      readonly detail: string;
    }
  | { readonly part: 'end'; readonly text: string };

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
  const detail = [bytes > 0 ? formatByteRate(bytes) : formatItemRate(items), ...marksOf(outcome)].join(' · ');
  return { part: 'row', kind, name, figure: formatTime(time_ns.median), detail };
}
