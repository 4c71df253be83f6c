import { register } from 'node:module';
import type { Jiti } from 'jiti';

let hooked = false;
let loader: Promise<Jiti> | undefined;

/** From here on, any module that imports `primbench` gets this copy, and a `.wgsl` file imports as its text. */
export function hookImports(): void {
  if (!hooked) register('./hooks.js', import.meta.url);
  hooked = true;
}

// jiti hands plain ES modules to Node, so the hooks are needed beside its own table of modules.
async function createLoader(): Promise<Jiti> {
  hookImports();
  const { createJiti } = await import('jiti');
  const entries = ['primbench', 'primbench/primitives'].map(async (name) => [name, await import(name)]);
  return createJiti(import.meta.url, { virtualModules: Object.fromEntries(await Promise.all(entries)) });
}

/** Imports someone else's TypeScript or JavaScript, from any folder, with no build step. */
export async function importModule(path: string): Promise<unknown> {
  loader ??= createLoader();
  return (await loader).import(path, { default: true });
}
