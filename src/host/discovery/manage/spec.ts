import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { UsageError } from '../../../base/errors.js';

const looksLikePath = (text: string): boolean =>
  isAbsolute(text) || text.startsWith('.') || /^[^:]*\.(tgz|tar\.gz|tar)$/.test(text);

/** What was typed, in the form that means the same from any folder: an absolute path, a URL or an npm name. */
export function resolveSpec(typed: string): string {
  if (typed.trim() === '') throw new UsageError('Name a plugin: an npm name, a git URL, a folder or a tarball.');
  const [, repository, ref = ''] = /^git\+file:(?:\/\/)?(\.[^#]*)(#.*)?$/.exec(typed) ?? [];
  if (repository) return gitUrl(resolve(repository)) + ref;

  const path = typed.startsWith('file://') ? fileURLToPath(typed) : resolve(typed.replace(/^file:/, ''));
  if (existsSync(join(path, 'package.json'))) return path;
  if (existsSync(join(path, 'HEAD'))) return gitUrl(path);
  if (/\.[cm]?[jt]s$/.test(path) && existsSync(path) && statSync(path).isFile()) {
    throw new UsageError(`${typed} is one file, not a package. It needs no install: primbench run ${typed}`);
  }
  if (!looksLikePath(typed) && !typed.startsWith('file:')) return typed;
  if (!existsSync(path)) throw new UsageError(`There is no folder or tarball ${path}.`);
  if (statSync(path).isFile()) return path;
  throw new UsageError(`${path} has no package.json. "primbench init DIR" starts a plugin package.`);
}

function gitUrl(path: string): string {
  return `git+${pathToFileURL(path).href}`;
}
