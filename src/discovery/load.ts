import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Plugin } from '../core/plugin.js';
import { messageOf } from '../errors.js';
import { importModule } from './import-module.js';
import { benchmarkModule, readManifest } from './manifest.js';
import type { PluginSource } from './sources.js';
import { defineWebGpuConstants } from './webgpu-constants.js';

export interface LoadedPlugin {
  readonly source: PluginSource;
  readonly plugin: Plugin;
  /** Its package's version; empty for a lone file. */
  readonly version: string;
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
  const loaded: LoadedPlugin[] = [];
  const failures: LoadFailure[] = [];
  for (const source of sources) {
    try {
      const found = await importSource(source);
      if (found) loaded.push({ source, plugin: asPlugin(found.exported), version: found.version });
    } catch (error) {
      failures.push({ source, reason: messageOf(error) });
    }
  }
  return { loaded, failures };
}

async function importSource({ kind, path }: PluginSource): Promise<{ exported: unknown; version: string } | undefined> {
  if (kind === 'file') return { exported: await importModule(path), version: '' };
  if (kind === 'built-in') {
    const module = (await import(pathToFileURL(path).href)) as { default: unknown };
    const { version = '' } = readManifest(fileURLToPath(new URL('../../..', import.meta.url)));
    return { exported: module.default, version };
  }
  const manifest = readManifest(path);
  const module = benchmarkModule(path, manifest);
  return module ? { exported: await importModule(module), version: manifest.version ?? '' } : undefined;
}

function asPlugin(exported: unknown): Plugin {
  const { name, register } = (exported ?? {}) as Partial<Plugin>;
  if (typeof name === 'string' && name !== '' && typeof register === 'function') return exported as Plugin;
  throw new Error('Its default export is not a plugin. Write: export default definePlugin({ name, register }).');
}
