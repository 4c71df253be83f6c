import { mkdir } from 'node:fs/promises';
import { messageOf, noAdapter, PrimbenchError } from '../../../../base/errors.js';
import { environments } from '../find-adapter.js';
import type { Environment } from '../launch.js';
import { driverFolder, environmentOf } from './environment.js';
import { installDriver } from './install.js';
import { type FoundAdapter, probeAdapter } from './probe.js';
import { type DriverName, driverSources } from './sources.js';

export interface SetupOptions {
  /** Installs even where an adapter works. */
  readonly force?: boolean;
  /** Installs this driver, and no other, even where an adapter works. */
  readonly driver?: DriverName;
  readonly signal?: AbortSignal;
  progress(message: string): void;
}

export interface SetupResult {
  readonly adapter: FoundAdapter;
  /** Whether this call installed it. */
  readonly installed: boolean;
  /** The variables that a process needs at its start to see the adapter. */
  readonly environment: Environment;
}

const howToGetOne = `To get an adapter, do one of these:
  - With a GPU: install its Vulkan driver and the loader (Debian and Ubuntu: libvulkan1, and libegl1 for NVIDIA).
  - For lavapipe: put micromamba, mamba or conda on PATH, and run "primbench setup" again.
  - For SwiftShader: put google-chrome or chromium on PATH, and run "primbench setup" again.`;

/** Finds a working adapter, the system's before our own, and installs a software driver if there is none. */
export async function setUp(dataDir: string, options: SetupOptions): Promise<SetupResult> {
  for (const environment of options.force || options.driver ? [] : environments(dataDir)) {
    const adapter = await probeAdapter(environment, options.signal);
    if (typeof adapter !== 'string') return { adapter, installed: false, environment };
  }
  if (process.platform !== 'linux') {
    throw noAdapter("Software drivers are installed on Linux only. Here, install or update the GPU's own driver.");
  }
  return install(dataDir, options);
}

async function install(dataDir: string, { driver, signal, progress }: SetupOptions): Promise<SetupResult> {
  const folder = driverFolder(dataDir);
  await mkdir(dataDir, { recursive: true }).catch((error: unknown) => {
    throw noAdapter(`The data folder cannot be made: ${messageOf(error)}. Set PRIMBENCH_DATA_DIR to another.`);
  });
  const sources = driverSources().filter((source) => !driver || source.driver === driver);
  for (const source of sources) {
    progress(`Installing ${source.driver} from ${source.origin}, into ${folder}`);
    try {
      return {
        adapter: await installDriver(source, folder, signal),
        installed: true,
        environment: environmentOf(folder),
      };
    } catch (error) {
      signal?.throwIfAborted();
      // WebGPU itself did not load, so no other driver can help.
      if (error instanceof PrimbenchError) throw error;
      progress(`That failed: ${messageOf(error)}`);
    }
  }
  const wanted = driver ?? 'a software driver';
  const cause = sources.length > 0 ? `No source of ${wanted} worked.` : `This machine has no source of ${wanted}.`;
  throw noAdapter(`${cause}\n${howToGetOne}`);
}
