import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { holdsSecret } from '../../base/mask-secrets.js';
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

/** The list's mode. It keeps each URL whole, with any password, for `plugins update`. */
export const PRIVATE = 0o600;

/** The installed and the linked plugins, by name. */
export function installedPlugins(dataDir: string): InstalledPlugin[] {
  const path = join(dataDir, 'package.json');
  if (!existsSync(path)) return [];
  const plugins = (readManifest(dataDir).oclif?.plugins ?? []) as readonly InstalledPlugin[];
  if (plugins.some(({ url = '' }) => holdsSecret(url))) keepPrivate(path);
  return plugins.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function keepPrivate(path: string): void {
  try {
    chmodSync(path, PRIVATE);
  } catch {
    // A list that is another user's, or on a read-only disk, can still be read.
  }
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
