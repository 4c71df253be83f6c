export interface Access {
  isRead: boolean;
  isWritten: boolean;
}

/** The tokens of each function, from its parameters to its closing brace. */
export type Bodies = ReadonlyMap<string, readonly string[]>;

const ASSIGNMENT = /^(?:[-+*/%&|^]=|<<=|>>=|\+\+|--)$/;

export const tokensOf = (code: string): string[] =>
  code.match(/\.?\p{XID_Continue}+|<<=|>>=|\+\+|--|&&|[-+*/%&|^=!<>]=|\S/gu) ?? [];

/** The token after the indices and members that follow a name, which stands in so many brackets. */
function afterPlace(tokens: readonly string[], from: number, brackets: number): string {
  for (let [at, depth] = [from + 1, 0]; at < tokens.length; at++) {
    const token = tokens[at] as string;
    if (token === '[') depth++;
    else if (token === ']' && depth > 0) depth--;
    else if (depth === 0 && !token.startsWith('.') && !(token === ')' && brackets-- > 0)) return token;
  }
  return '';
}

const endsValue = (token = ''): boolean => /^[\])]|^\.?\w/.test(token);

function accessAt(tokens: readonly string[], at: number): Access {
  // Generated code puts places in brackets: &(bins[at]).
  let start = at;
  while (tokens[start - 1] === '(' && !endsValue(tokens[start - 2])) start--;
  const isPointer = tokens[start - 1] === '&' && !endsValue(tokens[start - 2]);
  const opener = start - (isPointer ? 2 : 1);
  const callee = tokens[opener] === '(' ? (tokens[opener - 1] ?? '') : '';
  if (/^(arrayLength|textureDimensions|textureNum\w+)$/.test(callee)) return { isRead: false, isWritten: false };
  if (/^(texture|atomic)Store$/.test(callee) && (isPointer || callee === 'textureStore'))
    return { isRead: false, isWritten: true };
  if (isPointer) return { isRead: true, isWritten: callee !== 'atomicLoad' };
  const next = afterPlace(tokens, at, at - start);
  return { isRead: next !== '=', isWritten: next === '=' || ASSIGNMENT.test(next) };
}

/**
 * What an entry point and the functions that it calls do with each name, and with each `.member`. Many shaders declare
 * their inputs `read_write`, so the declaration does not tell. A pointer counts as reading and writing.
 */
export function accessesOf(entry: string, bodies: Bodies): Map<string, Access> {
  const accesses = new Map<string, Access>();
  const reached = new Set([entry]);
  for (const name of reached) {
    const tokens = bodies.get(name) ?? [];
    const declares = (at: number): boolean => /^(let|var|const)$/.test(tokens[at - 1] ?? '') || tokens[at + 1] === ':';
    // The locals of each open block. The first has the parameters.
    const blocks = [new Set<string>()];
    let declared: string | undefined;
    for (const [at, token] of tokens.entries()) {
      if (token === '{') blocks.push(new Set());
      else if (token === '}') blocks.pop();
      else if (token === ';' && declared) {
        blocks.at(-1)?.add(declared);
        declared = undefined;
      } else if (declares(at) && tokens[at - 1] !== 'case') {
        // A local hides a name only after its own value, and one in the head of a loop is not followed.
        if (blocks.length === 1) blocks[0]?.add(token);
        else if (tokens[at - 3] !== 'for') declared = token;
      } else if (/^\.?[\p{XID_Start}_]/u.test(token) && !blocks.some((block) => block.has(token))) {
        if (bodies.has(token)) reached.add(token);
        const [known, access] = [accesses.get(token), accessAt(tokens, at)];
        accesses.set(token, {
          isRead: access.isRead || known?.isRead === true,
          isWritten: access.isWritten || known?.isWritten === true,
        });
      }
    }
  }
  return accesses;
}
