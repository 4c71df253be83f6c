import { withoutComments } from './comments.js';

const ASSIGNMENT = /(\w+)(?:\s*\.\w+|\s*\[.*\])*\s*(?::[^=]+)?[-+*|&^]?=(?!=)/s;
const STORE = /\batomicStore\s*\(\s*&\s*(\w+)/;

/** How the places of an array's items were handed out: by one atomic counter, or by one for each key. */
export type Append = 'appended' | 'binned';

/**
 * The names whose values or places follow from what an `atomicAdd` returns, and so from the order in which threads
 * run. It goes by names alone, and errs on the side of too many.
 */
export function appendsOf(source: string): Map<string, Append> {
  const code = withoutComments(source);
  const functions = [...code.matchAll(/\bfn\s+(\w+)([^{]*)([^]*?)(?=\bfn\s|$)/g)].map(
    ([, name = '', head = '', body = '']) => ({
      name,
      parameters: head.match(/\w+(?=\s*:)/g) ?? [],
      statements: body.split(/[;{}]/),
    }),
  );
  const found = new Map<string, Append>();
  const kindOf = (statement: string): Append | undefined => {
    const counter = /\batomic(?:Add|Sub)\s*\(([^,]*)/.exec(statement)?.[1];
    if (counter !== undefined) return /\[\s*[^\d\s]/.test(counter) ? 'binned' : 'appended';
    return statement
      .match(/\w+/g)
      ?.map((word) => found.get(word))
      .find(Boolean);
  };
  for (let known = -1; known < found.size;) {
    known = found.size;
    for (const { name, statements } of functions) {
      for (const statement of statements) {
        const kind = kindOf(statement);
        if (!kind) continue;
        const words: string[] = statement.match(/\w+/g) ?? [];
        const called = functions.filter((each) => words.includes(each.name));
        const target = words[0] === 'return' ? name : (STORE.exec(statement) ?? ASSIGNMENT.exec(statement))?.[1];
        for (const each of [target, ...called.flatMap(({ parameters }) => parameters)])
          if (each && !found.has(each)) found.set(each, kind);
      }
    }
  }
  return found;
}

/** WGSL has no atomic floats, so a shader adds them by swapping their bits in an integer. */
export function holdsFloatBits(source: string, variable: string): boolean {
  const code = withoutComments(source);
  const swapped = [...code.matchAll(/\batomicCompareExchangeWeak\s*\(\s*(&?)\s*(\w+)/g)];
  return /\bbitcast\s*<\s*f32/.test(code) && swapped.some(([, address, name]) => !address || name === variable);
}
