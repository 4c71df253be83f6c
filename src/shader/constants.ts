import { evaluate, parseValues } from './expression.js';

/** A `const` or an `override` of a module. */
export interface Constant {
  readonly isOverride: boolean;
  /** As it was declared, or else as its value suggests. */
  readonly type: string;
  readonly initial?: string;
  readonly id?: string;
}

const FLOAT = /\d\.|\.\d|\b\d+(?:e[+-]?\d+|[fh])\b|\bf(?:16|32)\b/;

export function typeOf(initial: string, constants: ReadonlyMap<string, Constant>): string {
  if (/\b(true|false)\b/.test(initial)) return 'bool';
  const named = (initial.match(/\w+/g) ?? []).map((word) => constants.get(word)?.type);
  if (FLOAT.test(initial) || named.some((type) => type?.startsWith('f'))) return 'f32';
  return /\du\b|\bu32\b/.test(initial) || named.includes('u32') ? 'u32' : 'i32';
}

/** Works out WGSL's arithmetic on numbers, as in a workgroup's size or an array's count. */
export function evaluateWgsl(
  text: string,
  constants: ReadonlyMap<string, Constant>,
  valueOf: (name: string) => readonly number[],
): number[] {
  const lengthOf = (): never => {
    throw new Error('It is no arithmetic on numbers.');
  };
  const truncates = typeOf(text, constants) !== 'f32';
  return evaluate(parseValues(text.replace(/<\s*[uif](?:16|32)\s*>|,\s*$/g, '')), { valueOf, lengthOf, truncates });
}
