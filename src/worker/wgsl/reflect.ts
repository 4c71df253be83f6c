import type { WgslReflect } from 'wgsl_reflect';

/** The bindings, types, overrides and entry points of a shader. The parser is large, so it is loaded on first use. */
export async function reflect(code: string): Promise<WgslReflect> {
  const parser = await import('wgsl_reflect/wgsl_reflect.module.js');
  return new parser.WgslReflect(code);
}
