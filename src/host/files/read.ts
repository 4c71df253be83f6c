import { readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { UsageError } from '../../base/errors.js';
import type { Run } from '../../results/model.js';
import { type Layout, parseResult } from '../../results/parse.js';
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

/** The `.json` and `.ndjson` files of a folder, less hidden ones, or undefined for what is no folder. */
async function resultsIn(path: string, recursive = false): Promise<string[] | undefined> {
  if (path === '-' || !(await stat(path).catch(() => undefined))?.isDirectory()) return undefined;
  const names = (await readdir(path, { recursive }))
    .filter((name) => /\.(nd)?json$/i.test(name) && !name.split(sep).some((part) => part.startsWith('.')))
    .sort();
  if (names.length === 0) throw new UsageError(`The folder ${path} has no .json or .ndjson file.`);
  return names.map((name) => join(path, name));
}

/** One file, or those in a folder. */
export async function readRepeats(path: string): Promise<Run[]> {
  return readRuns((await resultsIn(path)) ?? [path]);
}

/** The runs of some files and folders. What cannot be read in a folder is left out, and `unread` says why. */
export async function readTrees(
  paths: readonly string[],
): Promise<{ folders: string[]; runs: Run[]; unread: string[] }> {
  refuseStdinTwice(paths);
  const [folders, runs, unread]: [string[], Run[], string[]] = [[], [], []];
  for (const path of paths) {
    const files = await resultsIn(path, true);
    if (files) folders.push(path);
    for (const file of files ?? [path]) {
      try {
        runs.push(await readRun(file));
      } catch (error) {
        if (!files || !(error instanceof UsageError)) throw error;
        unread.push(error.message);
      }
    }
  }
  if (runs.length === 0)
    throw new UsageError([`No result in ${folders.join(', ')} can be read:`, ...unread].join('\n  '));
  return { folders, runs, unread };
}
