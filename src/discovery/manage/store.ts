import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile, writeError } from '../../files/destination.js';
import { type InstalledPlugin, installedPlugins } from '../installed.js';
import { readManifest } from '../manifest.js';

/**
 * Lists a plugin under this name, or with none removes the name, and gives the entry that was there. oclif reads the
 * same file for the plugins that add commands, so it keeps oclif's layout.
 */
export async function setEntry(
  dataDir: string,
  name: string,
  plugin?: InstalledPlugin,
): Promise<InstalledPlugin | undefined> {
  const path = join(dataDir, 'package.json');
  await mkdir(dataDir, { recursive: true });
  const manifest = existsSync(path) ? readManifest(dataDir) : { name: 'primbench', private: true };
  const listed = installedPlugins(dataDir);
  const plugins = [...listed.filter((other) => other.name !== name), ...(plugin ? [plugin] : [])];
  const text = JSON.stringify({ ...manifest, oclif: { schema: 1, plugins } }, undefined, 2);
  await replaceFile(path, text).catch((error: unknown) => Promise.reject(writeError(path, error)));
  return listed.find((other) => other.name === name);
}
