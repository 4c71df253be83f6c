import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Plugin } from '../../api/plugin.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { maskUrls } from '../../base/mask-secrets.js';
import { wholeStackOf } from '../../base/reason.js';
import { pluginOf } from '../../capture/plugin-of.js';
import { isCapturePath } from '../../protocol/capture.js';
import type { PluginSource } from '../../protocol/plugin-source.js';
import { isShaderPath } from '../../protocol/shader-file.js';
import type { Container } from './contain.js';
import { defineFileFetch } from './file-fetch.js';
import { benchmarkModule, packageRoot, readManifest } from './manifest.js';
import { defineNavigator } from './navigator.js';
import { defineWebGpuConstants } from './webgpu-constants.js';

const build = join(packageRoot, 'dist');

export interface LoadedPlugin {
  readonly source: PluginSource;
  readonly plugin: Plugin;
  /** Its package's version; empty for a lone file. */
  readonly version: string;
  /** What its code runs in. A built-in plugin does without, which keeps the start short. */
  readonly container?: Container;
}

export interface LoadFailure {
  readonly source: PluginSource;
  readonly reason: string;
}

/** Loads the sources in order. One that fails costs only itself. */
export async function loadPlugins(
  sources: readonly PluginSource[],
): Promise<{ loaded: LoadedPlugin[]; failures: LoadFailure[] }> {
  defineWebGpuConstants();
  defineNavigator();
  defineFileFetch();
  const loaded: LoadedPlugin[] = [];
  const failures: LoadFailure[] = [];
  // Their modules are fetched side by side. A failure comes again below, where it is reported.
  await Promise.allSettled(sources.filter(({ kind }) => kind === 'built-in').map(({ path }) => importBuiltIn(path)));
  for (const source of sources) {
    try {
      const container =
        source.kind === 'built-in' ? undefined : new (await import('./contain.js')).Container(source.label);
      const found = await (container?.load(() => importSource(source)) ?? importSource(source));
      if (!found) continue;
      const plugin = await pluginOf(found.exported);
      refuseNamesake(source, plugin, loaded);
      loaded.push({ source, plugin, version: found.version, container });
    } catch (error) {
      // A shader or a capture is data, so a mistake in it is bad input.
      if (error instanceof UsageError && (isShaderPath(source.path) || isCapturePath(source.path))) throw error;
      failures.push({ source, reason: loadFailureOf(error, source) + (await hintAtCapture(source)) });
    }
  }
  return { loaded, failures };
}

/** A script that exports nothing is a program, and fails as a plugin in many ways. */
async function hintAtCapture({ kind, path, origin, label }: PluginSource): Promise<string> {
  const code = kind === 'file' ? await readFile(origin?.entry ?? path, 'utf8').catch(() => '') : '';
  const isProgram = /webgpu|\.gpu\b/i.test(code) && !/\bexports?\b|definePlugin/.test(code);
  return isProgram ? `\nTo measure a script that is no plugin, capture it: primbench capture ${label}` : '';
}

/** Two captures of one program are one row. */
function refuseNamesake({ path, label }: PluginSource, { name }: Plugin, loaded: readonly LoadedPlugin[]): void {
  const other = loaded.find(({ source, plugin }) => isCapturePath(source.path) && plugin.name === name)?.source.label;
  if (other === undefined || !isCapturePath(path)) return;
  throw new UsageError(
    `${other} and ${label} are both captures of ${name}. To compare them, use: primbench ab ${label} --base ${other}`,
  );
}

const importBuiltIn = (path: string): Promise<{ default: unknown }> => import(pathToFileURL(path).href);

async function importSource({
  kind,
  path,
  cache,
  origin,
  instance,
  problem,
}: PluginSource): Promise<{ exported: unknown; version: string } | undefined> {
  if (kind === 'built-in') {
    const module = await importBuiltIn(path);
    const { version = '' } = readManifest(packageRoot);
    return { exported: module.default, version };
  }
  if (problem) throw problem;
  if (kind === 'file' && isShaderPath(path))
    return { exported: (await import('./shader-file.js')).readShaderFile(path).module, version: '' };
  if (kind === 'file' && isCapturePath(path))
    return { exported: (await import('./capture/module.js')).captureModuleOf(path), version: '' };
  if (origin) process.setSourceMapsEnabled(true);
  const { importInstance, importModule } = await import('./import-module.js');
  if (instance) return { exported: await importInstance(path, instance), version: '' };
  if (kind === 'file') return { exported: await importModule(path, cache), version: '' };
  const manifest = readManifest(path);
  const module = benchmarkModule(path, manifest);
  return module ? { exported: await importModule(module, cache), version: manifest.version ?? '' } : undefined;
}

/** The message, with the innermost place in the plugin's own files that the stack names. */
function loadFailureOf(error: unknown, { kind, path, origin }: PluginSource): string {
  const message = maskUrls(messageOf(error))
    .replace(/\nRequire stack:[^]*/, '')
    .trim();
  const stack = wholeStackOf(error);
  const folder = kind === 'package' ? path : dirname(origin?.entry ?? path);
  const frames = error instanceof Error ? (error.stack ?? '').matchAll(/^ +at (?:.*? \()?(.+):(\d+):\d+\)?$/gm) : [];
  for (const [, place = '', line] of frames) {
    const file = place.startsWith('file:') ? fileURLToPath(place) : place;
    const isOwn = file.startsWith(folder) && !file.includes('node_modules', folder.length) && !file.startsWith(build);
    if (isOwn) return `${message} (${file}:${line})${stack}`;
  }
  return message + stack;
}
