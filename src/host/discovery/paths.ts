import { isAbsolute, join, relative, sep } from 'node:path';

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export const isInstalled = (path: string): boolean => path.split(sep).includes('node_modules');

/** The same place in another tree. */
export const moved = (path: string, from: string, to: string): string => join(to, relative(from, path));

/** The package that a bare specifier names, or that a path leads into. */
export function packageOf(specifier: string): string | undefined {
  const parts = specifier.split(/[\\/]/);
  const at = parts.lastIndexOf('node_modules') + 1;
  if (at === 0 && (isAbsolute(specifier) || /^[.#]|:/.test(specifier))) return undefined;
  return parts.slice(at, at + (parts[at]?.startsWith('@') ? 2 : 1)).join('/') || undefined;
}
