// Builds dist/ and oclif's manifest. With --types also the declarations, which take longer.
import { execFileSync } from 'node:child_process';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { relative, resolve, sep } from 'node:path';
import { Plugin } from '@oclif/core';
import { build } from 'esbuild';
import { buildPage } from './build-page.js';
import { leanWgsl } from './lean-wgsl.js';
import { buildWeb } from './build-web.js';

// dist/ mirrors the source file for file. WGSL and JSON are inlined, so that no loader is needed, and so are two packages
// of which every start needs a few functions out of many files.
const INLINED = /\.(wgsl|json)$|@noble[\\/]hashes|@petamoriken[\\/]float16/;
const mirror = {
  name: 'mirror',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path, importer }) =>
      kind === 'entry-point' || INLINED.test(path) || INLINED.test(importer) ? undefined : { external: true },
    );
  },
};

// The exceptions are the library and the built-in plugins. Every start imports them all, and one file loads
// faster than dozens.
const library = resolve('src/primitives');
const inlineLibrary = {
  name: 'inline-library',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\./ }, ({ path, resolveDir }) => {
      const fromLibrary = relative(library, resolve(resolveDir, path)).replaceAll(sep, '/');
      return fromLibrary.startsWith('..') ? { path: fromLibrary, external: true, sideEffects: false } : undefined;
    });
  },
};

const remove = (...paths) => Promise.all(paths.map((path) => rm(path, { recursive: true, force: true })));

await remove('oclif.manifest.json', 'dist/src', 'dist/plugins', 'dist/web');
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
// The library, the report's page and what a browser is served are bundles.
const mirrored = (await readdir('src', { recursive: true }))
  .map((name) => `src/${name.replaceAll(sep, '/')}`)
  .filter((path) => path.endsWith('.ts') && !/^src\/(primitives|report\/page|runtimes\/web\/client)\//.test(path));
await build({ ...options, entryPoints: mirrored, plugins: [mirror, leanWgsl] });
// Tells a page's bundler that it may leave out the types that the page does not use.
await writeFile('dist/src/elements/package.json', JSON.stringify({ type: 'module', sideEffects: false }));
await build({ ...options, entryPoints: ['plugins/**/index.ts'], external: ['primbench'] });
await build({ ...options, entryPoints: ['src/primitives/index.ts'], plugins: [inlineLibrary, leanWgsl] });
await Promise.all([buildPage(), buildWeb()]);

if (process.argv.includes('--types')) {
  await remove('dist/types');
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', 'tsconfig.types.json'], { stdio: 'inherit' });
}

// Without the manifest, every start would import every command. It comes last, and so marks a finished build.
const cli = new Plugin({ root: process.cwd(), errorOnManifestCreate: true, respectNoCacheDefault: true });
await cli.load();
await writeFile('oclif.manifest.json', JSON.stringify(cli.manifest));
