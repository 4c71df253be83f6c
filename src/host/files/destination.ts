import { randomUUID } from 'node:crypto';
import { constants, existsSync, fstatSync, writeFileSync } from 'node:fs';
import { access, appendFile, mkdir, open, readlink, realpath, stat, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { basename, dirname, format, join, parse, resolve } from 'node:path';
import { ClosedPipe, ExitCode, messageOf, PrimbenchError, UsageError } from '../../base/errors.js';
import { discard, mayBeHeld, patiently } from './held.js';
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
  /** For a state that a later write replaces. It gives up on a file that another program holds, and then gives false. */
  writeInterim(text: string): Promise<boolean>;
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would pass the largest size that is allowed',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EBUSY: 'another program has it open',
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

/**
 * Replaces a file, so that a reader sees either the old text or all of the new. Only one that another program keeps
 * open is overwritten in place, which most such programs allow. It rejects with EBUSY for one that does not.
 */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  // The library ignores a short write too, so it only gets to make, sync and rename the temporary file.
  const tmpfileCreated = (temporary: string): Promise<void> => writeFile(temporary, text);
  try {
    await patiently(() => writeFileAtomic(path, '', { mode, tmpfileCreated }), 250);
  } catch (error) {
    if (!mayBeHeld(error)) throw error;
    const file = await open(path, constants.O_WRONLY | constants.O_CREAT, mode);
    try {
      await file.writeFile(text);
      await file.truncate(Buffer.byteLength(text));
    } finally {
      await file.close();
    }
  }
}

/** `NAME-2.json`, `NAME-3.json` … as far as they do not exist. */
export function* freeNames(path: string): Generator<string, never> {
  const { dir, name, ext } = parse(path);
  for (let number = 2; ; number++) {
    const other = format({ dir, name: `${name}-${number}`, ext });
    if (!existsSync(other)) yield other;
  }
}

function fileAt(path: string, target: string, holds: FileKind): Destination {
  const writeInterim = (text: string): Promise<boolean> =>
    replaceFile(target, text).then(
      () => true,
      (error: unknown) => (codeOf(error) === 'EBUSY' ? false : Promise.reject(writeError(path, error))),
    );
  const write = async (text: string): Promise<void> => {
    if (await writeInterim(text)) return;
    // This comes before the wait, so that a Ctrl-C loses nothing.
    const spare = freeNames(path).next().value;
    await writeFile(spare, text, { flag: 'wx' }).catch((error: unknown) => Promise.reject(writeError(spare, error)));
    try {
      await patiently(() => replaceFile(target, text));
    } catch (error) {
      throw new PrimbenchError(`${writeError(path, error).message} It is saved as ${spare} instead.`, ExitCode.failed);
    }
    await discard(spare);
  };
  return { path, kind: 'file', target, holds, write, writeInterim };
}

const streamAt = (place: Omit<Destination, 'writeInterim'>): Destination => ({
  ...place,
  writeInterim: async () => false,
});

/** Makes the folders and tries the path, without touching a file that is there, and refuses one of another kind. `-` is stdout. */
export async function openDestination(path: string, flag: string, holds: FileKind): Promise<Destination> {
  if (path === '-' || path === '/dev/stdout')
    return streamAt({ path, kind: 'stdout', target: '-', holds, write: writeStdout });
  if (path.trim() === '') throw new UsageError(`${flag} takes a path, or - for stdout, not an empty value.`);
  const { kind, target } = await locate(path).catch((error: unknown) => {
    throw new UsageError(`Cannot write ${flag} ${path}: ${causeOf(error)}.`);
  });
  if (kind === 'file') {
    await refuseOtherKind(target, holds, `${flag} ${path}`);
    return fileAt(path, target, holds);
  }
  // A stream such as /dev/stderr may lead to a log, which must keep what it has.
  const write = (text: string): Promise<void> =>
    appendFile(target, text).catch((error: unknown) => {
      throw writeError(path, error);
    });
  return streamAt({ path, kind, target, holds, write });
}

async function locate(path: string): Promise<Pick<Destination, 'kind' | 'target'>> {
  if (path === '/dev/null' || (process.platform === 'win32' && /^(\\\\\.\\)?nul$/i.test(path)))
    return { kind: 'stream', target: devNull };
  const found = await stat(path).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  if (found?.isDirectory() || /[/\\]$/.test(path)) throw new Error('it is a folder; name a file in it');
  if (found?.isBlockDevice()) throw new Error('it is a disk; name a file');
  if (found) await access(path, constants.W_OK);
  if (found && (!found.isFile() || /^\/dev\/(fd\/|stderr$)/.test(path))) return { kind: 'stream', target: path };

  const target = await followLinks(resolve(path));
  const trial = `${target}.${randomUUID().slice(0, 8)}`;
  await writeFile(trial, '\n').finally(() => discard(trial));
  return { kind: 'file', target };
}

/** Unlike `realpath`, it also follows a link to a file that does not exist yet. */
async function followLinks(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  const folder = await realpath(dirname(path));
  const link = await readlink(path).catch(() => undefined);
  return link === undefined ? join(folder, basename(path)) : followLinks(resolve(folder, link));
}
