import { UsageError } from '../base/errors.js';
import { pathLabel } from '../files/read-text.js';
import { readRepeats, refuseStdinTwice } from '../files/read.js';
import { compare, compareBy, type CompareOptions, type Comparison, type Side } from './index.js';

async function readSide(path: string): Promise<Side> {
  return { label: pathLabel(path), runs: await readRepeats(path) };
}

/** Compares two paths or, given `by` as `KEY=VALUE`, the rows of one. */
export async function compareFiles(
  base: string,
  next: string | undefined,
  by: string | undefined,
  options: CompareOptions,
): Promise<Comparison> {
  if (by === undefined) {
    if (next === undefined) throw new UsageError('Name two results, BASE and NEW, or one with --by KEY=VALUE.');
    refuseStdinTwice([base, next]);
    return compare(await readSide(base), await readSide(next), options);
  }
  if (next !== undefined)
    throw new UsageError('--by compares the rows of one result. Leave out --by or the second file.');
  const [, key, value] = /^([^=]+)=(.+)$/s.exec(by) ?? [];
  if (!key || !value) throw new UsageError(`--by takes KEY=VALUE, such as impl=luma, not ${JSON.stringify(by)}.`);
  return compareBy(await readSide(base), key.trim(), value.trim(), options);
}
