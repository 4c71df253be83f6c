import { closeSync, constants, fstatSync, openSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { patiently } from './held.js';

export interface Lock {
  /** Why it keeps nobody out, as on a file system without locks. */
  readonly problem?: string;
  release(): void;
}

/** Linux has two codes for a lock that is held, and Windows a third. */
const HELD = ['EAGAIN', 'EACCES', 'EBUSY'];

/**
 * Takes the right to write a file, or gives nothing if another holds it. The kernel keeps the lock, so it ends with its
 * process. It is on a hidden file beside the target, because each write replaces the target itself.
 */
export async function tryLock(target: string): Promise<Lock | undefined> {
  const path = join(dirname(target), `.${basename(target)}.primbench-lock`);
  try {
    const { default: kernel } = await import('fs-native-extensions');
    for (;;) {
      const flags = constants.O_RDWR | constants.O_CREAT | constants.O_NOFOLLOW;
      const descriptor = await patiently(() => openSync(path, flags), 1000);
      const lock = lockOpened(path, descriptor, kernel.tryLock);
      if (lock !== 'gone') return lock;
    }
  } catch (error) {
    return { problem: messageOf(error).split('\n')[0], release: () => {} };
  }
}

function lockOpened(
  path: string,
  descriptor: number,
  take: (descriptor: number) => boolean,
): Lock | 'gone' | undefined {
  const release = (): void => {
    if (!process.listeners('exit').includes(release)) return;
    process.off('exit', release);
    try {
      // Removed while it is still held, so that whoever has opened it meanwhile sees that it is gone.
      if (isAt(path, descriptor)) rmSync(path);
    } catch {
      // A file that stays blocks nobody.
    }
    closeSync(descriptor);
  };
  try {
    if (!take(descriptor)) return void closeSync(descriptor);
  } catch (error) {
    closeSync(descriptor);
    if (HELD.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    rmSync(path, { force: true });
    throw error;
  }
  if (!isAt(path, descriptor)) {
    closeSync(descriptor);
    return 'gone';
  }
  process.on('exit', release);
  return { release };
}

function isAt(path: string, descriptor: number): boolean {
  try {
    return statSync(path, { bigint: true }).ino === fstatSync(descriptor, { bigint: true }).ino;
  } catch (error) {
    // On Windows a deleted file may keep its name while it is open.
    if (['ENOENT', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}
