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

/** The key of a query that a module hands on to those that it imports. Node evaluates a file once for each URL. */
export const INSTANCE = 'primbench-instance';

type Resolved = Awaited<ReturnType<ResolveHook>>;

function inInstance(resolved: Resolved, instance: string): Resolved {
  const url = new URL(resolved.url);
  if (url.protocol !== 'file:') return resolved;
  url.searchParams.set(INSTANCE, instance);
  return { ...resolved, url: url.href };
}

export const resolve: ResolveHook = (specifier, context, next) => {
  if (isShared(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  // jiti passes on a plain path, which Node would read as a URL and cut at a #.
  const isPath = context.parentURL?.endsWith('/jiti.mjs') && isAbsolute(specifier);
  const instance = context.parentURL?.includes(INSTANCE) && new URL(context.parentURL).searchParams.get(INSTANCE);
  const resolved = next(isPath ? pathToFileURL(specifier).href : specifier, context);
  if (!instance) return resolved;
  return 'then' in resolved ? resolved.then((each) => inInstance(each, instance)) : inInstance(resolved, instance);
};

export const load: LoadHook = (url, context, next) => {
  if (!url.startsWith('file:') || !new URL(url).pathname.endsWith('.wgsl')) return next(url, context);
  const source = `export default ${JSON.stringify(readShader(new URL(url)))};`;
  return { format: 'module', source, shortCircuit: true };
};
