import { existsSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { type Destination, freeNames, openDestination } from './destination.js';
import { type Lock, tryLock } from './lock.js';

/** The files that one command writes. No other primbench writes them until they are released. */
export class Claims {
  readonly #locks: Lock[] = [];

  constructor(private readonly warn: (message: string) => void) {}

  /** Refuses a file that another command is writing. */
  async take(destination: Destination, flag: string): Promise<Destination> {
    if (await this.#tryTake(destination)) return destination;
    throw new UsageError(
      `Another primbench is writing ${destination.path}. Wait for it to end, or name another file with ${flag}.`,
    );
  }

  /** For a default path: where that is taken, the first of `NAME-2.json`, `NAME-3.json` … that does not exist. */
  async takeOrRename(destination: Destination, flag: string): Promise<Destination> {
    if (await this.#tryTake(destination)) return destination;
    for (const names = freeNames(destination.path); ;) {
      const path = names.next().value;
      const other = await openDestination(path, flag, destination.holds);
      // A short run may have come and gone since the first look.
      if (!(await this.#tryTake(other)) || existsSync(path)) continue;
      this.warn(`Another primbench is writing ${destination.path}, so this one writes ${path}.`);
      return other;
    }
  }

  release(): void {
    for (const lock of this.#locks.splice(0)) lock.release();
  }

  async #tryTake({ kind, target, path }: Destination): Promise<boolean> {
    if (kind !== 'file') return true;
    const lock = await tryLock(target);
    if (lock?.problem)
      this.warn(`${path} cannot be locked (${lock.problem}). Let no other primbench write it meanwhile.`);
    if (lock) this.#locks.push(lock);
    return lock !== undefined;
  }
}
