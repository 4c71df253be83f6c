import { build, type BuildFailure, type Plugin, transform } from 'esbuild';
import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isCapturePath } from '../../protocol/capture.js';
import type { Origin, PluginSource } from '../../protocol/plugin-source.js';
import { isShaderPath } from '../../protocol/shader-file.js';
import { bundledPath, BUNDLING, bundlingProblem, pluginsFor, shadersAsText } from './origin.js';
import { isInstalled, packageOf } from './paths.js';
import { isShared } from './shared-packages.js';

/** A plugin as it stood at one moment. Two can be loaded side by side, and an edit changes neither. */
export interface Snapshot {
  readonly source: PluginSource;
  /** The files that it imports, as far as they could be followed. */
  readonly files: readonly string[];
  readonly packages: readonly PackageImport[];
  /** Whether it has an `import()` of its own code, which may be a set-up that runs only once. */
  readonly importsLater?: boolean;
  /** Whether it is a shader from before its lines were added, which has been given those of NEW. */
  readonly borrowsLines?: boolean;
}

/** A package, and the folder of the file that imports it. */
export interface PackageImport {
  readonly name: string;
  readonly from: string;
}

/** The rest of `primbench` is the runner, which is not what is measured. */
const isMeasured = (specifier: string, { library }: Origin): boolean =>
  specifier === 'primbench/primitives' ? !library : packageOf(specifier) !== 'primbench' && !isBuiltin(specifier);

/** Also notes those that are not installed. */
function notePackages(origin: Origin, packages: PackageImport[]): Plugin {
  return {
    name: 'note-packages',
    setup(bundler) {
      bundler.onResolve({ filter: /^[^./]|node_modules/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
        if (pluginData || kind === 'entry-point' || isInstalled(importer) || !isMeasured(path, origin)) return;
        const alias = path.startsWith('#') && bundler.resolve(path, { kind, resolveDir, importer, pluginData: {} });
        const name = packageOf(alias ? (await alias).path : path);
        if (name) packages.push({ name, from: resolveDir });
        return undefined;
      });
    },
  };
}

/** Installed packages stay where they are, since they may be native or look for their own files. */
const leaveInstalled: Plugin = {
  name: 'leave-installed',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData || kind === 'entry-point' || isShared(path)) return;
      const found = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: {} });
      if (!isInstalled(found.path) || !/\.([cm]?js|node)$/.test(found.path)) return;
      return { path: kind === 'require-call' ? found.path : pathToFileURL(found.path).href, external: true };
    });
  },
};

/** A module that reads a file beside itself must find its own version's. */
const keepPlaces: Plugin = {
  name: 'keep-places',
  setup(bundler) {
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, async ({ path }) => {
      const text = await readFile(path, 'utf8');
      if (!/import\.meta|__dirname|__filename/.test(text)) return;
      const [url, file, folder] = [pathToFileURL(path).href, path, dirname(path)].map((each) => JSON.stringify(each));
      const define = {
        'import.meta.url': url,
        'import.meta.filename': file,
        'import.meta.dirname': folder,
        __filename: file,
        __dirname: folder,
      } as Record<string, string>;
      const [loader, { tsconfigRaw }] = [path.endsWith('ts') ? 'ts' : 'js', BUNDLING] as const;
      const { code } = await transform(text, { define, loader, tsconfigRaw, sourcefile: path, sourcemap: 'inline' });
      return { contents: code };
    });
  },
};

/** Bundles a plugin into a new file in `folder`. What goes wrong becomes that plugin's failure when it is loaded. */
export async function snapshotOf(label: string, origin: Origin, folder: string): Promise<Snapshot> {
  const instance = randomUUID();
  const path = join(folder, `${instance}.mjs`);
  const source = { kind: 'file', label, path, origin, instance } as const;
  const packages: PackageImport[] = [];
  try {
    if (isShaderPath(origin.entry)) {
      const { moduleText, readShaderFile } = await import('./shader-file.js');
      const { module, paths, borrowsLines } = readShaderFile(origin.entry, origin);
      await writeFile(path, moduleText(module));
      return { source, files: paths, packages, borrowsLines };
    }
    if (isCapturePath(origin.entry)) {
      const { captureModuleOf, captureModuleText } = await import('./capture/module.js');
      const module = captureModuleOf(origin.entry, origin);
      await writeFile(path, captureModuleText(module));
      const shaders = Object.keys(module.primbenchCapture.shaders).map((file) => join(dirname(origin.entry), file));
      return { source, files: [origin.entry, ...shaders], packages };
    }
    const { outputFiles, metafile } = await build({
      ...BUNDLING,
      entryPoints: [origin.entry],
      outfile: path,
      platform: 'node',
      target: 'node20.19',
      sourcemap: 'inline',
      metafile: true,
      external: ['primbench', 'webgpu'],
      banner: { js: `const require = (await import('node:module')).createRequire(${JSON.stringify(origin.entry)});` },
      plugins: [notePackages(origin, packages), leaveInstalled, ...pluginsFor(origin), keepPlaces, shadersAsText],
    });
    await writeFile(path, outputFiles?.[0]?.contents ?? '');
    const files = Object.keys(metafile?.inputs ?? {}).filter((file) => !file.startsWith('library:'));
    const importsLater = Object.values(metafile?.inputs ?? {}).some(({ imports }) =>
      imports.some(({ kind, external }) => kind === 'dynamic-import' && !external),
    );
    return { source, files: files.map(bundledPath), packages, importsLater };
  } catch (error) {
    const failure = error as BuildFailure;
    const files = (failure.errors ?? []).flatMap(({ location }) => (location ? bundledPath(location.file) : []));
    return { source: { ...source, problem: bundlingProblem(failure) }, files: [origin.entry, ...files], packages };
  }
}
