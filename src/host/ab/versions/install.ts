import { execa } from 'execa';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { cp, mkdir, readdir, realpath, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { messageOf, UsageError } from '../../../base/errors.js';
import { maskUrls } from '../../../base/mask-secrets.js';
import type { Checkout } from '../../../protocol/plugin-source.js';
import { isInstalled, isWithin, moved } from '../../discovery/paths.js';
import { isShared } from '../../discovery/shared-packages.js';
import { git } from '../../files/git.js';
import { patiently } from '../../files/held.js';
import { withScratch } from '../../files/scratch.js';
import { type Difference, installedFrom } from './dependencies.js';
import { DEPENDENCY_KEYS, type LockFile, packageJsonOf, patchesOf } from './pins.js';

const KEPT_MS = 30 * 24 * 3600 * 1000;
const KEY = /^[\da-f]{32}$/;

export interface Installer {
  /** Where installations are kept. */
  readonly cache: string;
  readonly signal: AbortSignal;
  note(text: string): void;
}

/** The manager and its arguments, for exactly what the lock file says and no scripts. */
function commandOf(project: string, lock: LockFile | undefined): [string, ...string[]] {
  const frozen = ['install', '--frozen-lockfile', '--ignore-scripts'];
  if (lock === 'pnpm-lock.yaml') return ['pnpm', ...frozen];
  if (lock?.startsWith('bun')) return ['bun', ...frozen];
  if (lock === 'yarn.lock') {
    const isModern = readFileSync(join(project, lock), 'utf8').includes('__metadata:');
    return isModern ? ['yarn', 'install', '--immutable', '--mode=skip-build'] : ['yarn', ...frozen];
  }
  // Unlike "npm ci", this takes a package.json from which what is not needed has been struck.
  const quiet = ['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
  return ['npm', 'install', '--ignore-scripts', '--include=dev', '--package-lock', '--prefix', project, ...quiet];
}

async function run([program, ...args]: readonly string[], cwd: string, signal: AbortSignal): Promise<void> {
  const PATH = [process.env.PATH, dirname(process.execPath)].join(delimiter);
  const env = { PATH, NODE_ENV: undefined, YARN_NODE_LINKER: 'node-modules' };
  const options = { cwd, env, cancelSignal: signal, forceKillAfterDelay: 500, reject: false, all: true } as const;
  const { failed, code, all } = await execa(program as string, args, { ...options, stdin: 'ignore' });
  if (code === 'ENOENT') throw new Error(`${program} is not on the PATH.`);
  const lines = all.split('\n').filter((line) => /\S/.test(line) && !line.includes('A complete log'));
  if (failed) throw new Error(lines.slice(-12).join('\n'));
}

/** The folders under `folder` that have a package.json, less installed ones. */
async function packagesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const below = entries.filter((entry) => entry.isDirectory() && entry.name !== 'node_modules');
  const found = await Promise.all(below.map(({ name }) => packagesIn(join(folder, name))));
  return [...(entries.some(({ name }) => name === 'package.json') ? [folder] : []), ...found.flat()];
}

/** Leaves npm only what the plugin needs, and points `file:` at the working tree for what git does not hold. */
async function prepareForNpm(tree: string, { root, copy }: Checkout, difference: Difference): Promise<void> {
  const { lock, imports, needed } = difference;
  const project = moved(difference.project, copy, tree);
  const rewrite = (file: string, text: string): Promise<void> =>
    writeFile(
      file,
      text.replace(/"file:([^"\\]+)"/g, (whole, path: string) =>
        isAbsolute(path) || (isWithin(tree, resolve(dirname(file), path)) && existsSync(resolve(dirname(file), path)))
          ? whole
          : JSON.stringify(`file:${resolve(moved(dirname(file), tree, root), path)}`),
      ),
    );
  const manifests = (await packagesIn(project)).flatMap((folder) => {
    try {
      return { folder, manifest: packageJsonOf(folder) };
    } catch {
      return []; // Such as a test's fixture. If npm needs it, npm says so.
    }
  });
  const declared = manifests.flatMap(({ manifest }) =>
    DEPENDENCY_KEYS.flatMap((key) => Object.keys(manifest[key] ?? {})),
  );
  // An import that nobody declares may come with any package.
  const keepsAll = imports.some(({ name }) => !declared.includes(name));
  for (const { folder, manifest } of manifests) {
    const forced = JSON.stringify(manifest.overrides ?? {});
    const isKept = (name: string): boolean =>
      forced.includes(`"$${name}"`) || (!isShared(name) && (keepsAll || needed.includes(name)));
    const kept = DEPENDENCY_KEYS.map((key) => [
      key,
      Object.fromEntries(Object.entries(manifest[key] ?? {}).filter(([name]) => isKept(name))),
    ]);
    await rewrite(
      join(folder, 'package.json'),
      JSON.stringify({ ...manifest, ...Object.fromEntries(kept), scripts: {} }),
    );
  }
  if (lock) await rewrite(join(project, lock), readFileSync(join(project, lock), 'utf8'));
}

