import type { WgslReflect } from 'wgsl_reflect';
import { withoutComments } from './comments.js';

/** Each function's body, cut down to the variables and functions that it names. */
function outline(source: string): string {
  const code = withoutComments(source);
  const declared = (pattern: RegExp): Set<string | undefined> =>
    new Set([...code.matchAll(pattern)].map(([, name]) => name));
  const variables = declared(/\b(?:override|var\s*<[^>]*>|var(?=\s+\w+\s*:\s*(?:texture|sampler)))\s*(\w+)/g);
  const functions = declared(/\bfn\s+(\w+)/g);
  const mention = (name: string): string =>
    variables.has(name) ? `let use_${name} = ${name};` : functions.has(name) ? `${name}();` : '';
  let [kept, depth, isInFunction] = ['', 0, false];
  const named = new Set<string>();
  for (const token of code.match(/\.?\w+|[^]/g) ?? []) {
    if (token === '}' && --depth === 0 && isInFunction) {
      kept += [...named].map(mention).join('');
      named.clear();
      isInFunction = false;
    }
    if (depth > 0 && isInFunction) named.add(token);
    else kept += token;
    if (token === '{') depth++;
    isInFunction ||= token === 'fn';
  }
  return kept;
}

/**
 * The bindings, types, overrides and entry points of a shader. The parser is large, so it is loaded on first use. It
 * rejects some valid expressions, so it is given none of the statements.
 */
export async function reflect(code: string): Promise<WgslReflect> {
  const parser = await import('wgsl_reflect/wgsl_reflect.module.js');
  return new parser.WgslReflect(outline(code));
}
