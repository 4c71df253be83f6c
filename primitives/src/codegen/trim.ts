// Takes out of WGSL what cannot run. A driver would too, but only after it has translated and inlined all of it.

export type Constants = Readonly<Record<string, number | boolean>>;

/** The index after the brace that closes the block which is open at `from`. */
export function closingBrace(source: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0; at++) depth += Number(source[at] === '{') - Number(source[at] === '}');
  return at;
}

/** A sum of products of literals and constants. Anything else is NaN. */
function numberOf(sum: string, constants: Constants): number {
  const atom = (text: string): number => (/^\d+u$/.test(text) ? parseInt(text) : Number(constants[text]));
  const product = (text: string): number => text.split(' * ').reduce((all, factor) => all * atom(factor), 1);
  const terms = sum.replaceAll(' - ', ' + -').split(' + ');
  return terms.reduce((all, term) => all + (term[0] === '-' ? -product(term.slice(1)) : product(term)), 0);
}

function truthOf(term: string, constants: Constants): boolean | undefined {
  const flag = constants[term.replace(/^!/, '')];
  if (typeof flag === 'boolean') return flag !== (term[0] === '!');
  const [left = '', relation = '', right = ''] = term.split(/ (==|<|>) /);
  const difference = numberOf(left, constants) - numberOf(right, constants);
  return Number.isNaN(difference) ? undefined : ['<', '==', '>'][Math.sign(difference) + 1] === relation;
}

/** WGSL mixes `&&` and `||` only in parentheses, and a term that has one is unknown, which ends the search. */
function decide(condition: string, constants: Constants): boolean | undefined {
  const [first = '', operator, ...others] = condition.split(/ (&&|\|\|) /);
  const truth = truthOf(first, constants);
  return truth === (operator === '&&') && operator ? decide(others.join(' '), constants) : truth;
}

const IF = /( else )?\bif \((.*)\) \{$/gm;

/** Drops the branches that the constants rule out. The source is formatted as the library's own is. */
export function withoutDeadBranches(source: string, constants: Constants): string {
  let code = source;
  // From the last, so that an `else if` is settled before its `if`, and the indices of the others hold.
  for (const { 0: head, 1: chained, 2: condition = '', index } of [...code.matchAll(IF)].reverse()) {
    const truth = decide(condition, constants);
    if (truth === undefined) continue;
    const end = closingBrace(code, index + head.length);
    let last = end;
    while (code.startsWith(' else ', last)) last = closingBrace(code, code.indexOf('{', last) + 1);
    // It may return, and compilers warn of code after a block that always does.
    if (truth && last === end) continue;
    const kept = truth ? code.slice(index + head.length - 1, end) : code.slice(end + ' else '.length, last);
    code = code.slice(0, index) + (kept && (chained ?? '') + kept) + code.slice(last);
  }
  return code;
}

const COMMENT = /\/\/.*/g;
const DECLARED = /^\s*(?:fn|const|alias|struct|var<\w+>) (\w+)[ (:]/;

/** Each has the comments before it. Block comments can nest, so a user's text with one stays whole. */
function declarationsIn(code: string): { text: string; name?: string }[] {
  if (code.includes('/*')) return [{ text: code }];
  const found = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of code.matchAll(/\/\/.*|[{};]/g)) {
    depth += Number(token === '{') - Number(token === '}');
    if (depth !== 0 || token.length > 1) continue;
    const text = code.slice(start, (start = index + 1));
    found.push({ text, name: DECLARED.exec(text.replace(COMMENT, ''))?.[1] });
  }
  return [...found, { text: code.slice(start) }];
}

/** Joins the pieces, less the declarations that nothing uses. Those with an attribute stay, as the entry point and the bindings. */
export function withoutUnused(pieces: readonly string[]): string {
  const split = pieces.map(declarationsIn);
  const texts = new Map<string | undefined, string>();
  for (const { name, text } of split.flat()) texts.set(name, `${texts.get(name) ?? ''}\n${text}`);
  const used = new Set<string | undefined>([undefined]);
  // The loop also visits what it adds.
  for (const name of used) {
    const text = texts.get(name) ?? '';
    for (const word of (name ? text.replace(COMMENT, '') : text).match(/\w+/g) ?? []) used.add(word);
  }
  const kept = split.map((found) => found.map(({ name, text }) => (used.has(name) ? text : '')).join(''));
  return kept.filter((code) => code.trim()).join('\n');
}
