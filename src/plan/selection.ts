import { messageOf, UsageError } from '../base/errors.js';
import { sameName } from './options.js';
import type { Specialization } from './specialization.js';

export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** Which specializations a run has. Plain data, so that the worker can make the same plan. */
export interface Selection {
  /** Regular expressions that a row's name or id must all match. */
  readonly filters?: readonly string[];
  /** Regular expressions that neither its name nor its id may match. */
  readonly excludes?: readonly string[];
  readonly algos?: readonly string[];
  /** Each as `--axis` takes it: `elements[pow2]=[20:24]`. */
  readonly axes?: readonly string[];
  /** Each as `--set` takes it: `NAME=VALUE`. */
  readonly set?: readonly string[];
  /** With more than one, each benchmark runs at each, and `size` joins the meta. */
  readonly sizes?: readonly number[];
  readonly shard?: Shard;
  /** Whether it may name what the plugins lack, as when they are an earlier version of those that it was made for. */
  readonly isLenient?: boolean;
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^\s*(\d{1,9})\s*\/\s*(\d{1,9})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError(`--shard takes K/N with K from 1 to N, such as 2/8, not ${JSON.stringify(text)}.`);
}

function compile(flag: string, pattern: string): RegExp {
  if (pattern === '') throw new UsageError(`${flag} takes a regular expression, not an empty value.`);
  try {
    return new RegExp(pattern);
  } catch (error) {
    const cause = messageOf(error).split(': ').at(-1);
    throw new UsageError(
      `${flag} ${JSON.stringify(pattern)} is no valid regular expression: ${cause}. ` +
        'Put a backslash before any of ( ) [ ] { } * + ? that is meant as text.',
    );
  }
}

/** Runs work, and stops it after so many seconds by throwing `tooLong()`. Only a runtime can do that. */
export type TimeLimit = <T>(secs: number, work: () => T, tooLong: () => Error) => T;

/** Gives the rows that are selected. */
export type Select = <T extends Pick<Specialization, 'id' | 'name' | 'meta'>>(rows: readonly T[]) => T[];

const PATTERN_SECS = 2;
const PATTERN_SECS_PER_ROW = 1e-4;

function sieve(flag: '--filter' | '--exclude', source: string, timeLimit: TimeLimit): Select {
  const pattern = compile(flag, source);
  return (rows) => {
    const secs = PATTERN_SECS + rows.length * PATTERN_SECS_PER_ROW;
    return timeLimit(
      secs,
      () => rows.filter(({ id, name }) => (pattern.test(name) || pattern.test(id)) === (flag === '--filter')),
      () =>
        new UsageError(
          `${flag} ${JSON.stringify(source)} takes longer than the limit of ${Math.round(secs)} s. ` +
            'Simplify it: a repeat within a repeat, as in (.*)*, can take years.',
        ),
    );
  };
}

/** Checks the patterns at once. */
export function selector(
  { filters = [], excludes = [], algos = [] }: Selection,
  timeLimit: TimeLimit = (_, work) => work(),
): Select {
  const sieves = [
    ...filters.map((pattern) => sieve('--filter', pattern, timeLimit)),
    ...excludes.map((pattern) => sieve('--exclude', pattern, timeLimit)),
  ];
  return (rows) =>
    sieves.reduce(
      (left, next) => next(left),
      rows.filter(({ meta }) => algos.length === 0 || algos.some((algo) => sameName(algo, meta.algo))),
    );
}

export function checkAlgos({ algos = [] }: Selection, all: readonly Specialization[]): void {
  const known = [...new Set(all.map(({ meta }) => meta.algo))].sort();
  const unknown = algos.find((algo) => !known.some((name) => sameName(name, algo)));
  if (unknown === undefined || known.length === 0) return;
  throw new UsageError(`--algo ${JSON.stringify(unknown)} names no algorithm. The algorithms are ${known.join(', ')}.`);
}

export function noMatch(selection: Selection, all: readonly Specialization[]): UsageError {
  const { filters = [], excludes = [], algos = [], axes = [] } = selection;
  const flags = Object.entries({ algo: algos, axis: axes, filter: filters, exclude: excludes })
    .flatMap(([flag, values]) => values.map((value) => `--${flag} '${value}'`))
    .join(' ');
  if (flags === '') return new UsageError('No plugin queued a benchmark. In register(), call executor.queue().');
  const [example] = selector({ algos })(all);
  const hint = example ? ` Patterns are regular expressions, tried on names such as "${example.name}".` : '';
  return new UsageError(`No specialization matches ${flags}.${hint} "primbench list" shows them all.`);
}
