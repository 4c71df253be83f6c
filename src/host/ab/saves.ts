import { once } from 'node:events';
import { existsSync, type FSWatcher, statSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { sleep } from '../../base/sleep.js';

/** An editor saves in several steps, and a formatter may follow. */
const SETTLE_MS = 50;
const HANDOVER_MS = 1000;
const IMPORTABLE = /\.([cm]?[jt]s|wgsl|json)$/;

/** What the measuring of a version ends with when a newer one has been saved. */
export class Superseded extends Error {}

/** Hears when a plugin's files are saved. It watches their folders, since many editors replace a file to save it. */
export class Saves {
  readonly #watchers = new Map<string, FSWatcher>();
  #files = new Set<string>();
  #isBroken = false;
  #saved = new AbortController();
  #lastEvent = 0;

  /** Aborts at the first save since `next` resolved. */
  get signal(): AbortSignal {
    return this.#saved.signal;
  }

  /** The imports of a broken plugin are not all known, and the cure may be a file that is yet to be made. */
  follow(files: readonly string[], isBroken: boolean): void {
    this.#files = new Set([...files, ...(isBroken ? this.#files : [])]);
    this.#isBroken = isBroken;
    // Anew each time: a checkout may have replaced a folder.
    const earlier = [...this.#watchers.values()];
    this.#watchers.clear();
    for (const folder of new Set([...this.#files].map(dirname).filter((each) => existsSync(each)))) {
      const watcher = watch(folder, (_, name) => this.#notice(join(folder, name ?? '')));
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#notice(folder)),
      );
    }
    // On Windows a new watcher hears nothing of what the old one has yet to deliver.
    for (const watcher of earlier.map((each) => each.unref())) setTimeout(() => watcher.close(), HANDOVER_MS).unref();
  }

  /** For files that were followed only some time after they were read. */
  catchUp(files: readonly string[], since: number): void {
    for (const file of files) if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > since) this.#notice(file);
  }

  async next(interrupt: AbortSignal): Promise<void> {
    const either = AbortSignal.any([this.signal, interrupt]);
    if (!either.aborted) await once(either, 'abort');
    interrupt.throwIfAborted();
    while (performance.now() - this.#lastEvent < SETTLE_MS) await sleep(SETTLE_MS / 2, interrupt);
    this.#saved = new AbortController();
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  #notice(path: string): void {
    if (!this.#files.has(path) && !(this.#isBroken && IMPORTABLE.test(path))) return;
    this.#lastEvent = performance.now();
    this.#saved.abort(new Superseded());
  }
}
