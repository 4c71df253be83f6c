import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import { holdsSecret } from '../../../base/mask-secrets.js';
import { patiently } from '../../files/held.js';
import { readManifest } from '../manifest.js';
import { isWithin } from '../paths.js';
import { sharedPackages } from '../shared-packages.js';
import { withGitCredentials } from './git-credentials.js';

const OPTIONS = [
  ...['--global=false', '--save', '--install-links', '--omit=dev', '--prefer-online'],
  ...['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'],
];
/** What a package is installed as while its name is not known. */
const UNNAMED = 'primbench-unnamed-plugin';

interface NpmOptions {
  readonly registry?: string;
  readonly signal?: AbortSignal;
}

/** Installs one package with its dependencies into an empty, private folder, and gives the package's own folder. */
export async function npmInstall(spec: string, folder: string, options: NpmOptions): Promise<string> {
  if (holdsSecret(spec)) return installPrivately(spec, folder, options);
  await writeProject(folder);
  // npm reads a bare path with an @ in it as a name and a version.
  await runInstall(['--', isAbsolute(spec) ? `file:${spec}` : spec], folder, options);
  const [name = ''] = Object.keys(readManifest(folder).dependencies ?? {});
  return join(folder, 'node_modules', name);
}

/** All users can see a command line, so npm reads this URL from the project's package.json. No file keeps it. */
async function installPrivately(spec: string, folder: string, options: NpmOptions): Promise<string> {
  const { url, env } = withGitCredentials(spec.replace(/^@?[^@:]+@(?=[a-z+]+:\/\/)/i, ''));
  await writeProject(folder, { [UNNAMED]: url });
  // npm's cache and its logs hold the URLs that it fetched.
  const cache = join(folder, 'cache');
  await runInstall(['--cache', cache, '--logs-dir', cache], folder, options, env);
  const traces = [cache, join(folder, 'package-lock.json'), join(folder, 'node_modules/.package-lock.json')];
  for (const path of traces) await patiently(() => rm(path, { recursive: true, force: true }));
  await writeProject(folder);

  const unnamed = join(folder, 'node_modules', UNNAMED);
  const root = join(folder, 'node_modules', String(readManifest(unnamed).name));
  if (existsSync(root) || !isWithin(folder, root)) return unnamed;
  await mkdir(dirname(root), { recursive: true });
  await patiently(() => rename(unnamed, root));
  return root;
}

async function runInstall(
  args: readonly string[],
  folder: string,
  { registry, signal }: NpmOptions,
  env: NodeJS.ProcessEnv = {},
): Promise<void> {
  const result = await execa('npm', ['install', '--prefix', folder, ...OPTIONS, ...args], {
    env: {
      ...env,
      // Its URL may hold a password too. npm reads both spellings.
      ...(registry && { npm_config_registry: registry, NPM_CONFIG_REGISTRY: registry }),
      // The npm that came with this Node serves where PATH has none.
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    },
    cwd: folder,
    stdin: 'ignore',
    cancelSignal: signal,
    forceKillAfterDelay: 500,
    reject: false,
  });
  if (result.code === 'ENOENT') throw new UsageError('It takes npm to install a plugin. Put npm on PATH.');
  if (result.failed) throw new UsageError(causeOf(result.stderr) || String(result.shortMessage));
}

/** However a plugin depends on the shared packages, npm is given an empty stand-in, and downloads nothing. */
async function writeProject(folder: string, dependencies: Record<string, string> = {}): Promise<void> {
  const overrides: Record<string, string> = {};
  for (const name of sharedPackages) {
    const standIn = join(folder, 'stand-ins', name);
    await mkdir(standIn, { recursive: true });
    await writeFile(join(standIn, 'package.json'), JSON.stringify({ name, version: '0.0.0' }));
    overrides[name] = `file:${standIn}`;
  }
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies, overrides }));
}

function causeOf(stderr: string): string {
  return stderr
    .split('\n')
    .map((line) => line.replace(/^npm error ?/, ''))
    .filter((line) => line.trim() !== '' && !line.startsWith('A complete log'))
    .join('\n');
}
