import { execa } from 'execa';
import { copyFile, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { driverPaths, environmentOf } from './environment.js';
import { type FoundAdapter, probeAdapter } from './probe.js';
import type { DriverSource, RunProgram } from './sources.js';

/** Installs a driver as `folder`. It is assembled and tried beside it, so a failure leaves what was there. */
export async function installDriver(source: DriverSource, folder: string, signal?: AbortSignal): Promise<FoundAdapter> {
  const staging = await mkdtemp(`${folder}-`);
  try {
    await assemble(source, staging, signal);
    const found = await probeAdapter(environmentOf(staging), signal);
    if (typeof found === 'string') throw new Error(`It does not work here. ${found}`);
    await rm(folder, { recursive: true, force: true });
    await rename(staging, folder);
    return found;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function assemble(source: DriverSource, folder: string, cancelSignal?: AbortSignal): Promise<void> {
  const run: RunProgram = async (program, args, cwd) => {
    const { failed, all, shortMessage } = await execa(program, args, {
      cwd,
      cancelSignal,
      all: true,
      stdin: 'ignore',
      reject: false,
    });
    if (failed) throw new Error(all?.trim().split('\n').slice(-4).join('\n') || shortMessage);
  };
  const { library, loader } = await source.fetch(folder, run);
  const paths = driverPaths(folder);
  await mkdir(dirname(paths.loader));
  await copyFile(join(folder, loader), paths.loader);
  // A relative path lets the folder be moved.
  const manifest = { file_format_version: '1.0.0', ICD: { library_path: `./${library}`, api_version: '1.3.0' } };
  await writeFile(paths.manifest, JSON.stringify(manifest));
}
