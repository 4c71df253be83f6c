// Node's module hooks. They await nothing, so they serve both `register` and `registerHooks`.
import { readFileSync } from 'node:fs';
import type { LoadHook, ResolveHook } from 'node:module';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeText } from '../files/decode.js';
import { isShared } from './shared-packages.js';

export function readShader(path: string | URL): string {
  return decodeText(readFileSync(path));
}

export const resolve: ResolveHook = (specifier, context, next) => {
  if (isShared(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  // jiti passes on a plain path, which Node would read as a URL and cut at a #.
  const isPath = context.parentURL?.endsWith('/jiti.mjs') && isAbsolute(specifier);
  return next(isPath ? pathToFileURL(specifier).href : specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  if (!url.startsWith('file:') || !new URL(url).pathname.endsWith('.wgsl')) return next(url, context);
  const source = `export default ${JSON.stringify(readShader(new URL(url)))};`;
  return { format: 'module', source, shortCircuit: true };
};
