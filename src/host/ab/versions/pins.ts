// What a project's lock file, or else its package.json, says of the versions of its dependencies.
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { messageOf, UsageError } from '../../../base/errors.js';
import { type Manifest, readManifest } from '../../discovery/manifest.js';
import { isWithin } from '../../discovery/paths.js';
import { decodeText } from '../../files/decode.js';

const LOCK_FILES = [
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
  'npm-shrinkwrap.json',
  'package-lock.json',
] as const;
export type LockFile = (typeof LOCK_FILES)[number];

export const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'] as const;

export type PackageJson = Manifest &
  Partial<Record<(typeof DEPENDENCY_KEYS)[number] | 'scripts', Record<string, string>>> &
  Partial<Record<'workspaces' | 'overrides' | 'resolutions', object>> & { readonly packageManager?: string };

/** A dependency, as the packages that lead to it from a folder of the project. The last is its own name. */
export type Chain = readonly string[];

export interface Pin {
  /** Equal for equal code. */
  readonly text: string;
  /** Where the file says just which version this import gets. */
  readonly version?: string;
}

export type Pins = (from: string, chain: Chain) => Pin | undefined;

type NpmPackages = Record<string, { version?: string; integrity?: string; resolved?: string; link?: boolean }>;

export const packageJsonOf = (folder: string): PackageJson =>
  existsSync(join(folder, 'package.json')) ? readManifest(folder) : {};

/** A folder and those above it, up to `top`. */
export const foldersUp = (folder: string, top: string): string[] =>
  folder === top || !isWithin(top, folder) ? [top] : [folder, ...foldersUp(dirname(folder), top)];

/** In BASE's copy, a link stands for a file that git ignores. */
export function lockFilesOf(project: string): LockFile[] {
  const all = LOCK_FILES.filter((name) => lstatSync(join(project, name), { throwIfNoEntry: false })?.isFile());
  const manager = packageJsonOf(project).packageManager?.split('@')[0];
  const named = all.filter((name) => name.startsWith(manager ?? '') || (manager === 'npm' && name.endsWith('.json')));
  return named.length > 0 ? named : all;
}

/** The folder in which the dependencies of `from` are installed. */
export function projectOf(from: string, top: string): string | undefined {
  const folders = foldersUp(from, top);
  return (
    folders.find((folder) => lockFilesOf(folder).length > 0) ??
    folders.find((folder) => packageJsonOf(folder).workspaces) ??
    folders.find((folder) => DEPENDENCY_KEYS.some((key) => packageJsonOf(folder)[key]))
  );
}

/** Follows a chain as Node would. */
function npmPins(packages: NpmPackages): Pins {
  return (from, chain) => {
    let key: string | undefined = from.split(sep).join('/');
    for (const name of chain) {
      const parts: string[] = key?.split('/').filter(Boolean) ?? [];
      const places = parts.map((_, at) => `${parts.slice(0, parts.length - at).join('/')}/node_modules/${name}`);
      key = [...places, `node_modules/${name}`].find((place) => Object.hasOwn(packages, place));
    }
    const { version, integrity, resolved = '', link } = packages[key ?? '/'] ?? {};
    if (link || version === undefined) return undefined;
    // A registry's address is no part of the code.
    return { text: `${version} ${integrity ?? (resolved.startsWith('http') ? '' : resolved)}`, version };
  };
}

/** In every lock file that is text, a package's entry is a line that starts with its name, and those indented below. */
function textPins(text: string): Pins {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  const depthOf = (line: string): number => line.search(/\S/);
  return (_, chain) => {
    const name = (chain.at(-1) as string).replace(/[^\w@/-]/g, '\\$&');
    const header = new RegExp(`^\\s*["']?/?${name}(@|/\\d|["']?:( \\{)?$)|\\["${name}@`);
    const entries = lines.flatMap((line, at) => {
      if (!header.test(line)) return [];
      let end = at + 1;
      while (depthOf(lines[end] ?? '') > depthOf(line)) end++;
      return lines.slice(at, end).join('\n');
    });
    return entries.length > 0 ? { text: entries.join('\n') } : undefined;
  };
}

export function lockedPins(project: string, lock: LockFile): Pins {
  const path = join(project, lock);
  const bytes = readFileSync(path);
  if (lock === 'bun.lockb') {
    const text = bytes.toString('latin1');
    return (_, chain) => (text.includes(chain.at(-1) as string) ? { text } : undefined);
  }
  if (!lock.endsWith('.json')) return textPins(decodeText(bytes));
  try {
    const parsed = JSON.parse(decodeText(bytes)) as { packages?: NpmPackages };
    return parsed.packages ? npmPins(parsed.packages) : textPins(JSON.stringify(parsed, undefined, 1));
  } catch (error) {
    throw new UsageError(
      `${path} cannot be read, so the versions of the dependencies are unknown: ${messageOf(error)}`,
    );
  }
}

/** The range that the nearest package.json asks for. */
export function rangeOf(project: string, from: string, name: string): string | undefined {
  return foldersUp(join(project, from), project)
    .map(packageJsonOf)
    .flatMap((manifest) => DEPENDENCY_KEYS.flatMap((key) => manifest[key]?.[name] ?? []))[0];
}

export function declaredPins(project: string): Pins {
  const { overrides, resolutions } = packageJsonOf(project);
  const forced = JSON.stringify([overrides, resolutions]);
  return (from, chain) => {
    const name = chain.at(-1) as string;
    const range = rangeOf(project, from, name);
    if (range === undefined && chain.length === 1) return undefined;
    return { text: `${range} ${forced.includes(name) ? forced : ''}` };
  };
}

/** The files of patch-package for these packages, which no lock file knows of. */
export function patchesOf(project: string, names: readonly string[]): string[] {
  const folder = join(project, 'patches');
  const isWanted = (file: string): boolean => names.some((name) => `+${file}`.includes(`+${name.replace('/', '+')}+`));
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith('.patch')) : [];
  return files.filter(isWanted).map((file) => relative(project, join(folder, file)));
}
