// All that `ab` knows of the layout of primbench's own source.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Plugin } from 'esbuild';
import { readManifest } from './manifest.js';
import { isInstalled } from './paths.js';

const LIBRARY = 'src/primitives/index.ts';
const ELEMENTS = 'src/elements/index.ts';

/** The tree of primbench's own source that a folder is in, if it is in one. */
export function ownTreeOf(folder: string): string | undefined {
  const isOwn = existsSync(join(folder, LIBRARY)) && existsSync(join(folder, 'package.json'));
  if (isOwn && readManifest(folder).name === 'primbench') return isInstalled(folder) ? undefined : folder;
  return dirname(folder) === folder ? undefined : ownTreeOf(dirname(folder));
}

/** The library and the element types from a tree's source. The rest of `primbench` stays the running copy. */
export function withLibrary(tree: string): Plugin {
  return {
    name: 'with-library',
    setup(bundler) {
      bundler.onResolve({ filter: /^primbench\/primitives$/ }, () => ({ path: join(tree, LIBRARY) }));
      bundler.onResolve({ filter: /^primbench$/ }, ({ path, namespace }) =>
        namespace === 'library' ? undefined : { path, namespace: 'library' },
      );
      bundler.onLoad({ filter: /./, namespace: 'library' }, async () => {
        const [all, elements] = await Promise.all([import('../index.js'), import('../elements/index.js')]);
        const others = Object.keys(all).filter((name) => !(name in elements));
        const contents = `export * from './${ELEMENTS}'; export { ${others.join(', ')} } from 'primbench';`;
        return { contents, resolveDir: tree };
      });
    },
  };
}
