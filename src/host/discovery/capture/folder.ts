import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { messageOf, UsageError } from '../../../base/errors.js';
import { MiB } from '../../../base/units.js';
import { type DataFile, dataPathOf } from '../../../protocol/capture.js';
import { isWithin } from '../paths.js';

const AGAIN = 'Copy or capture it again.';

/** The files of a capture. It may come from anyone, so nothing is read that lies outside of it. */
export class CaptureFolder {
  readonly root: string;
  /** As messages show it. */
  readonly label: string;

  constructor(path: string) {
    const [near, whole] = [relative('', path) || '.', resolve(path)];
    this.label = near.length > whole.length ? whole : near;
    this.root = this.#attempt('', () => realpathSync(path));
  }

  /** The real path and the size of a plain file. */
  find(name: string): { path: string; size: number } {
    const path = this.#attempt(name, () => realpathSync(join(this.root, name)));
    if (!isWithin(this.root, path))
      this.#refuse(name, 'is a link that leads out of the capture. Put the file itself in its place.');
    const stats = statSync(path);
    if (!stats.isFile()) this.#refuse(name, `is not a plain file. ${AGAIN}`);
    return { path, size: stats.size };
  }

  read(name: string, mostBytes: number): Buffer {
    const { path, size } = this.find(name);
    if (size > mostBytes) this.#refuse(name, `is larger than the limit of ${mostBytes / MiB} MiB.`);
    return this.#attempt(name, () => readFileSync(path));
  }

  /** The files in one of its folders, by their paths in it. */
  list(name: string): string[] {
    const path = this.#attempt(name, () => realpathSync(join(this.root, name)));
    return isWithin(this.root, path)
      ? this.#attempt(name, () => readdirSync(path)).map((file) => `${name}/${file}`)
      : [];
  }

  /** Gives its real path. */
  findData({ sha256, size }: DataFile): string {
    const found = this.find(dataPathOf(sha256));
    if (found.size === size) return found.path;
    const state = found.size < size ? 'truncated' : 'damaged';
    this.#refuse(dataPathOf(sha256), `is ${state}: it has ${found.size} bytes in place of ${size}. ${AGAIN}`);
  }

  readData({ sha256, size }: DataFile): Buffer {
    const bytes = this.read(dataPathOf(sha256), size);
    if (createHash('sha256').update(bytes).digest('hex') === sha256) return bytes;
    this.#refuse(dataPathOf(sha256), `is damaged: its bytes do not have the hash in its name. ${AGAIN}`);
  }

  #attempt<T>(name: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      this.#refuse(name, isMissing ? `is missing. ${AGAIN}` : `cannot be read: ${messageOf(error)}.`);
    }
  }

  #refuse(name: string, problem: string): never {
    throw new UsageError(`${join(this.label, name)} ${problem}`);
  }
}
