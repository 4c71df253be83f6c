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

/** Checks the patterns at once, and gives the test that a specialization must pass. */
export function selector({
  filters = [],
  excludes = [],
  algos = [],
}: Selection): (row: Pick<Specialization, 'id' | 'name' | 'meta'>) => boolean {
  const wanted = filters.map((pattern) => compile('--filter', pattern));
  const unwanted = excludes.map((pattern) => compile('--exclude', pattern));
  return ({ id, name, meta }) => {
    const hits = (pattern: RegExp): boolean => pattern.test(name) || pattern.test(id);
    const hasAlgo = algos.length === 0 || algos.some((algo) => sameName(algo, meta.algo));
    return hasAlgo && wanted.every(hits) && !unwanted.some(hits);
  };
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
  const example = all.find(selector({ algos }));
  const hint = example ? ` Patterns are regular expressions, tried on names such as "${example.name}".` : '';
  return new UsageError(`No specialization matches ${flags}.${hint} "primbench list" shows them all.`);
}
