import type { Plugin } from 'esbuild';
import { createHash } from 'node:crypto';
import { accessSync, constants, readFileSync, type Stats, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { FILES } from '../../../protocol/link.js';
import type { Checkout } from '../../../protocol/plugin-source.js';
import { filesMatching, type NamedFile, renameFiles } from '../../discovery/named-files.js';
import { isWithin, moved } from '../../discovery/paths.js';

/** A file that is served from where it lies. */
export interface DiskFile {
  readonly path: string;
  readonly size: number;
  /** Whether it is no longer as it was when the bundle was made. */
  readonly isEdited: boolean;
}

/** A hash tells the two versions of `ab` apart, and tells a visitor nothing of this machine. */
const placeOf = (key: unknown): string =>
  `${FILES}${createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 16)}/`;

const statsOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });

/** The files of this machine that a bundle names. No other is served. */
export class DiskFiles {
  /** By their names on the site. */
  readonly #paths = new Map<string, string>();
  readonly #stats = new Map<string, Stats | undefined>();

  /** Serves one file, and gives the URL that a worker fetches it by, relative to the site. */
  serve(path: string): string {
    this.#add(placeOf(path) + basename(path), path);
    return placeOf(path) + encodeURIComponent(basename(path));
  }

  /** Serves the files whose names are left in the bundled code, and gives their paths. */
  serveNamed(code: string, names: ReadonlyMap<string, NamedFile>, checkout?: Checkout): string[] {
    const found = new Map<string, string>();
    for (const [place, named] of [...names].filter(([place]) => code.includes(place))) {
      // What git does not hold comes from the working tree.
      const working = checkout && isWithin(checkout.copy, named.folder) ? [checkout] : [];
      for (const folder of [...working.map(({ copy, root }) => moved(named.folder, copy, root)), named.folder])
        for (const name of filesMatching({ ...named, folder })) found.set(place + name, resolve(folder, name));
    }
    for (const [name, path] of found) this.#add(name, path);
    return [...found.values()];
  }

  find(name: string): DiskFile | undefined {
    const path = this.#paths.get(name);
    if (path === undefined) return undefined;
    const [before, now] = [this.#stats.get(path), statsOf(path)];
    if (!now) return undefined;
    // A read that fails later would look like a cut network.
    accessSync(path, constants.R_OK);
    return { path, size: now.size, isEdited: now.size !== before?.size || now.mtimeMs !== before.mtimeMs };
  }

  #add(name: string, path: string): void {
    this.#paths.set(name, path);
    this.#stats.set(path, statsOf(path));
  }
}

/** Points each `new URL('./file', import.meta.url)` at a place on the site, and notes it in `names` by that place. */
export function namingFiles(names: Map<string, NamedFile>): Plugin {
  return {
    name: 'naming-files',
    setup(bundler) {
      bundler.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: 'file' }, ({ path }) => {
        const text = readFileSync(path, 'utf8');
        const contents = renameFiles(path, text, (named) => {
          names.set(placeOf(named), named);
          return placeOf(named) + named.name;
        });
        return contents === text ? undefined : { contents, loader: 'default' };
      });
    },
  };
}
