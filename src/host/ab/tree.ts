import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, symlink } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import type { Checkout } from '../../protocol/plugin-source.js';
import { isWithin } from '../discovery/paths.js';
import { git } from '../files/git.js';

/** Why a plugin that uses a submodule cannot be compared. */
export interface Gap {
  /** The submodule in the working tree and in the copy. */
  readonly folders: readonly string[];
  readonly problem: string;
}

// A split index and a monitor would write into the repository, and a sparse checkout would leave files out.
const PLAIN = ['splitIndex', 'fsmonitor', 'sparseCheckout'].flatMap((name) => ['-c', `core.${name}=false`]);

/** Gives nothing where git fails. */
const ask = (...args: Parameters<typeof git>): Promise<string | undefined> => git(...args).catch(() => undefined);

const isCheckedOut = (folder: string): boolean => existsSync(join(folder, '.git'));

/** The commits of the submodules in an index, by their paths. */
async function submodulesOf(folder: string, env?: NodeJS.ProcessEnv): Promise<Map<string, string>> {
  const entries = await git(folder, [...PLAIN, 'ls-files', '-z', '--stage'], env);
  const links = entries.matchAll(/(?:^|\0)160000 (\w+) 0\t([^\0]+)/g);
  return new Map([...links].map(([, commit = '', path = '']) => [path, commit]));
}

/** What git ignores, such as a data set, belongs to no revision. BASE finds it where it would in the working tree. */
async function linkIgnored({ root, copy }: Checkout): Promise<void> {
  const listed = await git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  for (const name of listed.split('\0').filter(Boolean)) {
    const link = resolve(copy, name);
    if (!existsSync(dirname(link)) || !isWithin(copy, realpathSync(dirname(link)))) continue;
    // The revision may have a file of that name. Imports and reads reach the working tree without the link too.
    await symlink(resolve(root, name), link, name.endsWith('/') ? 'junction' : 'file').catch(() => {});
  }
}

/** The git folder that has a submodule's commit. The working tree may have dropped the submodule. */
async function holderOf(
  { root, copy }: Checkout,
  path: string,
  commit: string,
  gitDir?: string,
): Promise<string | undefined> {
  const paths = await ask(copy, ['config', '-z', '--file', '.gitmodules', '--get-regexp', '\\.path$']);
  const entry = paths?.split('\0').find((each) => each.endsWith(`\n${path}`));
  const name = entry?.slice('submodule.'.length, entry.lastIndexOf('.path\n')) ?? path;
  const gitDirOf = (folder: string): Promise<string> => git(folder, ['rev-parse', '--absolute-git-dir']);
  const own = isCheckedOut(join(root, path)) ? [await gitDirOf(join(root, path))] : [];
  for (const GIT_DIR of [...own, join(gitDir ?? (await gitDirOf(root)), 'modules', name)])
    if (await ask(copy, ['cat-file', '-t', commit], { GIT_DIR, GIT_WORK_TREE: copy })) return GIT_DIR;
  return undefined;
}

/** Writes a commit and its submodules, through an index of its own. `gitDir` is for a submodule. */
export async function writeTree(checkout: Checkout, commit: string, scratch: string, gitDir?: string): Promise<Gap[]> {
  const { root, copy } = checkout;
  const index = { GIT_INDEX_FILE: join(await mkdtemp(join(scratch, 'index-')), 'index') };
  const [cwd, env] = gitDir ? [copy, { ...index, GIT_DIR: gitDir, GIT_WORK_TREE: copy }] : [root, index];
  await git(cwd, [...PLAIN, 'read-tree', '--no-recurse-submodules', commit], env);
  await git(cwd, [...PLAIN, 'checkout-index', '--all', `--prefix=${copy}/`], env);

  const gaps: Gap[] = [];
  const earlier = await submodulesOf(cwd, env);
  const recorded = earlier.size > 0 && isCheckedOut(root) ? await submodulesOf(root) : undefined;
  for (const [path, pinned] of earlier) {
    const inner = { root: join(root, path), copy: join(copy, path) };
    const [name, folders] = [relative('.', inner.root) || '.', [inner.root, inner.copy]];
    const holder = await holderOf(checkout, path, pinned, gitDir);
    await mkdir(inner.copy, { recursive: true });
    if (holder) gaps.push(...(await writeTree(inner, pinned, scratch, holder)));
    else {
      const fix = `Run "git fetch origin ${pinned}" in that folder.`;
      gaps.push({
        folders,
        problem: `BASE needs the commit ${pinned} of the submodule ${name}, which this clone lacks. ${fix}`,
      });
    }
    const isMoved = (recorded?.get(path) ?? pinned) !== pinned && isCheckedOut(inner.root);
    if (!isMoved || (await ask(inner.root, ['rev-parse', 'HEAD'])) !== pinned) continue;
    const fix = 'Run "git submodule update --recursive".';
    gaps.push({
      folders,
      problem: `The submodule ${name} is still at BASE's commit, so NEW would not be your edit. ${fix}`,
    });
  }
  if (!gitDir || isCheckedOut(root)) await linkIgnored(checkout);
  return gaps;
}
