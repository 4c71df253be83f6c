import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { withoutComments } from '../../wgsl/comments.js';

export const hashOf = (value: unknown): string => bytesToHex(sha256(utf8ToBytes(JSON.stringify(value)))).slice(0, 16);

const DECLARED = /(?:^| )(?:fn|struct|alias|const|override|var(?: <[^>]*>)?) (\S+)/;

interface Declaration {
  /** A directive has none. */
  readonly name: string | undefined;
  readonly tokens: readonly string[];
}

function declarationsOf(code: string): Declaration[] {
  const all: Declaration[] = [];
  let [tokens, depth] = [[] as string[], 0];
  for (const token of withoutComments(code).match(/\p{ID_Continue}+|\S/gu) ?? []) {
    tokens.push(token);
    depth += Number(token === '{') - Number(token === '}');
    if (depth > 0 || !';}'.includes(token)) continue;
    if (tokens.length > 1) all.push({ name: DECLARED.exec(tokens.join(' '))?.[1], tokens });
    tokens = [];
  }
  return all;
}

/**
 * What an entry point runs, as text that is equal for equal kernels. It leaves out comments, layout and whatever only
 * the module's other entry points use, so that an edit to one kernel of a file is put down to that one.
 */
export function essenceOf(code: string, entryPoint: string, constants: Readonly<Record<string, number>>): string {
  const declarations = declarationsOf(code);
  const named = new Map(declarations.map((each) => [each.name, each]));
  const roots = declarations.filter(({ name }) => !named.has(entryPoint) || name === entryPoint || name === undefined);
  const used = new Set<Declaration | undefined>(roots);
  for (const each of used) for (const token of each?.tokens ?? []) used.add(named.get(token));
  // A constant may be named by its @id.
  const given = Object.entries(constants).filter(([name]) => !named.has(name) || used.has(named.get(name)));
  const text = [...[...used].flatMap((each) => each?.tokens ?? []), ...given.map(String).sort()].join(' ');
  // Generators such as that of three.js end names in a serial number, which differs from one set-up to the next.
  const serials = new Map<string, number>();
  return text.replace(/(?<=\w_)\d+(?![\dd])/g, (serial) => {
    if (!serials.has(serial)) serials.set(serial, serials.size);
    return String(serials.get(serial));
  });
}
