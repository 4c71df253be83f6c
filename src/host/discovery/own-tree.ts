// All that `ab` knows of the layout of primbench's own source.
import type { Plugin } from 'esbuild';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readManifest } from './manifest.js';
import { isInstalled } from './paths.js';

/** A tree's own tsconfig.json says where its library is, so that revisions with another layout can be compared. */
function libraryOf(tree: string): string {
  const { compilerOptions } = JSON.parse(readFileSync(join(tree, 'tsconfig.json'), 'utf8')) as {
    compilerOptions: { paths: Record<'primbench/primitives', [string]> };
  };
  return join(tree, compilerOptions.paths['primbench/primitives'][0]);
}

/** The tree of primbench's own source that a folder is in, if it is in one. */
export function ownTreeOf(folder: string): string | undefined {
  const hasSource = ['package.json', 'tsconfig.json', 'plugins'].every((name) => existsSync(join(folder, name)));
  if (hasSource && readManifest(folder).name === 'primbench') return isInstalled(folder) ? undefined : folder;
  return dirname(folder) === folder ? undefined : ownTreeOf(dirname(folder));
}

const namesOf = async (entry: string): Promise<string[]> => Object.keys((await import(entry)) as object);

/** The library and the element types from a tree's source. The rest of `primbench` stays the running copy. */
export function withLibrary(tree: string): Plugin {
  return {
    name: 'with-library',
    setup(bundler) {
      bundler.onResolve({ filter: /^@?primbench\/primitives$/ }, () => ({ path: libraryOf(tree) }));
      bundler.onResolve({ filter: /^primbench$/ }, ({ path, namespace }) =>
        namespace === 'library' ? undefined : { path, namespace: 'library' },
      );
      bundler.onLoad({ filter: /./, namespace: 'library' }, async () => {
        const [all, shared] = await Promise.all([namesOf('primbench'), namesOf('primbench/primitives')]);
        const others = all.filter((name) => !shared.includes(name));
        const contents = `export * from 'primbench/primitives'; export { ${others.join(', ')} } from 'primbench';`;
        return { contents, resolveDir: tree };
      });
    },
  };
}
