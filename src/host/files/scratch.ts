import { randomUUID } from 'node:crypto';
import { mkdir, readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { discard } from './held.js';
import { tryLock } from './lock.js';

const NAME = /(?:primbench-ab|\.primbench-capture)-[\da-f-]{36}/;

/** The kernel ends a lock with its process, so a folder whose lock can be taken was left by a run that was killed. */
async function sweep(parent: string): Promise<void> {
  for (const name of new Set((await readdir(parent)).flatMap((entry) => NAME.exec(entry) ?? []))) {
    const lock = await tryLock(join(parent, name));
    // Another user's folder is for that user's next run.
    if (lock && !lock.problem) await discard(join(parent, name), { recursive: true });
    lock?.release();
  }
}

/** Lends a private folder in `parent`, and removes it afterwards. If the process is killed, the next call does. */
export async function withScratch<T>(
  parent: string,
  work: (folder: string) => Promise<T>,
  prefix: 'primbench-ab' | '.primbench-capture' = 'primbench-ab',
): Promise<T> {
  await sweep(parent);
  const folder = join(await realpath(parent), `${prefix}-${randomUUID()}`);
  const lock = await tryLock(folder);
  // Another run's sweep came between the making of the lock's file and its locking.
  if (!lock) return withScratch(parent, work, prefix);
  try {
    await mkdir(folder, { mode: 0o700 });
    return await work(folder);
  } finally {
    await discard(folder, { recursive: true });
    lock.release();
  }
}
