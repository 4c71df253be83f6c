import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, symlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { ExecaError } from 'execa';
import { UsageError } from '../base/errors.js';
import { isWithin, moved } from '../discovery/paths.js';
import type { Checkout } from '../discovery/sources.js';
import { git } from '../files/git.js';

export const OTHER_BASES = 'name another file as BASE with --base PATH';

/** A revision's files. */
export interface Copy extends Checkout {
  readonly commit: string;
  /** The submodules, in the working tree, whose commit the clone lacks. */
  readonly unfetched: readonly { readonly folder: string; readonly commit: string }[];
}

/**
 * The top of the working tree that a folder is in, if it is in one. Seen from outside, a submodule is a part of its
 * superproject, where a change of its commit is the edit.
 */
export async function rootOf(folder: string): Promise<string | undefined> {
  try {
    const output = await git(folder, ['rev-parse', '--show-toplevel', '--show-superproject-working-tree']);
    const [root = folder, above] = await Promise.all(output.split('\n').map((line) => realpath(line)));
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

/** What git ignores, such as a data set, belongs to no revision. BASE finds it where it would in the working tree. */
async function linkIgnored(root: string, copy: string): Promise<void> {
  const listed = await git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  for (const name of listed.split('\0').filter(Boolean)) {
    const link = resolve(copy, name);
    if (!existsSync(dirname(link)) || !isWithin(copy, realpathSync(dirname(link)))) continue;
    // The revision may have a file of that name. Imports and reads reach the working tree without the link too.
    await symlink(resolve(root, name), link, name.endsWith('/') ? 'junction' : 'file').catch(() => {});
  }
}

/** Where git keeps the objects of a submodule, which the working tree may have dropped. */
async function gitDirsOf(
  root: string,
  gitDir: string | undefined,
  folder: string,
  copy: string,
  path: string,
): Promise<string[]> {
  const ask = (args: string[]): Promise<string> => git(copy, args).catch(() => '');
  const paths = await ask(['config', '-z', '--file', '.gitmodules', '--get-regexp', '\\.path$']);
  const entry = paths.split('\0').find((each) => each.endsWith(`\n${path}`));
  const name = entry?.slice('submodule.'.length, entry.lastIndexOf('.path\n')) ?? path;
  const parent = gitDir ?? (await git(root, ['rev-parse', '--absolute-git-dir']));
  const own = existsSync(join(folder, '.git')) ? await git(folder, ['rev-parse', '--absolute-git-dir']) : undefined;
  return [...(own ? [own] : []), join(parent, 'modules', name)].filter((each) => existsSync(each));
}

/** Writes a commit and its submodules, through an index of its own, and gives those that it could not write. */
async function write(
  root: string,
  copy: string,
  commit: string,
  scratch: string,
  gitDir?: string,
): Promise<Copy['unfetched']> {
  const index = { GIT_INDEX_FILE: join(await mkdtemp(join(scratch, 'index-')), 'index') };
  const [cwd, env] = gitDir ? [copy, { ...index, GIT_DIR: gitDir, GIT_WORK_TREE: copy }] : [root, index];
  // A split index and a monitor would write into the repository, and a sparse checkout would leave files out.
  const plain = ['splitIndex', 'fsmonitor', 'sparseCheckout'].flatMap((name) => ['-c', `core.${name}=false`]);
  await git(cwd, [...plain, 'read-tree', '--no-recurse-submodules', commit], env);
  await git(cwd, [...plain, 'checkout-index', '--all', `--prefix=${copy}/`], env);
  const entries = await git(cwd, [...plain, 'ls-files', '-z', '--stage'], env);

  const unfetched: Copy['unfetched'][number][] = [];
  for (const [, pinned = '', path = ''] of entries.matchAll(/(?:^|\0)160000 (\w+) 0\t([^\0]+)/g)) {
    const [folder, target] = [join(root, path), join(copy, path)];
    let holder: string | undefined;
    for (const each of await gitDirsOf(root, gitDir, folder, copy, path)) {
      const asked = git(copy, ['cat-file', '-e', pinned], { GIT_DIR: each, GIT_WORK_TREE: copy });
      if (
        await asked.then(
          () => true,
          () => false,
        )
      )
        holder ??= each;
    }
    await mkdir(target, { recursive: true });
    unfetched.push(...(holder ? await write(folder, target, pinned, scratch, holder) : [{ folder, commit: pinned }]));
  }
  if (existsSync(join(root, '.git')) || !gitDir) await linkIgnored(root, copy);
  return unfetched;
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
    const unfetched = await write(root, copy, commit, scratch);
    // It is BASE's working folder, even if the revision lacks it.
    if (isWithin(root, process.cwd())) await mkdir(moved(process.cwd(), root, copy), { recursive: true });
    return { root, copy, commit, unfetched };
  } catch (error) {
    throw new UsageError(
      `git cannot give the files of ${JSON.stringify(revision)}: ${String((error as ExecaError).stderr ?? error)}`,
    );
  }
}
