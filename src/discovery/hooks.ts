// Node's module hooks. They await nothing, so they serve both `register` and `registerHooks`.
import { readFileSync } from 'node:fs';
import type { LoadHook, ResolveHook } from 'node:module';
import { isShared } from './shared-packages.js';

export function readShader(path: string | URL): string {
  return new TextDecoder().decode(readFileSync(path));
}

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier, isShared(specifier) ? { ...context, parentURL: import.meta.url } : context);

export const load: LoadHook = (url, context, next) => {
  if (!url.startsWith('file:') || !new URL(url).pathname.endsWith('.wgsl')) return next(url, context);
  const source = `export default ${JSON.stringify(readShader(new URL(url)))};`;
  return { format: 'module', source, shortCircuit: true };
};
