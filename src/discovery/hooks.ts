// Node's module hooks. They run on a thread of their own.
import { readFile } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';
import { isShared } from './shared-packages.js';

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier, isShared(specifier) ? { ...context, parentURL: import.meta.url } : context);

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:') || !new URL(url).pathname.endsWith('.wgsl')) return next(url, context);
  const text = new TextDecoder().decode(await readFile(new URL(url)));
  return { format: 'module', source: `export default ${JSON.stringify(text)};`, shortCircuit: true };
};
