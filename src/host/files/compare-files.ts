import { apart, withoutCopies } from '../../analysis/compare/copies.js';
import { compare, compareBy, type CompareOptions, type Comparison, type Side } from '../../analysis/compare/index.js';
import { parseBy } from '../../analysis/compare/pair.js';
import { UsageError } from '../../base/errors.js';
import type { Select } from '../../plan/selection.js';
import { outcomesOf } from '../../results/model.js';
import { pathLabel } from './read-text.js';
import { readRepeats, refuseStdinTwice } from './read.js';

async function readSide(path: string): Promise<Side> {
  return { label: pathLabel(path), runs: withoutCopies(await readRepeats(path)) };
}

/** Selects among all rows at once, so that one time limit covers a pattern. */
function keepOf(sides: readonly Side[], select: Select): CompareOptions['keep'] {
  const keyOf = ({ id, name }: { id: string; name: string }): string => JSON.stringify([id, name]);
  const kept = new Set(
    select(sides.flatMap(({ runs }) => runs.flatMap(({ result }) => outcomesOf(result)))).map(keyOf),
  );
  return (row) => kept.has(keyOf(row));
}

/** Compares two paths or, given `by` as `KEY=VALUE`, the rows of one. */
export async function compareFiles(
  base: string,
  next: string | undefined,
  by: string | undefined,
  { select, ...options }: Omit<CompareOptions, 'keep'> & { readonly select: Select },
): Promise<Comparison> {
  if (by === undefined) {
    if (next === undefined) throw new UsageError('Name two results, BASE and NEW, or one with --by KEY=VALUE.');
    refuseStdinTwice([base, next]);
    const [before, after] = [await readSide(base), await readSide(next)];
    const [baseRuns, nextRuns] = apart(before.runs, after.runs);
    const sides = [
      { ...before, runs: baseRuns },
      { ...after, runs: nextRuns },
    ] as const;
    return compare(...sides, { ...options, keep: keepOf(sides, select) });
  }
  if (next !== undefined)
    throw new UsageError('--by compares the rows of one result. Leave out --by or the second file.');
  const [key, value] = parseBy(by);
  const side = await readSide(base);
  return compareBy(side, key, value, { ...options, keep: keepOf([side], select) });
}
