import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { BuildFailure, Message, Plugin } from 'esbuild';
import { readShader } from './hooks.js';
import { isShared } from './shared-packages.js';
import type { Checkout, Origin } from './sources.js';

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export const isInstalled = (path: string): boolean => path.split(sep).includes('node_modules');

/** As under jiti: a class keeps its name, which may be in an id, and no tsconfig.json is read. */
export const BUNDLING = {
  ...({ bundle: true, write: false, format: 'esm', sourcesContent: false, logLevel: 'silent' } as const),
  keepNames: true,
  tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
};

export function bundlingProblem({ errors, message }: BuildFailure): string {
  const describe = ({ text, location }: Message): string =>
    location ? `${text} (${resolve(location.file)}:${location.line})` : text;
  return errors?.slice(0, 3).map(describe).join('\n') ?? message;
}

export const shadersAsText: Plugin = {
  name: 'shaders-as-text',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({ contents: readShader(path), loader: 'text' })),
};

/** Imports as they were at a revision. What git does not hold, such as a dependency, comes from the working tree. */
function atRevision({ root, copy }: Checkout): Plugin {
  const existing = (folder: string): string => (existsSync(folder) ? folder : existing(dirname(folder)));
  return {
    name: 'at-revision',
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
        if (pluginData?.isAtRevision || kind === 'entry-point' || isShared(path) || isInstalled(importer)) return;
        const from = (specifier: string, folder: string): ReturnType<typeof bundler.resolve> =>
          bundler.resolve(specifier, {
            kind,
            importer,
            resolveDir: folder,
            pluginData: { ...pluginData, isAtRevision: true },
          });
        let found = await from(path, resolveDir);
        if (isWithin(copy, resolveDir) && (found.errors.length > 0 || !isWithin(copy, found.path))) {
          const working = join(root, relative(copy, resolveDir));
          found = await from(path.startsWith('.') ? resolve(working, path) : path, existing(working));
        }
        if (found.errors.length > 0) return;
        // A package of a workspace is linked into node_modules, but is the repository's own code.
        const earlier = join(copy, relative(root, found.path));
        const isOwn = isAbsolute(found.path) && isWithin(root, found.path) && !isWithin(copy, found.path);
        return isOwn && existsSync(earlier) ? { ...found, path: earlier } : found;
      });
    },
  };
}

/** The library and the element types from a checkout's source. The rest of `primbench` stays the running copy. */
function withLibrary(folder: string): Plugin {
  return {
    name: 'with-library',
    setup(bundler) {
      bundler.onResolve({ filter: /^primbench\/primitives$/ }, () => ({
        path: join(folder, 'src/primitives/index.ts'),
      }));
      bundler.onResolve({ filter: /^primbench$/ }, ({ path, namespace }) =>
        namespace === 'library' ? undefined : { path, namespace: 'library' },
      );
      bundler.onLoad({ filter: /./, namespace: 'library' }, async () => {
        const [all, elements] = await Promise.all([import('../index.js'), import('../elements/index.js')]);
        const others = Object.keys(all).filter((name) => !(name in elements));
        const contents = `export * from './src/elements/index.ts'; export { ${others.join(', ')} } from 'primbench';`;
        return { contents, resolveDir: folder };
      });
    },
  };
}

/** What makes esbuild find the files of one version of a plugin. */
export function pluginsFor({ library, checkout }: Origin): Plugin[] {
  return [...(library ? [withLibrary(library)] : []), ...(checkout ? [atRevision(checkout)] : [])];
}
