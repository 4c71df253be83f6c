import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin, SourceMap, type SourceMapping } from 'node:module';
import { join, resolve } from 'node:path';
import { build, type BuildFailure, type Message, type Plugin } from 'esbuild';
import { readShader } from '../../discovery/hooks.js';
import type { PluginSource } from '../../discovery/index.js';
import { benchmarkModule, packageRoot, readManifest } from '../../discovery/manifest.js';

const CLIENT = join(packageRoot, 'dist/web');
const PLACE = /https?:\/\/[^\s/]+\/[\w-]{22}\/([\w.-]+)(?::(\d+):(\d+))?/g;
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
      if (pluginData || !(isBuiltin(path) || path === 'webgpu')) return undefined;
      // A package may bring its own stand-in, or say that pages do without.
      const standIn = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: true });
      if (path !== 'webgpu' && standIn.errors.length === 0) return undefined;
      // An import in a branch may be one that only Node takes.
      return kind === 'import-statement' ? { errors: [{ text: needsNode(path) }] } : { path, namespace: 'node' };
    });
    bundler.onLoad({ filter: /./, namespace: 'node' }, ({ path }) => ({
      contents: `throw new Error(${JSON.stringify(needsNode(path))});`,
    }));
    bundler.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({ contents: readShader(path), loader: 'text' }));
  },
};

const needsNode = (specifier: string): string => `It imports "${specifier}", which only --runtime node has.`;

function describe({ text, location }: Message): string {
  return location ? `${text} (${resolve(location.file)}:${location.line})` : text;
}

/** All that a visitor is served: the page, the worker, and one module for each plugin. */
export class Bundle {
  readonly files = new Map(readdirSync(CLIENT).map((name) => [name, readFileSync(join(CLIENT, name), 'utf8')]));
  /** The plugins as a worker imports them. */
  readonly sources: PluginSource[] = [];
  readonly #maps = new Map<string, string>();

  async add({ kind, path }: PluginSource, name: string): Promise<void> {
    const file = `plugin-${this.sources.length}.js`;
    const entry = kind === 'package' ? (benchmarkModule(path, readManifest(path)) as string) : path;
    const { outputFiles } = await build({
      ...{ entryPoints: [entry], outfile: file, bundle: true, write: false, format: 'esm', platform: 'browser' },
      ...{ target: 'es2022', sourcemap: 'external', sourcesContent: false, logLevel: 'silent', plugins: [forPages] },
      // As under Node: a class keeps its name, which may be in an id, and no tsconfig.json is read.
      keepNames: true,
      tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    }).catch(({ errors, message }: BuildFailure) => {
      throw new Error(errors?.slice(0, 3).map(describe).join('\n') ?? message);
    });
    for (const { path: output, text } of outputFiles) {
      if (output.endsWith('.js.map')) this.#maps.set(file, text);
      else if (output.endsWith('.js')) this.files.set(file, text);
    }
    this.sources.push({ kind: 'file', label: name, path: `./${file}` });
  }

  /** Turns the places that a message names in the bundle into the author's own. The URL's token goes with them. */
  locate(message: string): string {
    return message.replace(PLACE, (_, file: string, line?: string, column?: string) => {
      const map = this.#maps.get(file);
      const entry =
        map && line ? new SourceMap(JSON.parse(map)).findEntry(Number(line) - 1, Number(column) - 1) : undefined;
      const { originalSource, originalLine = 0, originalColumn = 0 }: Partial<SourceMapping> = entry ?? {};
      if (originalSource === undefined) return [file, line, column].filter(Boolean).join(':');
      return `${resolve(decodeURIComponent(originalSource))}:${originalLine + 1}:${originalColumn + 1}`;
    });
  }
}
