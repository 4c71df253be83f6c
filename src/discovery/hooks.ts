// Node's module hooks. They run on a thread of their own.
import { readFile } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';

// Asked for from here, the name refers to the package that this file is in.
export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier, /^primbench(\/|$)/.test(specifier) ? { ...context, parentURL: import.meta.url } : context);

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:') || !new URL(url).pathname.endsWith('.wgsl')) return next(url, context);
  const text = new TextDecoder().decode(await readFile(new URL(url)));
  return { format: 'module', source: `export default ${JSON.stringify(text)};`, shortCircuit: true };
};
