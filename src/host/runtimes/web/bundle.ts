import { build, type BuildFailure, type Plugin } from 'esbuild';
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin, SourceMap, type SourceMapping } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isCapturePath } from '../../../protocol/capture.js';
import { isShaderPath } from '../../../protocol/shader-file.js';
import type { PluginSource } from '../../discovery/index.js';
import { benchmarkModule, packageRoot, readManifest } from '../../discovery/manifest.js';
import type { NamedFile } from '../../discovery/named-files.js';
import { bundledPath, BUNDLING, bundlingProblem, pluginsFor, shadersAsText } from '../../discovery/origin.js';
import { noteUse } from '../../discovery/reads.js';
import { moduleText, readShaderFile } from '../../discovery/shader-file.js';
import { DiskFiles, namingFiles } from './disk-files.js';

const CLIENT = join(packageRoot, 'dist/web');
const PLACE = /https?:\/\/[^\s/]+\/[\w-]{22}\/([\w.-]+)(?:\?[\w-]+)?(?::(\d+):(\d+))?/g;
/** Every plugin gets the worker's own copy of these. */
const SHARED: Readonly<Record<string, string>> = {
  primbench: './primbench.js',
  'primbench/primitives': './primitives.js',
};

const forPages: Plugin = {
  name: 'for-pages',
  setup(bundler) {
    bundler.onResolve({ filter: /^primbench(\/primitives)?$/ }, ({ path }) => ({ path: SHARED[path], external: true }));
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData?.isStandIn || !(isBuiltin(path) || path === 'webgpu')) return undefined;
      // A package may bring its own stand-in, or say that pages do without.
      const standIn = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: { isStandIn: true } });
      if (path !== 'webgpu' && standIn.errors.length === 0) return undefined;
      // An import in a branch may be one that only Node takes.
      return kind === 'import-statement' ? { errors: [{ text: needsNode(path) }] } : { path, namespace: 'node' };
    });
    bundler.onLoad({ filter: /./, namespace: 'node' }, ({ path }) => ({
      contents: `throw new Error(${JSON.stringify(needsNode(path))});`,
    }));
  },
};

const needsNode = (specifier: string): string => `It imports "${specifier}", which only --runtime node has.`;

/** All that a visitor is served: the page, the worker, one module for each plugin, and the files that those name. */
export class Bundle {
  readonly files = new Map<string, string | Uint8Array>(
    readdirSync(CLIENT).map((name) => [name, readFileSync(join(CLIENT, name), 'utf8')]),
  );
  readonly disk = new DiskFiles();
  /** The plugins as a worker imports them, by their own paths. */
  readonly #served = new Map<string, PluginSource>();
  readonly #maps = new Map<string, string>();

  async add(source: PluginSource, name: string): Promise<void> {
    const { kind, path, origin, instance } = source;
    if (this.#served.has(path)) return;
    const file = `plugin-${this.#served.size}.js`;
    const entry = origin?.entry ?? (kind === 'package' ? (benchmarkModule(path, readManifest(path)) as string) : path);
    if (isShaderPath(entry))
      this.files.set(file, origin ? readFileSync(path) : moduleText(readShaderFile(entry).module));
    else if (isCapturePath(entry)) this.files.set(file, await this.#capture(source));
    else await this.#build(entry, file, source);
    this.#served.set(path, { kind: 'file', label: name, name, path: `./${file}`, instance });
  }

  /** Its data is served from where it lies. */
  async #capture({ path, origin }: PluginSource): Promise<string> {
    const { captureModuleIn, captureModuleOf, captureModuleText } = await import('../../discovery/capture/module.js');
    const module = origin ? captureModuleIn(readFileSync(path, 'utf8')) : captureModuleOf(path);
    return captureModuleText({ ...module, data: module.data.map((url) => this.disk.serve(fileURLToPath(url))) });
  }

  async #build(entry: string, file: string, source: PluginSource): Promise<void> {
    const { origin } = source;
    const names = new Map<string, NamedFile>();
    const { outputFiles = [] } = await build({
      ...BUNDLING,
      entryPoints: [entry],
      outfile: file,
      platform: 'browser',
      target: 'es2022',
      sourcemap: 'external',
      plugins: [...(origin ? pluginsFor(origin) : []), forPages, shadersAsText, namingFiles(names)],
    }).catch((failure: BuildFailure) => {
      throw new Error(bundlingProblem(failure));
    });
    for (const { path: output, text } of outputFiles) {
      if (output.endsWith('.js.map')) this.#maps.set(file, text);
      else if (output.endsWith('.js')) this.files.set(file, text);
    }
    const paths = this.disk.serveNamed(String(this.files.get(file)), names, origin?.checkout);
    if (origin) for (const path of paths) noteUse(source, 'read', path);
  }

  /** Those of the sources that have been added, as a worker imports them. */
  served(sources: readonly PluginSource[]): PluginSource[] {
    return sources.flatMap(({ path }) => this.#served.get(path) ?? []);
  }

  /** Turns the places that a message names in the bundle into the author's own. The URL's token goes with them. */
  locate(message: string): string {
    return message.replace(PLACE, (_, file: string, line?: string, column?: string) => {
      const map = this.#maps.get(file);
      const entry =
        map && line ? new SourceMap(JSON.parse(map)).findEntry(Number(line) - 1, Number(column) - 1) : undefined;
      const { originalSource, originalLine = 0, originalColumn = 0 }: Partial<SourceMapping> = entry ?? {};
      if (originalSource === undefined) return [file, line, column].filter(Boolean).join(':');
      return `${bundledPath(decodeURIComponent(originalSource))}:${originalLine + 1}:${originalColumn + 1}`;
    });
  }
}
