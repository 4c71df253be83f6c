import type { ResolveHook } from 'node:module';

const WEBGPU = new URL('recorded-webgpu.js', import.meta.url).href;

/** A script need not have the package "webgpu" installed, and a copy of its own would go unrecorded. */
export const resolve: ResolveHook = (specifier, context, next) =>
  specifier === 'webgpu' ? { url: WEBGPU, shortCircuit: true } : next(specifier, context);
