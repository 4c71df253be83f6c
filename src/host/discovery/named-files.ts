import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { escapePath, globSync } from 'tinyglobby';

const FILE_URL = /(\bnew\s+URL\(\s*(["'`]))((?:\$\{[^{}]*}|(?!\2)[^\n\\])+)(?=\2\s*,\s*import\.meta\.url\s*,?\s*\))/g;
const COMPUTED = /\$\{[^{}]*}/;

/** The first argument of a `new URL(…, import.meta.url)`, cut after the last slash that is not computed. */
export interface NamedFile {
  readonly folder: string;
  /** As the module spells it. */
  readonly name: string;
  /** The text before, between and after the `${…}` of the name. */
  readonly parts: readonly string[];
}

function parse(module: string, specifier: string, isTemplate: boolean): NamedFile | undefined {
  const [start = '', ...rest] = isTemplate ? specifier.split(COMPUTED) : [specifier];
  const way = start.slice(0, start.lastIndexOf('/') + 1);
  // A name that may be anything in the module's own folder, or in one above it, names nothing.
  if (rest.length > 0 && /^\.{0,2}$/.test(basename(way)) && !/\.\w+$/.test(rest.at(-1) ?? '')) return undefined;
  try {
    const folder = fileURLToPath(new URL(`${way}.`, pathToFileURL(module)));
    const parts = [start.slice(way.length), ...rest].map((part) => decodeURIComponent(part.replace(/[?#].*/, '')));
    return { folder, name: specifier.slice(way.length), parts };
  } catch {
    // It is no file's URL.
    return undefined;
  }
}

/** A module's text, with each name of a file replaced unless `rename` gives nothing. */
export function renameFiles(module: string, text: string, rename: (named: NamedFile) => string | undefined): string {
  return text.replace(FILE_URL, (whole, head: string, quote: string, specifier: string) => {
    const named = parse(module, specifier, quote === '`');
    const renamed = named && rename(named);
    return renamed === undefined ? whole : head + renamed;
  });
}

/** The files that a name may mean, as paths from its folder. A `${…}` matches neither a slash nor a leading dot. */
export function filesMatching({ folder, parts }: NamedFile): string[] {
  if (parts.length > 1) return globSync(parts.map(escapePath).join('*'), { cwd: folder, expandDirectories: false });
  return parts.filter((name) => statSync(resolve(folder, name), { throwIfNoEntry: false })?.isFile());
}

export function filesNamedIn(module: string, text: string): NamedFile[] {
  const found: NamedFile[] = [];
  renameFiles(module, text, (named) => void found.push(named));
  return found;
}
