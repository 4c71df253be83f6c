// Builds dist/ and oclif's manifest. With --types also the declarations, which take longer.
import { execFileSync } from 'node:child_process';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { sep } from 'node:path';
import { Plugin } from '@oclif/core';
import { build } from 'esbuild';
import { buildLibrary } from './build-library.js';
import { buildPage } from './build-page.js';
import { buildWeb } from './build-web.js';
import { leanWgsl } from './lean-wgsl.js';

// dist/ mirrors the source file for file. WGSL and JSON are inlined, so that no loader is needed, and so is a package
// of which every start needs a few functions out of many files.
const INLINED = /\.(wgsl|json)$|@noble[\\/]hashes/;
const mirror = {
  name: 'mirror',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path, importer }) =>
      kind === 'entry-point' || INLINED.test(path) || INLINED.test(importer) ? undefined : { external: true },
    );
  },
};

const remove = (...paths) => Promise.all(paths.map((path) => rm(path, { recursive: true, force: true })));

async function buildTypes() {
  await remove('dist/types');
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', 'tsconfig.types.json'], { stdio: 'inherit' });
  // A plugin is written without the DOM's types, so these entries bring WebGPU's. The library's own package must not,
  // because a page has them already.
  const entry = (source) => `/// <reference types="@webgpu/types" />\nexport * from '${source}';\n`;
  await writeFile('dist/types/index.d.ts', entry('./src/index.js'));
  await writeFile('dist/types/primitives/index.d.ts', entry('./src/index.js'));
}

await remove('oclif.manifest.json', 'dist/src', 'dist/primitives', 'dist/plugins', 'dist/web');
const options = {
  outbase: '.',
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  loader: { '.wgsl': 'text' },
  logLevel: 'error',
};
// The report's page and what a browser is served are bundles.
const mirrored = (await readdir('src', { recursive: true }))
  .map((name) => `src/${name.replaceAll(sep, '/')}`)
  .filter((path) => path.endsWith('.ts') && !/^src\/(analysis\/report\/page|platforms\/web)\//.test(path));
await build({ ...options, entryPoints: mirrored, plugins: [mirror, leanWgsl] });
// Every start imports all built-in plugins, and one file loads faster than dozens.
await build({
  ...options,
  entryPoints: ['plugins/**/index.ts', 'plugins/selftest/plugin.ts'],
  external: ['primbench'],
});
await Promise.all([buildLibrary(), buildPage(), buildWeb()]);
if (process.argv.includes('--types')) await buildTypes();

// Without the manifest, every start would import every command. It comes last, and so marks a finished build.
const cli = new Plugin({ root: process.cwd(), errorOnManifestCreate: true, respectNoCacheDefault: true });
await cli.load();
await writeFile('oclif.manifest.json', JSON.stringify(cli.manifest));
