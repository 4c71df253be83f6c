// On Windows and its shares, a file that another program has open cannot be replaced, moved or deleted, and at times not
// even opened. Virus scanners and indexers hold each new file for a moment, and a spreadsheet holds its own for good.
import { rm } from 'node:fs/promises';
import { sleep } from '../../base/sleep.js';

/** Windows has no code of its own for most of these refusals, so some that pass this test are for lack of rights. */
export function mayBeHeld(error: unknown): boolean {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  if (code === 'EBUSY') return true;
  return ['EPERM', 'EACCES'].includes(code) && (process.platform === 'win32' || syscall === 'rename');
}

/** Tries again, for so long, while another program may be in the way. */
export async function patiently<T>(work: () => T | Promise<T>, ms = 5000): Promise<T> {
  const end = performance.now() + ms;
  for (let pause = 10; ; pause = Math.min(2 * pause, 200)) {
    try {
      return await work();
    } catch (error) {
      if (!mayBeHeld(error) || performance.now() >= end) throw error;
    }
    await sleep(pause);
  }
}

/** Deletes a file or a folder that is no longer needed. One that has to stay is no reason for a command to fail. */
export async function discard(path: string, { recursive = false } = {}): Promise<void> {
  await patiently(() => rm(path, { recursive, force: true }), recursive ? 2000 : 250).catch(() => {});
}
