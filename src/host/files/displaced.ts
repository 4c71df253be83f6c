import { createHash } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { causeOf, replaceFile } from './destination.js';
import { discard } from './held.js';

const MOST_COPIES = 20;
const COPY_NAME = /^\d{4}-\d\d-\d\dT\d{6}\.\d{3}Z-[\da-f]{12}\.json$/;

/** Saves the text of a file that is about to be replaced, and says where. */
export type Keep = (path: string, text: string) => Promise<void>;

/** Keeps the latest copies in the data folder. Each kind has its own, so that many runs push out no tuned file. */
export function keeper(dataDir: string, kind: 'results' | 'tuned', note: (message: string) => void): Keep {
  const folder = resolve(dataDir, 'replaced', kind);
  return async (path, text) => {
    const ending = `-${createHash('sha256').update(text).digest('hex').slice(0, 12)}.json`;
    const name = new Date().toISOString().replaceAll(':', '') + ending;
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await replaceFile(join(folder, name), text);
      const older = (await readdir(folder)).filter((each) => COPY_NAME.test(each) && each !== name).sort();
      // A command that measures nothing leaves the file in place, and the next one copies it again.
      const staying = older.filter((each) => !each.endsWith(ending)).slice(1 - MOST_COPIES);
      for (const each of older) if (!staying.includes(each)) await discard(join(folder, each));
    } catch (error) {
      throw new UsageError(
        `Cannot keep a copy of ${path} in ${folder}: ${causeOf(error)}. ` +
          'Move the file away, name another output, or set PRIMBENCH_DATA_DIR to a folder that can be written.',
      );
    }
    note(`A copy of the earlier ${path} is kept as ${join(folder, name)}`);
  };
}
