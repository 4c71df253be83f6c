import { execa } from 'execa';
import type { Revision } from '../../results/model.js';

// A hook of git's sets these, for its own repository and folder.
const OF_A_HOOK = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
// Without the setting, git for Windows writes no path of over 260 characters.
const ALWAYS = ['--no-optional-locks', '-c', 'core.longpaths=true'];
const SOURCE_FILE = /\.([cm]?[jt]s|wgsl)$/;

/** Runs git in a folder, and gives what it prints. It does not even refresh the index. */
export async function git(
  folder: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
  input = '',
): Promise<string> {
  const options = { cwd: folder, env: { ...OF_A_HOOK, LC_ALL: 'C', ...env }, input };
  return (await execa('git', [...ALWAYS, ...args], options)).stdout;
}

/** Of the first of these folders that is in a repository with a commit. Without one, or without git, it is empty. */
export async function revisionOf(folders: readonly string[]): Promise<Revision> {
  for (const folder of new Set(folders)) {
    const status = ['status', '--porcelain=v2', '--branch', '--no-renames', '--untracked-files=all', '-z'];
    const output = await git(folder, [...status, '--', ':/', ':(top,glob,exclude)**/node_modules/**']).catch(() => '');
    const entries = output.split('\0').filter(Boolean);
    const header = (name: string): string | undefined =>
      entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(' ')[2];
    const [commit_hash, branch_name] = [header('oid'), header('head')];
    if (commit_hash === undefined || commit_hash === '(initial)') continue;
    // Of the files that git does not know, only code counts: a run's own results are among the others.
    const dirty = entries.some((entry) => (entry.startsWith('?') ? SOURCE_FILE.test(entry) : !entry.startsWith('#')));
    return { ...(branch_name !== '(detached)' && { branch_name }), commit_hash, dirty };
  }
  return {};
}
