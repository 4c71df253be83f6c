import type { BuildFailure, Message, Plugin, ResolveResult } from 'esbuild';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import type { Checkout, Origin } from '../../protocol/plugin-source.js';
import { readShader } from './hooks.js';
import { withLibrary } from './own-tree.js';
import { isInstalled, isWithin, moved, packageOf } from './paths.js';
import { isShared } from './shared-packages.js';

/** As under jiti: a class keeps its name, which may be in an id, and no tsconfig.json is read. */
export const BUNDLING = {
  ...({ bundle: true, write: false, format: 'esm', sourcesContent: false, logLevel: 'silent' } as const),
  // The process has BASE's working folder while BASE loads.
  absWorkingDir: process.cwd(),
  keepNames: true,
  tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
};

/** The whole path of a file as the bundler names it. */
export const bundledPath = (name: string): string => resolve(BUNDLING.absWorkingDir, name);

export function bundlingProblem({ errors, message }: BuildFailure): string {
  const describe = ({ text, location }: Message): string =>
    location ? `${text} (${bundledPath(location.file)}:${location.line})` : text;
  return errors?.slice(0, 3).map(describe).join('\n') ?? message;
}

export const shadersAsText: Plugin = {
  name: 'shaders-as-text',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({ contents: readShader(path), loader: 'text' })),
};

/** Imports as they were at a revision. What git does not hold, such as a generated file, comes from the working tree. */
function atRevision({ root, copy, installs = {} }: Checkout): Plugin {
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
        const inTree = (tree: string): ReturnType<typeof bundler.resolve> => {
          const folder = moved(resolveDir, home, tree);
          return from(path.startsWith('.') ? resolve(folder, path) : path, existing(folder));
        };
        // A package of a workspace is linked into node_modules, but is the repository's own code.
        const inCopy = (found: ResolveResult, tree: string): ResolveResult | undefined => {
          const earlier = moved(found.path, tree, copy);
          const isOwn = isAbsolute(found.path) && isWithin(tree, found.path) && !isWithin(copy, found.path);
          return isOwn && !isInstalled(relative(tree, found.path)) && existsSync(earlier)
            ? { ...found, path: realpathSync(earlier) }
            : undefined;
        };

        const home = isWithin(copy, resolveDir) ? copy : root;
        let found = await from(path, resolveDir);
        if (found.errors.length === 0 && isWithin(copy, found.path)) return found;
        const projects = Object.keys(installs).filter((each) => isWithin(each, moved(resolveDir, home, copy)));
        for (const install of projects
          .sort()
          .reverse()
          .map((project) => installs[project] as string)) {
          const own = packageOf(path) || path.startsWith('#') ? await inTree(install) : undefined;
          if (own?.errors.length === 0 && isWithin(install, own.path)) return inCopy(own, install) ?? own;
        }
        if (home === copy) found = await inTree(root);
        return found.errors.length > 0 ? undefined : (inCopy(found, root) ?? found);
      });
    },
  };
}

/** What makes esbuild find the files of one version of a plugin. */
export function pluginsFor({ library, checkout }: Origin): Plugin[] {
  return [...(library ? [withLibrary(library)] : []), ...(checkout ? [atRevision(checkout)] : [])];
}
