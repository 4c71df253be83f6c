import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import { UsageError } from '../../base/errors.js';
import { readManifest } from '../manifest.js';
import { sharedPackages } from '../shared-packages.js';

/** Installs one package with its dependencies into an empty folder, and gives the package's own folder. */
export async function npmInstall(
  spec: string,
  folder: string,
  { registry, signal }: { registry?: string; signal?: AbortSignal },
): Promise<string> {
  await writeProject(folder);
  const options = [
    ...['--prefix', folder, '--global=false', '--save', '--install-links', '--omit=dev', '--prefer-online'],
    ...['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'],
    ...(registry ? ['--registry', registry] : []),
  ];
  // npm reads a bare path with an @ in it as a name and a version.
  const args = ['install', ...options, '--', isAbsolute(spec) ? `file:${spec}` : spec];
  const result = await execa('npm', args, {
    // The npm that came with this Node serves where PATH has none.
    env: { PATH: [dirname(process.execPath), process.env.PATH].join(delimiter) },
    cwd: folder,
    stdin: 'ignore',
    cancelSignal: signal,
    forceKillAfterDelay: 500,
    reject: false,
  });
  if (result.code === 'ENOENT') throw new UsageError('It takes npm to install a plugin. Put npm on PATH.');
  if (result.failed) throw new UsageError(causeOf(result.stderr) || String(result.shortMessage));
  const [name = ''] = Object.keys(readManifest(folder).dependencies ?? {});
  return join(folder, 'node_modules', name);
}

/** However a plugin depends on the shared packages, npm is given an empty stand-in, and downloads nothing. */
async function writeProject(folder: string): Promise<void> {
  const overrides: Record<string, string> = {};
  for (const name of sharedPackages) {
    const standIn = join(folder, 'stand-ins', name);
    await mkdir(standIn, { recursive: true });
    await writeFile(join(standIn, 'package.json'), JSON.stringify({ name, version: '0.0.0' }));
    overrides[name] = `file:${standIn}`;
  }
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, overrides }));
}

function causeOf(stderr: string): string {
  return stderr
    .split('\n')
    .map((line) => line.replace(/^npm error ?/, ''))
    .filter((line) => line.trim() !== '' && !line.startsWith('A complete log'))
    .join('\n');
}
