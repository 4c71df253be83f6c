// A kernel is linked from parts. WGSL's declarations may come in any order, so linking only has to take each part once.
import { withoutAliases } from './aliases.js';
import { closingBrace, type Constants, withoutDeadBranches, withoutUnused } from './trim.js';

export interface Part {
  readonly code: string;
  /** The parts that declare the names which this one uses. */
  readonly needs: readonly Part[];
  /** Lines such as `enable subgroups;`, which must open the module. */
  readonly directives?: readonly string[];
  /** Those that it declares. Only the library's own code has them, and may be rewritten. */
  readonly constants?: Constants;
}

/** Code that is linked as it is. Whatever holds a user's text or a user's names must be this kind. */
export const verbatim = (code: string, ...needs: readonly Part[]): Part => ({ code, needs });

interface Template {
  readonly needs?: readonly Part[];
  readonly constants?: Constants;
  /** For a part that a kernel has several of: replaces `column` in the names that start with `column_`. */
  readonly column?: string;
}

const MARKED_LOOP = /for \(var (\w+) = 0u; \1 < (\w+); \1\+\+\) \{ \/\/ unrolled/g;

/** Expands the loops marked `// unrolled`. WGSL has no such attribute, and a rolled loop keeps arrays out of registers. */
function unroll(source: string, constants: Constants): string {
  const loop = [...source.matchAll(MARKED_LOOP)].at(-1);
  if (!loop) return source;
  const [header, counter = '', bound = ''] = loop;
  const length = constants[bound];
  if (typeof length !== 'number') throw new Error(`An unrolled loop needs ${bound} among its part's constants.`);
  const end = closingBrace(source, loop.index + header.length);
  const body = source.slice(loop.index + header.length, end);
  const copies = Array.from({ length }, (_, round) =>
    withoutDeadBranches(`{ const ${counter} = ${round}u;${body}`, { ...constants, [counter]: round }),
  );
  return unroll(source.slice(0, loop.index) + copies.join('\n') + source.slice(end), constants);
}

/** A part from one of the library's own `.wgsl` files. */
export function part(source: string, { needs = [], constants = {}, column = 'column' }: Template = {}): Part {
  const named = (code: string): string => code.replaceAll('column_', `${column}_`);
  const declared = Object.entries(constants).map(([name, value]) =>
    verbatim(named(`const ${name} = ${value}${typeof value === 'number' ? 'u' : ''};`)),
  );
  return {
    code: named(unroll(source, constants)),
    needs: [...declared, ...needs],
    constants: Object.fromEntries(Object.entries(constants).map(([name, value]) => [named(name), value])),
  };
}

/**
 * The module that holds `main`, and what it uses of the declarations and of the parts that it needs. Parts with the same
 * code are one. The declarations hold users' text, whose own names the library's aliases must not touch.
 */
export function link(declarations: readonly string[], main: Part): string {
  const parts = new Set([main]);
  // The loop also visits what it adds.
  for (const { needs } of parts) for (const needed of needs) parts.add(needed);
  const directives = [...parts].flatMap((each) => each.directives ?? []);
  const known = Object.assign({}, ...[...parts].map(({ constants }) => constants)) as Constants;
  const codes = [...parts].map(({ code, constants }) => (constants ? withoutDeadBranches(code, known) : code));
  return withoutUnused([...new Set([...directives, ...withoutAliases(declarations), ...withoutAliases(codes)])]);
}
