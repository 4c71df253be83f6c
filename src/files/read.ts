import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../base/errors.js';
import type { Run } from '../results/model.js';
import { type Layout, parseResult } from '../results/parse.js';
import { pathLabel, readText } from './read-text.js';

/** Reads and checks a result file, or stdin for `-`. */
export async function readRun(path: string): Promise<Run & { layout: Layout }> {
  const label = pathLabel(path);
  return { label, ...parseResult(await readText(path), label) };
}

export function refuseStdinTwice(paths: readonly string[]): void {
  if (paths.indexOf('-') !== paths.lastIndexOf('-')) {
    throw new UsageError('Only one of the files can be "-": stdin can be read just once.');
  }
}

export async function readRuns(paths: readonly string[]): Promise<Run[]> {
  refuseStdinTwice(paths);
  const runs: Run[] = [];
  for (const path of paths) runs.push(await readRun(path));
  return runs;
}

/** One file, or every `.json` and `.ndjson` file in a folder. */
export async function readRepeats(path: string): Promise<Run[]> {
  const isFolder = path !== '-' && (await stat(path).catch(() => undefined))?.isDirectory();
  if (!isFolder) return readRuns([path]);
  const names = (await readdir(path)).filter((name) => /^[^.].*\.(nd)?json$/i.test(name)).sort();
  if (names.length === 0) throw new UsageError(`The folder ${path} has no .json or .ndjson file.`);
  return readRuns(names.map((name) => join(path, name)));
}

/** An output never replaces a file that the command reads. */
export async function refuseToReplace(inputs: readonly string[], out: string, flag = '--out'): Promise<void> {
  const resolve = (path: string): Promise<string | undefined> => realpath(path).catch(() => undefined);
  const target = await resolve(out);
  if (target && (await Promise.all(inputs.map(resolve))).includes(target)) {
    throw new UsageError(`${flag} ${out} would replace a file that is being read. Name another file.`);
  }
}
