import { existsSync, readdirSync, statSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../base/errors.js';
import { installedPlugins } from './installed.js';

/** Where a plugin is loaded from. Plain data, so that the worker can load the same list again. */
export interface PluginSource {
  readonly kind: 'built-in' | 'package' | 'file';
  /** What messages call it until it has loaded: a folder's name, a package's name, or the path as typed. */
  readonly label: string;
  /** The plugin's own name, once it has loaded. */
  readonly name?: string;
  /** The module or, for a package, its folder. */
  readonly path: string;
  /** Where its compiled TypeScript may be kept. */
  readonly cache?: string;
  /** Of a snapshot, whose path is a bundle for Node. */
  readonly origin?: Origin;
  /** Of a snapshot. Its modules, and the packages that they import, are evaluated once for each value. */
  readonly instance?: string;
  /** Why a snapshot could not be made. */
  readonly problem?: string;
}

/** The files of a revision, in a folder of their own. */
export interface Checkout {
  /** The working tree. */
  readonly root: string;
  readonly copy: string;
  /** Copies of it with the revision's own dependencies installed, by the folder of their project in `copy`. */
  installs?: Readonly<Record<string, string>>;
}

/** One version of a plugin's files. */
export interface Origin {
  readonly entry: string;
  /** That the entry is in. */
  readonly checkout?: Checkout;
  /** For a BASE that is a copy of NEW's folder: the two folders. */
  readonly twin?: Checkout;
  /** The command's. */
  readonly workingFolder: string;
  /** A tree of primbench's own source, whose library it gets in place of the running one. */
  readonly library?: string;
}

const builtInFolder = fileURLToPath(new URL('../../plugins', import.meta.url));
const moduleExtensions = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];

/** The given files alone or, without any, the built-in and the installed plugins. */
export function findSources(dataDir: string, files: readonly string[] = []): PluginSource[] {
  const cache = join(dataDir, 'cache');
  if (files.length > 0) {
    return [...new Map(files.map(fileSource).map((source) => [source.path, { ...source, cache }])).values()];
  }
  const packages = installedPlugins(dataDir).map(({ name, root }): PluginSource => ({
    kind: 'package',
    label: name,
    path: root,
    cache,
  }));
  return [...builtInSources(), ...packages];
}

function builtInSources(): PluginSource[] {
  return readdirSync(builtInFolder)
    .sort()
    .map((name): PluginSource => ({ kind: 'built-in', label: name, path: join(builtInFolder, name, 'index.js') }))
    .filter(({ path }) => existsSync(path));
}

export function fileSource(label: string): PluginSource {
  const path = resolve(label);
  if (isFile(join(path, 'package.json'))) return { kind: 'package', label, path };
  if (isFolder(path)) {
    throw new UsageError(`${label} is a folder without a package.json. Name the plugin files in it.`);
  }
  if (!isFile(path)) {
    throw new UsageError(`There is no file ${label}. Name a plugin file, or choose rows with --algo or --filter.`);
  }
  if (!moduleExtensions.includes(extname(path))) {
    throw new UsageError(`${label} is not a plugin file. Its name must end in one of ${moduleExtensions.join(', ')}.`);
  }
  return { kind: 'file', label, path };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function isFile(path: string): boolean {
  return existsSync(path) && !isFolder(path);
}
