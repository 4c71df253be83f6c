import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf, UsageError } from '../../base/errors.js';

/** The folder of the running copy of primbench. */
export const packageRoot = fileURLToPath(new URL('../../../..', import.meta.url));

/** The keys of a package.json that matter here. */
export interface Manifest {
  readonly name?: string;
  readonly version?: string;
  readonly primbench?: unknown;
  readonly oclif?: { readonly plugins?: readonly unknown[] };
  readonly dependencies?: Readonly<Record<string, string>>;
}

export function readManifest(folder: string): Manifest {
  const path = join(folder, 'package.json');
  if (!existsSync(path)) throw new UsageError(`There is no ${path}.`);
  try {
    return { ...(JSON.parse(new TextDecoder().decode(readFileSync(path))) as Manifest) };
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}`);
  }
}

/** The module that holds a package's benchmarks. A package that only adds commands has none. */
export function benchmarkModule(folder: string, manifest: Manifest): string | undefined {
  if (manifest.primbench === undefined && manifest.oclif) return undefined;
  if (typeof manifest.primbench !== 'string') {
    throw new UsageError('Its package.json must name the module with the benchmarks: "primbench": "./index.js".');
  }
  const path = resolve(folder, manifest.primbench);
  if (!existsSync(path)) {
    throw new UsageError(
      `Its package.json has "primbench": ${JSON.stringify(manifest.primbench)}, but the package holds no such file. ` +
        'Check the path, the "files" key, and that the package was built.',
    );
  }
  return path;
}
