import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ExitCode, PrimbenchError } from '../../../base/errors.js';
import { sleep } from '../../../base/sleep.js';
import { replaceFile, writeError } from '../../files/destination.js';
import { patiently } from '../../files/held.js';
import { type Lock, tryLock } from '../../files/lock.js';
import { type InstalledPlugin, installedPlugins, PRIVATE } from '../installed.js';
import { readManifest } from '../manifest.js';

const MAX_WAIT_SECS = 60;

/** Others hold the list only while they rewrite it, so the wait is short unless one of them was stopped. */
async function waitForLock(path: string, signal?: AbortSignal): Promise<Lock> {
  for (const end = performance.now() + MAX_WAIT_SECS * 1000; performance.now() < end; await sleep(20, signal)) {
    const lock = await tryLock(path);
    if (lock) return lock;
  }
  const cause = `Another primbench has held ${path} for ${MAX_WAIT_SECS} s`;
  throw new PrimbenchError(`${cause}. End it, and try again.`, ExitCode.failed);
}

export interface EntryOptions {
  /** Sees the list as it is at the moment of the change, and throws to leave it so. */
  readonly check?: (listed: readonly InstalledPlugin[]) => void;
  readonly signal?: AbortSignal;
}

/**
 * Lists a plugin under this name, or with none removes the name, and gives the entry that was there. oclif reads the
 * same file for the plugins that add commands, so it keeps oclif's layout.
 */
export async function setEntry(
  dataDir: string,
  name: string,
  plugin?: InstalledPlugin,
  { check, signal }: EntryOptions = {},
): Promise<InstalledPlugin | undefined> {
  const path = join(dataDir, 'package.json');
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const lock = await waitForLock(path, signal);
  try {
    const manifest = existsSync(path) ? readManifest(dataDir) : { name: 'primbench', private: true };
    const listed = installedPlugins(dataDir);
    check?.(listed);
    const plugins = [...listed.filter((other) => other.name !== name), ...(plugin ? [plugin] : [])];
    const text = JSON.stringify({ ...manifest, oclif: { schema: 1, plugins } }, undefined, 2);
    await patiently(() => replaceFile(path, text, PRIVATE)).catch((error: unknown) =>
      Promise.reject(writeError(path, error)),
    );
    return listed.find((other) => other.name === name);
  } finally {
    lock.release();
  }
}
