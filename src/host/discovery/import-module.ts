import type { Jiti } from 'jiti';
import Module, { createRequire, register } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { defaultOf } from '../../base/default-of.js';
import { INSTANCE, load, readShader, resolve } from './hooks.js';
import { isShared } from './shared-packages.js';

interface ModuleInternals {
  registerHooks(hooks: object): void;
  _resolveFilename(request: string, ...rest: unknown[]): string;
}

let hooked = false;
let loader: Promise<Jiti> | undefined;

/** From here on, any module that imports `primbench` gets this copy, and a `.wgsl` file imports as its text. */
export function hookImports(): void {
  if (hooked) return;
  hooked = true;
  const internals = Module as unknown as ModuleInternals;
  // Node 26 deprecates `register`.
  if (parseInt(process.versions.node) >= 26) internals.registerHooks({ resolve, load });
  else register('./hooks.js', import.meta.url);

  // `require` passes those hooks by.
  const resolveFilename = internals._resolveFilename.bind(Module);
  internals._resolveFilename = (request, ...rest) =>
    resolveFilename(isShared(request) ? fileURLToPath(import.meta.resolve(request)) : request, ...rest);
  createRequire(import.meta.url).extensions['.wgsl'] = (module, path) => {
    module.exports = readShader(path);
  };
}

// jiti hands plain JavaScript to Node, so the hooks are needed beside its own table of modules.
async function createLoader(cache?: string): Promise<Jiti> {
  hookImports();
  const { createJiti } = await import('jiti');
  const entries = ['primbench', 'primbench/primitives'].map(async (name) => [name, await import(name)]);
  return createJiti(import.meta.url, {
    virtualModules: Object.fromEntries(await Promise.all(entries)),
    alias: { webgpu: fileURLToPath(import.meta.resolve('webgpu')) },
    fsCache: cache ?? false,
  });
}

/** Imports someone else's TypeScript or JavaScript, from any folder, with no build step, and gives its default export. */
export async function importModule(path: string, cache?: string): Promise<unknown> {
  loader ??= createLoader(cache);
  return (await loader).import(path, { default: true });
}

/** Imports a bundle, with instances of its own of the ES modules that it imports, and gives its default export. */
export async function importInstance(path: string, instance: string): Promise<unknown> {
  hookImports();
  return defaultOf(await import(`${pathToFileURL(path).href}?${INSTANCE}=${instance}`));
}
