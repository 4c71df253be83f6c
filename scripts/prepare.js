// Installs the dependencies and builds, each only if it is out of date. It needs nothing but Node and npm.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Runs a Node program with its output on stderr, and stops if it fails. */
function run(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

function isBuilt() {
  if (!['oclif.manifest.json', 'dist/src', 'dist/types'].every(existsSync)) return false;
  const inputs = ['src', 'primitives/src', 'plugins', 'schemas', 'scripts'].flatMap((folder) => [
    folder,
    ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  ]);
  // A plain build renews the manifest and leaves the declarations as they were.
  const built = Math.min(statSync('oclif.manifest.json').mtimeMs, statSync('dist/types').mtimeMs);
  return ['package.json', ...inputs].every((path) => statSync(path).mtimeMs <= built);
}

if (!isInstalled()) {
  console.error('Installing the dependencies');
  // Under `npm install --global`, or `npm pack --dry-run`, the outer command's settings would be inherited.
  const local = ['--global=false', '--prefix', '.', '--dry-run=false'];
  run(process.env.npm_execpath, 'ci', ...local, '--include=dev', '--ignore-scripts', '--loglevel=error');
}
if (!isBuilt()) {
  console.error('Building');
  run('scripts/build.js', '--types');
}
