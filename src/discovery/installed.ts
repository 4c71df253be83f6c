import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest } from './manifest.js';

/** An entry of the list that oclif keeps in the data folder's package.json. */
export interface PluginRecord {
  readonly name: string;
  readonly type: 'user' | 'link';
  /** A linked plugin's folder. */
  readonly root?: string;
  /** The version range or tag that was asked of the npm registry. */
  readonly tag?: string;
  /** The folder, tarball or URL that the plugin was installed from. */
  readonly url?: string;
}

export function pluginRecords(dataDir: string): PluginRecord[] {
  if (!existsSync(join(dataDir, 'package.json'))) return [];
  return [...((readManifest(dataDir).oclif?.plugins ?? []) as PluginRecord[])];
}

/** The installed and the linked plugins, by name, each with its folder. */
export function installedPlugins(dataDir: string): (PluginRecord & { readonly root: string })[] {
  return pluginRecords(dataDir)
    .map((record) => ({ ...record, root: record.root ?? join(dataDir, 'node_modules', record.name) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
