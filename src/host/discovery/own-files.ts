import { build, type BuildFailure, type Plugin } from 'esbuild';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { readManifest } from './manifest.js';
import { filesMatching, filesNamedIn } from './named-files.js';
import { BUNDLING } from './origin.js';
import { isWithin } from './paths.js';
import { isShared } from './shared-packages.js';

const MODULE = /\.[cm]?[jt]sx?$/;
const WRITES = /\b(writeFile|appendFile|createWriteStream)/;
const RESULT = /\.((nd)?json|journal|csv|md|html)$/;
const INSTALLED = /^(.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+)/;

/** What a plugin's code is made of. */
export interface OwnFiles {
  /** The entry first, then what it imports and the shaders that it reads. */
  readonly files: readonly string[];
  /** The other files that it names by their URLs. */
  readonly data: readonly string[];
  /** What it imports from elsewhere: `NAME@VERSION`, or the specifier of one of primbench's own. */
  readonly packages: readonly string[];
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The shaders in a folder and in those right below it. */
function shadersNear(folder: string, depth = 1): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (/^(\.|node_modules$)/.test(entry.name)) return [];
      if (entry.isDirectory()) return depth > 0 ? shadersNear(path, depth - 1) : [];
      return path.endsWith('.wgsl') && isFile(path) ? path : [];
    });
  } catch {
    // What cannot be listed is somebody else's.
    return [];
  }
}

/** The shaders that a module names without importing them, as for `readFile`. A computed name may be any nearby. */
function shadersRead(module: string, imported: ReadonlySet<string>): string[] {
  const names = [...readFileSync(module, 'utf8').matchAll(/["'`]([^"'`\n]*\.wgsl)["'`]/g)].map(([, name = '']) => name);
  return names.flatMap((name) => {
    if (imported.has(name)) return [];
    const folder = dirname(module);
    return (
      [resolve(folder, name), resolve(name)].find(isFile) ??
      shadersNear(resolve(folder, /^(\.\.\/)*/.exec(name)?.[0] ?? ''))
    );
  });
}

/** What a module names by URL, less what may be an output: its own or, under a computed name beside it, the run's. */
function dataNamed(module: string): string[] {
  const text = readFileSync(module, 'utf8');
  return (WRITES.test(text) ? [] : filesNamedIn(module, text)).flatMap((named) => {
    const isLoose = named.parts.length > 1 && isWithin(named.folder, module);
    const names = filesMatching(named).filter((name) => !(isLoose && RESULT.test(name)));
    return names.map((name) => realpathSync(resolve(named.folder, name)));
  });
}

/** Follows the imports of a plugin without running it, so that those in a branch or a function count too. */
export async function ownFiles(entry: string): Promise<OwnFiles> {
  const files = new Set([realpathSync(entry)]);
  const packages = new Set<string>();
  const imported = new Set<string>();
  const follow: Plugin = {
    name: 'follow',
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
        if (pluginData || kind === 'entry-point') return;
        imported.add(path);
        if (isShared(path)) return (packages.add(path), { external: true });
        if (path.startsWith('.')) return;
        const found = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: {} });
        const folder = INSTALLED.exec(found.path)?.[1];
        if (!folder || folder === INSTALLED.exec(importer)?.[1] || !isFile(join(folder, 'package.json'))) return;
        const { name, version } = readManifest(folder);
        return (packages.add(`${name}@${version}`), { external: true });
      });
      bundler.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => {
        // An import of a computed name stands for a whole folder, which may hold the run's own results.
        const isNamed = (): boolean => [...imported].some((specifier) => parse(specifier).name === parse(path).name);
        if (MODULE.test(path) || path.endsWith('.wgsl') || isNamed()) files.add(path);
        return MODULE.test(path) ? undefined : { contents: 'module.exports = {}' };
      });
    },
  };
  await build({ ...BUNDLING, entryPoints: [entry], platform: 'node', plugins: [follow] }).catch(
    // The plugin has loaded, so an import that is not found is in a branch that it did not take.
    (failure: BuildFailure) => failure.errors ?? Promise.reject(failure),
  );
  const modules = [...files].filter((path) => MODULE.test(path));
  for (const shader of modules.flatMap((module) => shadersRead(module, imported))) files.add(realpathSync(shader));
  const data = new Set(modules.flatMap(dataNamed).filter((path) => !files.has(path)));
  return { files: [...files], data: [...data], packages: [...packages] };
}
