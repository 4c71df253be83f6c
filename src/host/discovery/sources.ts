import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../../base/errors.js';
import { LIMITS } from '../../capture/limits.js';
import { CAPTURE_FILE, CAPTURE_FORMAT, isCapturePath } from '../../protocol/capture.js';
import type { PluginSource } from '../../protocol/plugin-source.js';
import { isShaderPath } from '../../protocol/shader-file.js';
import { decodeText } from '../files/decode.js';
import { installedPlugins } from './installed.js';

const builtInFolder = fileURLToPath(new URL('../../../plugins', import.meta.url));
const moduleExtensions = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];

/** The given files alone or, without any, the built-in and the installed plugins. */
export function findSources(dataDir: string, files: readonly string[] = []): PluginSource[] {
  const cache = join(dataDir, 'cache');
  if (files.length > 0) {
    return [...new Map(files.flatMap(sourcesAt).map((source) => [source.path, { ...source, cache }])).values()];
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

/** A file, a capture, a package, or the `*.bench.*` files under a folder that is no package, or else the shaders in it. */
export function sourcesAt(label: string): PluginSource[] {
  const capture = captureAt(label);
  if (capture) return [{ kind: 'file', label, path: capture }];
  if (!isFolder(label) || isFile(join(label, 'package.json'))) return [fileSource(label)];
  const files = benchFilesIn(label).sort();
  if (files.length > 0) return files.map(fileSource);
  const shaders = readdirSync(label).filter(isShaderPath).sort();
  if (shaders.length > 0) return shaders.map((name) => fileSource(join(label, name)));
  // Reading it says why it is no capture.
  if (isFile(join(label, CAPTURE_FILE))) return [{ kind: 'file', label, path: resolve(label, CAPTURE_FILE) }];
  throw new UsageError(
    `${label} is a folder without a package.json, a capture.json or a *.bench.* file, such as blur.bench.ts. Name the plugin files in it.`,
  );
}

/** The capture.json of a capture's folder. Such a folder is data, so no code that lies in it is a plugin. */
export function captureAt(label: string): string | undefined {
  const path = isCapturePath(label) ? resolve(label) : resolve(label, CAPTURE_FILE);
  if (!isFolder(dirname(path)) || !lstatSync(path, { throwIfNoEntry: false })) return undefined;
  return isOtherJson(path) ? undefined : path;
}

/** A project may have a file of that name for its own ends. */
function isOtherJson(path: string): boolean {
  const stats = lstatSync(path);
  if (!stats.isFile() || stats.size > LIMITS.jsonBytes) return stats.isDirectory();
  try {
    const text = decodeText(readFileSync(path));
    return !text.includes(`"${CAPTURE_FORMAT}"`) && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** Links to folders are not followed, as they may lead in a circle. */
function benchFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return captureAt(path) ? [] : benchFilesIn(path);
    const extension = extname(path);
    return moduleExtensions.includes(extension) && path.toLowerCase().endsWith(`.bench${extension}`) ? [path] : [];
  });
}

function fileSource(label: string): PluginSource {
  const path = resolve(label);
  if (isFile(join(path, 'package.json'))) return { kind: 'package', label, path };
  if (!isFile(path)) {
    throw new UsageError(`There is no file ${label}. Name a plugin file, or choose rows with --algo or --filter.`);
  }
  if (!moduleExtensions.includes(extname(path)) && !isShaderPath(path)) {
    throw new UsageError(
      `${label} is not a plugin file or a shader. Its name must end in one of ${moduleExtensions.join(', ')}, .wgsl.`,
    );
  }
  const capture = isShaderPath(path) && basename(dirname(path)) === 'shaders' && captureAt(dirname(dirname(path)));
  if (capture) {
    throw new UsageError(
      `${label} is a shader of a capture. Name the capture's folder, ${relative('', dirname(capture)) || '.'}, to run it ` +
        'with its own data. To run it alone on generated data, copy it elsewhere.',
    );
  }
  return { kind: 'file', label, path };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function isFile(path: string): boolean {
  return existsSync(path) && !isFolder(path);
}
