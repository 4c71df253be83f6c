import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Checkout, PluginSource } from '../../protocol/plugin-source.js';
import { isInstalled, isWithin, moved } from './paths.js';

type Use = 'read' | 'write';
type FileFunctions = Record<string, (path: unknown, ...rest: unknown[]) => unknown>;

/** For `open`, the flags say which. */
const USES: Readonly<Record<string, Use | undefined>> = {
  readFile: 'read',
  writeFile: 'write',
  appendFile: 'write',
  open: undefined,
};

const { openSync, writeSync, closeSync } = fs;
const logOf = ({ path }: PluginSource): string => `${path}.reads`;

/** The command and the worker both run a snapshot, and a file reaches the command from either. */
export function noteUse(snapshot: PluginSource, use: Use, file: string): void {
  const log = openSync(logOf(snapshot), 'a');
  writeSync(log, `${JSON.stringify([use, file])}\n`);
  closeSync(log);
}

let active: Reads | undefined;
let isPatched = false;

function patchFiles(): void {
  isPatched = true;
  for (const [name, use] of Object.entries(USES)) {
    for (const [owner, key] of [
      [fs, name],
      [fs, `${name}Sync`],
      [fs.promises, name],
    ] as unknown as [FileFunctions, string][]) {
      const original = owner[key] as FileFunctions[string];
      owner[key] = (path, ...rest) => {
        const text = path instanceof URL && path.protocol === 'file:' ? fileURLToPath(path) : path;
        if (!active || typeof text !== 'string') return original(path, ...rest);
        const [flags] = rest;
        const writes = typeof flags === 'number' ? (flags & 3) !== 0 : typeof flags === 'string' && /[wa+]/.test(flags);
        return original(active.locate(text, use ?? (writes ? 'write' : 'read')), ...rest);
      };
    }
  }
  syncBuiltinESMExports();
}

/** Gives one version of some plugins its own working folder and files, and notes which files it reads. */
export class Reads {
  readonly #checkouts: readonly Checkout[];
  readonly #twins: readonly Checkout[];
  /** The command's working folder, and this version's counterpart of it. */
  readonly #home: string;
  readonly #start: string;
  #folder: string;
  readonly #located = new Map<string, string>();

  constructor(private readonly sources: readonly PluginSource[]) {
    this.#checkouts = sources.flatMap(({ origin }) => origin?.checkout ?? []);
    this.#twins = sources.flatMap(({ origin }) => origin?.twin ?? []);
    this.#home = sources[0]?.origin?.workingFolder ?? process.cwd();
    const checkout = this.#checkouts.find(({ root }) => isWithin(root, this.#home));
    this.#start = this.#folder = checkout ? moved(this.#home, checkout.root, checkout.copy) : this.#home;
  }

  enter(): void {
    if (!isPatched) patchFiles();
    process.chdir(this.#folder);
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    active = this;
  }

  leave(): void {
    active = undefined;
    this.#folder = process.cwd();
    process.chdir(this.#home);
  }

  locate(path: string, use: Use): string {
    const key = `${use} ${process.cwd()} ${path}`;
    const known = this.#located.get(key);
    if (known !== undefined) return known;
    const file = use === 'read' ? this.#versionOf(path) : this.#toWrite(path);
    const located = file === resolve(path) ? path : file;
    this.#located.set(key, located);
    noteUse(this.sources[0] as PluginSource, use, file);
    return located;
  }

  #toWrite(path: string): string {
    const file = resolve(path);
    // From here on, a read may find the written file.
    for (const key of this.#located.keys()) if (key.startsWith('read')) this.#located.delete(key);
    // git keeps no empty folder.
    const inCopy = this.#checkouts.find(({ copy }) => isWithin(copy, file));
    if (inCopy && fs.existsSync(moved(dirname(file), inCopy.copy, inCopy.root)))
      fs.mkdirSync(dirname(file), { recursive: true });
    return file;
  }

  /** The copy's file where it has one, and otherwise the file that the path names outside of `ab`. */
  #versionOf(path: string): string {
    const file = resolve(path);
    const mirrors = [...this.#checkouts, ...(isAbsolute(path) ? [] : this.#twins)];
    const inCopy = mirrors.find(({ copy }) => isWithin(copy, file));
    if (inCopy && fs.existsSync(file)) return file;
    if (inCopy) {
      const working = moved(file, inCopy.copy, inCopy.root);
      return fs.existsSync(working) ? working : file;
    }
    const meant = isAbsolute(path) ? file : resolve(this.#home, relative(this.#start, file));
    const mirror = isInstalled(meant) ? undefined : mirrors.find(({ root }) => isWithin(root, meant));
    const earlier = mirror && moved(meant, mirror.root, mirror.copy);
    return earlier && fs.existsSync(earlier) ? earlier : meant;
  }
}

/** The real paths of the files that these snapshots have read so far, less those that they write themselves. */
export function filesReadBy(sources: readonly PluginSource[]): string[] {
  const uses = sources
    .map(logOf)
    .filter((log) => fs.existsSync(log))
    .flatMap((log) => fs.readFileSync(log, 'utf8').split('\n').slice(0, -1))
    .map((line) => JSON.parse(line) as [Use, string])
    .filter(([, file]) => fs.existsSync(file) && fs.statSync(file).isFile())
    .map(([use, file]) => [use, fs.realpathSync(file)] as const);
  const written = new Set(uses.filter(([use]) => use === 'write').map(([, file]) => file));
  return [...new Set(uses.map(([, file]) => file))].filter((file) => !written.has(file));
}
