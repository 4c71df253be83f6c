// A kernel is linked from parts. WGSL's declarations may come in any order, so linking only has to take each part once.

export interface Part {
  readonly code: string;
  /** The parts that declare the names which this one uses. */
  readonly needs: readonly Part[];
  /** Lines such as `enable subgroups;`, which must open the module. */
  readonly directives?: readonly string[];
}

/** Code that is linked as it is. Whatever holds a user's text or a user's names must be this kind. */
export const verbatim = (code: string, ...needs: readonly Part[]): Part => ({ code, needs });

type Constants = Readonly<Record<string, number | boolean>>;

interface Template {
  readonly needs?: readonly Part[];
  readonly constants?: Constants;
  /** For a part that a kernel has several of: replaces `column` in the names that start with `column_`. */
  readonly column?: string;
}

const MARKED_LOOP = /for \(var (\w+) = 0u; \1 < (\w+); \1\+\+\) \{ \/\/ unrolled/g;

function closingBrace(source: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0; at++) depth += Number(source[at] === '{') - Number(source[at] === '}');
  return at;
}

/** Expands the loops marked `// unrolled`. WGSL has no such attribute, and a rolled loop keeps arrays out of registers. */
function unroll(source: string, constants: Constants): string {
  const loop = [...source.matchAll(MARKED_LOOP)].at(-1);
  if (!loop) return source;
  const [header, counter, bound = ''] = loop;
  const length = constants[bound];
  if (typeof length !== 'number') throw new Error(`An unrolled loop needs ${bound} among its part's constants.`);
  const end = closingBrace(source, loop.index + header.length);
  const body = source.slice(loop.index + header.length, end);
  const copies = Array.from({ length }, (_, round) => `{ const ${counter} = ${round}u;${body}`);
  return unroll(source.slice(0, loop.index) + copies.join('\n') + source.slice(end), constants);
}

/** A part from one of the library's own `.wgsl` files. */
export function part(source: string, { needs = [], constants = {}, column = 'column' }: Template = {}): Part {
  const named = (code: string): string => code.replaceAll('column_', `${column}_`);
  const declared = Object.entries(constants).map(([name, value]) =>
    verbatim(named(`const ${name} = ${value}${typeof value === 'number' ? 'u' : ''};`)),
  );
  return verbatim(named(unroll(source, constants)), ...declared, ...needs);
}

/** The module that holds these parts and all that they need. Parts with the same code are one. */
export function link(...roots: readonly Part[]): string {
  const parts = new Set(roots);
  // The loop also visits what it adds.
  for (const { needs } of parts) for (const needed of needs) parts.add(needed);
  const directives = [...parts].flatMap((each) => each.directives ?? []);
  return [...new Set([...directives, ...[...parts].map(({ code }) => code)])].join('\n');
}
