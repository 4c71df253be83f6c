import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { messageOf, UsageError } from '../../base/errors.js';
import { MAX_FILE_BYTES } from '../../results/model.js';
import { decodeText } from './decode.js';
import { patiently } from './held.js';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder; name a file in it',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EBUSY: 'another program has it open',
};

/** What messages call a path. */
export function pathLabel(path: string): string {
  return path === '-' ? 'stdin' : path;
}

async function readBytes(path: string): Promise<Buffer> {
  const tooLarge = new Error('it is larger than the limit of 500 MiB');
  if (path !== '-' && (await stat(path)).size > MAX_FILE_BYTES) throw tooLarge;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The text of a file, or of stdin for `-`. */
export async function readText(path: string): Promise<string> {
  try {
    return decodeText(await patiently(() => readBytes(path)));
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new UsageError(`Cannot read ${pathLabel(path)}: ${cause}.`);
  }
}
