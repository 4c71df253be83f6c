import type { Params } from '../../api/params.js';
import { UsageError } from '../../base/errors.js';
import { expandNumbers, numberParser, parseList } from '../../plan/parse-values.js';
import type { Group } from './groups.js';
import type { Ranges } from './ranges.js';

function parseParam(text: string): [label: string, values: number[]] {
  const subject = `--param ${JSON.stringify(text)}`;
  const [, label, exponents, list = ''] = /^\s*([^=[\s]+)\s*(\[pow2\])?\s*=(.*)$/is.exec(text) ?? [];
  if (!label) throw new UsageError(`${subject} must be LABEL=VALUE, LABEL=[A,B] or LABEL=[START:END:STEP].`);
  const options = { subject, exponents: exponents !== undefined, parse: numberParser(subject) };
  return [label, expandNumbers(parseList(list, subject), options).sort((a, b) => a - b)];
}

function distinct<T>(flag: string, entries: [label: string, value: T][]): Record<string, T> {
  const twice = entries.find(([label], at) => entries.findIndex(([other]) => other === label) < at);
  if (twice) throw new UsageError(`${flag} names "${twice[0]}" twice.`);
  return Object.fromEntries(entries);
}

/** Gives the parameters that `--param` names their new values, in the groups that have them. */
export function narrow(groups: readonly Group[], flags: readonly string[]): Group[] {
  const given: Ranges = distinct('--param', flags.map(parseParam));
  const known = new Set(groups.flatMap(({ ranges }) => Object.keys(ranges)));
  const unknown = Object.keys(given).find((label) => !known.has(label));
  if (unknown !== undefined) {
    throw new UsageError(`--param: no selected benchmark has "${unknown}". They have ${[...known].join(', ')}.`);
  }
  return groups.map((group) => {
    const own = Object.entries(given).filter(([label]) => Object.hasOwn(group.ranges, label));
    return { ...group, ranges: { ...group.ranges, ...Object.fromEntries(own) } };
  });
}

/** `bs=64,ipt=1` */
export function parseBaseline(text: string): Params {
  const subject = `--baseline ${JSON.stringify(text)}`;
  const entries = text.split(',').map((item): [string, number] => {
    const [, label, value = ''] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(item) ?? [];
    if (!label) throw new UsageError(`${subject} must be LABEL=VALUE,LABEL=VALUE,…`);
    return [label, numberParser(subject)(value)];
  });
  return distinct('--baseline', entries);
}
