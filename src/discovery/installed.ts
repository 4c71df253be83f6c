import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Manifest, readManifest } from './manifest.js';

/** An entry of the list that oclif keeps in the data folder's package.json. */
export interface InstalledPlugin {
  readonly name: string;
  readonly type: 'user' | 'link';
  /** The package's folder. */
  readonly root: string;
  /** The npm name, URL or path that it was installed from. A linked plugin has none. */
  readonly url?: string;
}

/** The installed and the linked plugins, by name. */
export function installedPlugins(dataDir: string): InstalledPlugin[] {
  if (!existsSync(join(dataDir, 'package.json'))) return [];
  const plugins = (readManifest(dataDir).oclif?.plugins ?? []) as readonly InstalledPlugin[];
  return plugins.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** The plugin's package.json, or nothing if its folder is gone or damaged. Loading the plugin says which. */
export function manifestOf({ root }: InstalledPlugin): Manifest | undefined {
  try {
    return readManifest(root);
  } catch {
    return undefined;
  }
}

export function titleOf(plugin: InstalledPlugin): string {
  return `${plugin.name} ${manifestOf(plugin)?.version ?? ''}`.trim();
}
