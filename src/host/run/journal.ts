import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs';
import type { Result } from '../../results/model.js';
import { parseResult } from '../../results/parse.js';
import { type Destination, replaceFile, writeError } from '../files/destination.js';
import { discard, patiently } from '../files/held.js';
import { readText } from '../files/read-text.js';

/** The NDJSON beside a result file. It gets each row at once, so that the file itself can be rewritten rarely. */
export class Journal {
  readonly path: string;
  #descriptor: number | undefined;

  constructor({ target }: Destination) {
    this.path = `${target}.journal`;
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  /** The rows of a run that was killed. Its last line may be cut short. */
  async read(): Promise<Result> {
    const text = await readText(this.path);
    return parseResult(text.slice(0, text.lastIndexOf('\n') + 1), this.path).result;
  }

  /** The first lines replace an earlier journal in one step. */
  async append(lines: string): Promise<void> {
    try {
      if (this.#descriptor !== undefined) return writeFileSync(this.#descriptor, lines);
      await patiently(() => replaceFile(this.path, lines));
      this.#descriptor = await patiently(() => openSync(this.path, 'a'));
    } catch (error) {
      throw writeError(this.path, error);
    }
  }

  /** One that has to stay does no harm: it counts only beside an unfinished file of its own run. */
  async remove(): Promise<void> {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    await discard(this.path);
  }
}
