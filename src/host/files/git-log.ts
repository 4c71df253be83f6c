import { generalOf, type Logged } from '../../analysis/history/commits.js';
import type { Run } from '../../results/model.js';
import { git } from './git.js';

/** The runs' commits, oldest first, from the one of these folders whose repository has the most of them. */
export async function readLog(runs: readonly Run[], folders: readonly string[]): Promise<Logged[]> {
  // Anything but a hash could be an option of git's.
  const hashes = [...new Set(runs.map((run) => generalOf(run).commit_hash ?? ''))].filter((hash) =>
    /^[\da-f]{7,64}$/i.test(hash),
  );
  const logIn = async (folder: string): Promise<Logged[]> => {
    const list = async (...flags: string[]): Promise<string[]> =>
      (await git(folder, ['rev-list', '--ignore-missing', ...flags, '--stdin'], {}, hashes.join('\n'))).split('\n');
    const entries = (await list('--no-walk', '--format=%H%x00%cI%x00%s')).map((line) => line.split('\0'));
    const known = new Map(entries.map(([hash = '', date, subject = '']) => [hash, date && { hash, date, subject }]));
    return (await list('--date-order', '--reverse')).flatMap((hash) => known.get(hash) || []);
  };
  const logs = await Promise.all(folders.map((folder) => logIn(folder).catch(() => [])));
  return logs.reduce((best, log) => (log.length > best.length ? log : best), []);
}
