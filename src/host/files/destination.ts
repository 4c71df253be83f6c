import { randomUUID } from 'node:crypto';
import { constants, fstatSync, writeFileSync } from 'node:fs';
import { access, appendFile, mkdir, readlink, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ClosedPipe, ExitCode, messageOf, PrimbenchError, UsageError } from '../../base/errors.js';
import { type FileKind, refuseOtherKind } from './kinds.js';

/** A place for output that has been tried. */
export interface Destination {
  /** As the user typed it. */
  readonly path: string;
  /** A `file` is replaced whole at each write. A `stream`, such as a pipe or a device, takes one write. */
  readonly kind: 'stdout' | 'stream' | 'file';
  /** Where a file really is, behind any symbolic links. */
  readonly target: string;
  readonly holds: FileKind;
  write(text: string): Promise<void>;
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would pass the largest size that is allowed',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOTDIR: 'a part of the path is a file, not a folder',
  EEXIST: 'a part of the path is a file, not a folder',
  ELOOP: 'its symbolic links form a loop',
};

// Node ignores this signal, so that the write fails instead. write-file-atomic would make it fatal again.
process.on('SIGXFSZ', () => {});

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';
export const causeOf = (error: unknown): string => CAUSES[codeOf(error)] ?? messageOf(error);

export function writeError(label: string, error: unknown): Error {
  if (codeOf(error) === 'EPIPE') return new ClosedPipe();
  return new PrimbenchError(`Cannot write ${label}: ${causeOf(error)}.`, ExitCode.failed);
}

/** Resolves once the text has been taken. Rejects with `ClosedPipe` if nobody reads any more. */
export async function writeStdout(text: string): Promise<void> {
  try {
    // Node's stream ignores a short write to a file, which is how a full disk shows first.
    if (fstatSync(1).isFile()) return writeFileSync(1, text);
    process.stdout.removeAllListeners('error').on('error', () => {});
    await new Promise<void>((done, fail) => process.stdout.write(text, (error) => (error ? fail(error) : done())));
  } catch (error) {
    throw writeError('to stdout', error);
  }
}

/** Waits for a write, and says whether it had a reader. It is for output that the command can go on without. */
export function wasRead(write: Promise<void>): Promise<boolean> {
  return write.then(
    () => true,
    (error: unknown) => (error instanceof ClosedPipe ? false : Promise.reject(error)),
  );
}

/** Replaces a file, so that a reader sees either the old text or all of the new. */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  // The library ignores a short write too, so it only gets to make, sync and rename the temporary file.
  await writeFileAtomic(path, '', { mode, tmpfileCreated: (temporary) => writeFile(temporary, text) });
}

/** Makes the folders and tries the path, without touching a file that is there, and refuses one of another kind. `-` is stdout. */
export async function openDestination(path: string, flag: string, holds: FileKind): Promise<Destination> {
  if (path === '-' || path === '/dev/stdout') return { path, kind: 'stdout', target: '-', holds, write: writeStdout };
  if (path.trim() === '') throw new UsageError(`${flag} takes a path, or - for stdout, not an empty value.`);
  const { kind, target } = await locate(path).catch((error: unknown) => {
    throw new UsageError(`Cannot write ${flag} ${path}: ${causeOf(error)}.`);
  });
  if (kind === 'file') await refuseOtherKind(target, holds, `${flag} ${path}`);
  // A stream such as /dev/stderr may lead to a log, which must keep what it has.
  const write = (text: string): Promise<void> =>
    (kind === 'file' ? replaceFile(target, text) : appendFile(target, text)).catch((error: unknown) => {
      throw writeError(path, error);
    });
  return { path, kind, target, holds, write };
}

async function locate(path: string): Promise<Pick<Destination, 'kind' | 'target'>> {
  if (path === '/dev/null') return { kind: 'stream', target: devNull };
  const found = await stat(path).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (found?.isDirectory() || /[/\\]$/.test(path)) throw new Error('it is a folder; name a file in it');
  if (found?.isBlockDevice()) throw new Error('it is a disk; name a file');
  if (found) await access(path, constants.W_OK);
  if (found && (!found.isFile() || /^\/dev\/(fd\/|stderr$)/.test(path))) return { kind: 'stream', target: path };

  const target = await followLinks(resolve(path));
  const trial = `${target}.${randomUUID().slice(0, 8)}`;
  await writeFile(trial, '\n').finally(() => rm(trial, { force: true }));
  return { kind: 'file', target };
}

/** Unlike `realpath`, it also follows a link to a file that does not exist yet. */
async function followLinks(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  const folder = await realpath(dirname(path));
  const link = await readlink(path).catch(() => undefined);
  return link === undefined ? join(folder, basename(path)) : followLinks(resolve(folder, link));
}
