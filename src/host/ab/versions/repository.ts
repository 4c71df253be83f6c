import type { ExecaError } from 'execa';
import { mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import type { Checkout } from '../../../protocol/plugin-source.js';
import { isWithin, moved } from '../../discovery/paths.js';
import { git } from '../../files/git.js';
import { type Gap, writeTree } from '../tree.js';
import { foldersUp } from './pins.js';

export const OTHER_BASES = 'name another file as BASE with --base PATH';

/** A revision's files. */
export interface Copy extends Checkout {
  readonly commit: string;
  readonly gaps: readonly Gap[];
}

/** On Windows git sees through a mapped drive or a short name, which Node's paths keep. */
async function spelledAs(folder: string, top: string): Promise<string> {
  const real = await realpath(top);
  for (const each of foldersUp(folder, parse(folder).root)) if ((await realpath(each)) === real) return each;
  return real;
}

/**
 * The top of the working tree that a folder is in, if it is in one. Seen from outside, a submodule is a part of its
 * superproject, where a change of its commit is the edit.
 */
export async function rootOf(folder: string): Promise<string | undefined> {
  try {
    const output = await git(folder, ['rev-parse', '--show-toplevel', '--show-superproject-working-tree']);
    const [root = folder, above] = await Promise.all(output.split('\n').map((top) => spelledAs(folder, top)));
    return above && !isWithin(root, process.cwd()) ? await rootOf(above) : root;
  } catch (error) {
    const { code, stderr } = error as ExecaError;
    if (code === 'ENOENT')
      throw new UsageError(`BASE comes from git, which is not on the PATH. Install it, or ${OTHER_BASES}.`);
    if (/not a git repository/.test(String(stderr))) return undefined;
    throw new UsageError(`git cannot read the repository of ${folder}: ${String(stderr)}`);
  }
}

/** The commit that a revision names, if it names one. */
export function commitOf(root: string, revision: string): Promise<string | undefined> {
  const parse = (name: string): Promise<string> =>
    git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
  // In one step, the suffix would be a part of the text that a revision such as :/fix searches for.
  return parse(revision)
    .then((object) => parse(`${object}^{commit}`))
    .then(
      (commit) => (commit.startsWith('^') ? undefined : commit),
      () => undefined,
    );
}

/** Copies a revision's files into a new folder under `scratch`. */
export async function checkOut(root: string, revision: string, scratch: string): Promise<Copy> {
  const commit = await commitOf(root, revision);
  if (commit === undefined) {
    throw new UsageError(
      (await commitOf(root, 'HEAD'))
        ? `--base ${JSON.stringify(revision)} is neither a revision of the repository ${root} nor a plugin's path. ` +
            'Check its spelling, or fetch it: a shallow clone lacks most commits and branches.'
        : `The repository ${root} has no commit yet. Commit the version to compare with, or ${OTHER_BASES}.`,
    );
  }
  const copy = await mkdtemp(join(scratch, 'base-'));
  try {
    const gaps = await writeTree({ root, copy }, commit, scratch);
    // It is BASE's working folder, even if the revision lacks it.
    if (isWithin(root, process.cwd())) await mkdir(moved(process.cwd(), root, copy), { recursive: true });
    return { root, copy, commit, gaps };
  } catch (error) {
    throw new UsageError(
      `git cannot give the files of ${JSON.stringify(revision)}: ${String((error as ExecaError).stderr ?? error)}`,
    );
  }
}
