import { mkdtemp, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExecaError } from 'execa';
import { UsageError } from '../base/errors.js';
import type { Checkout } from '../discovery/sources.js';
import { git } from '../files/git.js';

export const OTHER_BASES = 'name another file as BASE with --base PATH';

/** The top of the working tree that a folder is in, if it is in one. */
export async function rootOf(folder: string): Promise<string | undefined> {
  try {
    return await realpath(await git(folder, ['rev-parse', '--show-toplevel']));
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
  const resolve = (name: string): Promise<string> =>
    git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
  // In one step, the suffix would be a part of the text that a revision such as :/fix searches for.
  return resolve(revision)
    .then((object) => resolve(`${object}^{commit}`))
    .then(
      (commit) => (commit.startsWith('^') ? undefined : commit),
      () => undefined,
    );
}

/** Copies a revision's files into a new folder under `scratch`, through an index of its own. */
export async function checkOut(
  root: string,
  revision: string,
  scratch: string,
): Promise<Checkout & { commit: string }> {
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
  const env = { GIT_INDEX_FILE: `${copy}.index` };
  // A split index and a monitor would write into the repository, and a sparse checkout would leave files out.
  const plain = ['splitIndex', 'fsmonitor', 'sparseCheckout'].flatMap((name) => ['-c', `core.${name}=false`]);
  try {
    await git(root, [...plain, 'read-tree', commit], env);
    await git(root, [...plain, 'checkout-index', '--all', `--prefix=${copy}/`], env);
  } catch (error) {
    throw new UsageError(
      `git cannot give the files of ${JSON.stringify(revision)}: ${String((error as ExecaError).stderr)}`,
    );
  }
  return { root, copy, commit };
}
