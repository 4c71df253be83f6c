import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

/** The files of an installed driver. The loader has a folder to itself, so that nothing else shadows the system's. */
export function driverPaths(folder: string): { manifest: string; loader: string } {
  return { manifest: join(folder, 'icd.json'), loader: join(folder, 'loader', 'libvulkan.so.1') };
}

export function driverFolder(dataDir: string): string {
  return resolve(dataDir, 'driver');
}

/** The variables that make a new process see this driver and no other. */
export function environmentOf(folder: string): Record<string, string> {
  const { manifest, loader } = driverPaths(folder);
  return {
    VK_DRIVER_FILES: manifest,
    LD_LIBRARY_PATH: [dirname(loader), process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
    // Mesa complains where this is unset.
    XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? tmpdir(),
  };
}

/** The variables for the driver that `primbench setup` installed, if it did. They hide the hardware. */
export function softwareDriverEnvironment(dataDir: string): Record<string, string> | undefined {
  const folder = driverFolder(dataDir);
  return existsSync(driverPaths(folder).manifest) ? environmentOf(folder) : undefined;
}
