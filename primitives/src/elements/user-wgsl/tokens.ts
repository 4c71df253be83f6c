export interface Span {
  readonly start: number;
  readonly end: number;
}

// A name with its template list, which is one token so that its brackets are not taken for comparisons; a plain name; a
// hexadecimal number; a decimal one; an operator; any other sign.
const TOKEN =
  /(?:bitcast|array|vec\d|mat\dx\d|ptr|atomic|var)\s*<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>|[\p{XIDS}_]\p{XIDC}*|0[xX][\w.]+|\.?\d(?:[eE][-+]|[\w.])*|&&|\|\||\+\+|--|->|(?:<<|>>|[-+*/%&|^<>=!])=?|\S/gu;

/** Reads WGSL that has no comments, token by token, and keeps replacements for parts of it. */
export class Tokens {
  readonly #tokens: RegExpExecArray[];
  #replacements: (Span & { readonly text: string })[] = [];
  #at = 0;

  constructor(readonly source: string) {
    this.#tokens = [...source.matchAll(TOKEN)];
  }

  /** The next token, or '' at the end. */
  get next(): string {
    return this.#tokens[this.#at]?.[0] ?? '';
  }

  /** Where the next token starts. */
  get start(): number {
    return this.#tokens[this.#at]?.index ?? this.source.length;
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    const last = this.#tokens[this.#at - 1];
    return last ? last.index + last[0].length : this.source.length;
  }

  take(): string {
    const { next } = this;
    this.#at++;
    return next;
  }

  /** Takes the next token if it is this one. */
  skip(token: string): boolean {
    return this.next === token && this.take() === token;
  }

  /** Reads again and again until it has taken `closing`, or the text ends. */
  until(closing: string, read: () => void): void {
    while (this.next && !this.skip(closing)) read();
  }

  /** This takes the place of earlier replacements within the span. */
  replace({ start, end }: Span, text: string): void {
    const outside = this.#replacements.filter((each) => each.start < start || each.end > end);
    this.#replacements = [...outside, { start, end, text }].sort((a, b) => a.start - b.start);
  }

  /** A part of the source, with its replacements. */
  text({ start, end }: Span = { start: 0, end: this.source.length }): string {
    let [text, at] = ['', start];
    for (const each of this.#replacements) {
      if (each.start < start || each.end > end) continue;
      text += this.source.slice(at, each.start) + each.text;
      at = each.end;
    }
    return text + this.source.slice(at, end);
  }
}

/** The declarations of a module that has no comments, by their names. Each starts at its keyword. */
export function declarationsOf(module: string): Map<string, string> {
  const declarations = new Map<string, string>();
  const tokens = new Tokens(module);
  while (tokens.next) {
    const { start } = tokens;
    if (!/^(fn|struct|alias|const|var)\b/.test(tokens.take())) continue;
    const name = tokens.take();
    for (let depth = 0; tokens.next;) {
      const token = tokens.take();
      depth += Number(token === '{') - Number(token === '}');
      if (depth === 0 && (token === '}' || token === ';')) break;
    }
    declarations.set(name, module.slice(start, tokens.end));
  }
  return declarations;
}