async function installInto(
  tree: string,
  checkout: Checkout,
  difference: Difference,
  signal: AbortSignal,
): Promise<void> {
  const { root, copy } = checkout;
  const project = moved(difference.project, copy, tree);
  // Nothing may be written through a link into the working tree.
  const isOwn = (path: string): boolean => existsSync(path) && isWithin(copy, realpathSync(path));
  await cp(copy, tree, { recursive: true, verbatimSymlinks: true, filter: isOwn });
  // Today's settings know today's registry and its credentials.
  const settings = join(moved(project, tree, root), '.npmrc');
  if (existsSync(settings)) await cp(settings, join(project, '.npmrc'), { dereference: true });

  const command = commandOf(project, difference.lock);
  if (command[0] === 'npm') await prepareForNpm(tree, checkout, difference);
  await run(command, project, signal);
  for (const patch of patchesOf(project, difference.needed))
    await git(project, ['apply', patch], { GIT_CEILING_DIRECTORIES: dirname(project) });

  const installed = difference.imports.flatMap(({ name, from }) => installedFrom(moved(from, copy, tree), name));
  const folders = installed.flatMap(({ folder }) => (folder && isWithin(tree, folder) ? folder : []));
  const lacking = installed.find(
    ({ chain: [name = '', ...rest], folder }) =>
      rest.length === 0 &&
      difference.changed.includes(name) &&
      !(folder && !isWithin(root, folder)) &&
      !folders.includes(folder ?? ''),
  );
  if (lacking) throw new Error(`${command[0]} left out ${lacking.chain[0]}. Is it in package.json?`);
  // The plugin runs these packages' code in any case, and a native one does not work unbuilt.
  const unbuilt = folders.filter((folder) => isInstalled(relative(tree, folder)) && hasInstallScript(folder));
  const builder = command[0] === 'pnpm' || command.includes('--immutable') ? command[0] : 'npm';
  const names = unbuilt.flatMap((folder) => packageJsonOf(folder).name ?? []);
  if (names.length > 0) await run([builder, 'rebuild', ...new Set(names)], project, signal);
  await patiently(() => rm(join(project, '.npmrc'), { force: true }));
}

function hasInstallScript(folder: string): boolean {
  const { scripts = {} } = packageJsonOf(folder);
  return (
    existsSync(join(folder, 'binding.gyp')) || ['preinstall', 'install', 'postinstall'].some((key) => key in scripts)
  );
}

/** Of all that decides what gets installed. */
async function keyOf({ root, copy }: Checkout, { project, lock, needed }: Difference): Promise<string> {
  const manifests = (await packagesIn(project)).map((folder) => join(relative(project, folder), 'package.json'));
  const files = [...(lock ? [lock] : []), ...manifests.sort(), ...patchesOf(project, needed)];
  const { platform, arch, versions } = process;
  const hash = createHash('sha256');
  // Without a lock file, a relative path is all that tells one repository's tarball from another's.
  hash.update(JSON.stringify([lock ?? root, relative(copy, project), needed, files, platform, arch, versions.modules]));
  for (const file of files) hash.update(readFileSync(join(project, file)));
  return hash.digest('hex').slice(0, 32);
}

async function dropUnused(cache: string): Promise<void> {
  for (const folder of (await readdir(cache)).map((name) => join(cache, name))) {
    if (!KEY.test(basename(folder)) || Date.now() - (await stat(folder)).mtimeMs < KEPT_MS) continue;
    // In one step, so that no run finds half of it.
    await withScratch(cache, (scratch) => rename(folder, join(scratch, 'unused')));
  }
}

/** Gives a copy of BASE in which one project has its own dependencies installed. */
export async function install(checkout: Checkout, difference: Difference, installer: Installer): Promise<string> {
  const { cache, signal } = installer;
  const names = difference.changed.join(', ');
  try {
    if (difference.changed.some(isShared)) throw new Error('Both sides get the running copy of it.');
    await mkdir(cache, { recursive: true, mode: 0o700 });
    const folder = join(await realpath(cache), await keyOf(checkout, difference));
    if (!existsSync(folder)) {
      installer.note(`Installing BASE's version of ${names}.`);
      await withScratch(cache, async (scratch) => {
        await installInto(join(scratch, 'tree'), checkout, difference, signal);
        // Another run may have been quicker.
        const move = (): Promise<unknown> =>
          rename(join(scratch, 'tree'), folder).catch((error: unknown) => existsSync(folder) || Promise.reject(error));
        await patiently(move, 60_000);
      });
    }
    await utimes(folder, new Date(), new Date());
    await dropUnused(cache).catch(() => {});
    return folder;
  } catch (error) {
    throw new UsageError(
      `BASE has another version of ${names}, which cannot be installed:\n${maskUrls(messageOf(error))}\n` +
        'Measure each version with "primbench run" in a checkout of its own, and use "primbench compare".',
    );
  }
}
