import type { ElementType, UserFunction } from '../element-type.js';
import { typesNamedIn } from '../named.js';
import { scalarParts } from '../words.js';
import { withoutComments } from './text.js';

export interface CheckedFunction {
  readonly body: string;
  /** The types whose functions the text or its helpers call, and which the module must declare. */
  readonly types: readonly ElementType[];
}

/**
 * Turns each `NAME(index)` into a call of its reader, since the name may be taken in the module. As in an array, the
 * index may be an i32 or a u32, and `| 0` refuses a float.
 */
export function withReaders(wgsl: string, readers: ReadonlyMap<string, string>): string {
  if (readers.size === 0) return wgsl;
  const closings: string[] = [];
  let calls = 0;
  const text = withoutComments(wgsl).replace(/(?:(\p{XIDC}+)\s*)?\(|\)/gu, (token, name: string | undefined) => {
    if (token === ')') return closings.pop() ?? token;
    const reader = name && readers.get(name);
    closings.push(reader ? ') | 0))' : ')');
    if (reader) calls++;
    return reader ? `${reader}(u32((` : token;
  });
  // Other operators may have the same helpers, which a module holds once if their text stays the same.
  return calls > 0 ? text : wgsl;
}

/**
 * A user's WGSL as the body of a function. WGSL's operators would act on the raw words of half, f64 and wide integers, so
 * comparisons and arithmetic on those become calls of the type's functions, and other uses throw. Any other text stays as it is.
 */
export function checkedFunction(given: UserFunction): CheckedFunction {
  const [wgsl, helpers] = [withoutComments(given.wgsl), withoutComments(given.helpers ?? '')];
  const types = typesNamedIn(`${wgsl} ${helpers}`);
  const involved = [
    ...types,
    ...Object.values(given.inputs),
    ...(given.reads?.values() ?? []),
    ...(given.result ? [given.result] : []),
  ];
  const raw = involved.flatMap((type) => scalarParts(type)).find(({ type }) => type.wgsl.follow);
  const rewritten = raw?.type.wgsl.follow?.({ ...given, wgsl, helpers }) ?? wgsl;
  const text = rewritten === wgsl ? given.wgsl : rewritten;
  // The line break ends a comment at the end of the text.
  return { body: wgsl.includes(';') ? `${text}\n` : `return (${text}\n);`, types };
}
