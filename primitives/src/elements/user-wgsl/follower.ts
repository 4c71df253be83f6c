// Follows the meanings of values through a function. It needs no more of WGSL's grammar than that takes, and passes over
// what it cannot read: mistakes of syntax are the compiler's to report.
import { type ElementType, fieldsOf } from '../element-type.js';
import { typeNamedBy, typesNamedIn } from '../named.js';
import { either, isType, keyOf, type Meaning, meaningOf, meaningOfLiteral } from './meaning.js';
import { type Findings, Operations, type Value } from './operations.js';
import { type Span, Tokens } from './tokens.js';

/** What a name stands for. */
export type Place = Pick<Value, 'meaning' | 'store'>;

/** What the functions of one operator share. */
export interface Module extends Findings {
  readonly declarations: ReadonlyMap<string, string>;
  readonly reads?: ReadonlyMap<string, ElementType>;
  /** A variable means all that is ever assigned to it. So does a member of the helpers' structs, by its name. */
  readonly variables: Map<string, Meaning>;
}

const PRECEDENCE = ['||', '&&', '|', '^', '&', '== != < > <= >=', '<< >>', '+ -', '* / %'];
const precedenceOf = (token: string): number => PRECEDENCE.findIndex((level) => level.split(' ').includes(token));

const PASSED_OVER = /^([;:,)@]|if|else|while|loop|case|default|break|continue|continuing|const_assert)$/;

/** The names of a function's parameters, or of a struct's members. */
const namesIn = (list: string): string[] => list.match(/\p{XIDC}+(?=\s*:)/gu) ?? [];

export class Follower {
  readonly tokens: Tokens;
  readonly operations: Operations;
  readonly returned: Value[] = [];

  /** `callers` are the helpers that are being followed, each with the place of its call. */
  constructor(
    source: string,
    private scope: Map<string, Place>,
    private readonly module: Module,
    private readonly callers: readonly (readonly [name: string, at: number])[] = [],
  ) {
    this.tokens = new Tokens(source);
    this.operations = new Operations(this.tokens, module, callers.length > 0);
  }

  statements(): void {
    while (this.tokens.next) this.#statement();
  }

  expression(above = -1): Value {
    let left = this.#unary();
    for (let level; (level = precedenceOf(this.tokens.next)) > above;) {
      left = this.operations.binary(this.tokens.take(), left, this.expression(level));
    }
    return left;
  }

  #statement(): void {
    const { tokens, operations, scope } = this;
    const { start, next } = tokens;
    if (next === '{' || next === 'for') {
      this.scope = new Map(scope);
      if (tokens.take() === 'for' && tokens.skip('(')) tokens.until('{', () => this.#statement());
      tokens.until('}', () => this.#statement());
      this.scope = scope;
    } else if (/^(let|const|var)\b/.test(next)) {
      this.#declaration();
    } else if (tokens.skip('return')) {
      if (tokens.next !== ';') this.returned.push(this.expression());
    } else if (tokens.skip('switch')) {
      const selector = this.expression();
      operations.plain(this.#since(start), selector);
    } else if (PASSED_OVER.test(next)) {
      tokens.take();
    } else {
      this.#assignment(this.expression());
    }
  }

  #declaration(): void {
    const { tokens } = this;
    const { start } = tokens;
    const [keyword, name] = [tokens.take(), tokens.take()];
    const declared = tokens.skip(':') ? this.#zeroOf(tokens.take()) : 'zero';
    const value = tokens.skip('=') ? this.expression() : { ...this.#since(start), meaning: declared };
    // Each call of a helper has variables of its own, but those of the module are the same for all.
    const key = keyword.includes('private') ? `module ${name}` : `${this.callers.join()} ${start}`;
    const place = keyword.startsWith('var') ? this.#variable(key) : value;
    if (place !== value) place.store?.(value, this.operations);
    this.scope.set(name, place);
  }

  #assignment(target: Value): void {
    const { tokens } = this;
    if (!/=$|^(\+\+|--)$/.test(tokens.next)) return;
    const sign = tokens.take();
    const value = sign.endsWith('=') ? this.expression() : target;
    if (sign === '=') return target.store?.(value, this.operations);
    const whole = this.#since(target.start);
    const meaning = this.operations.updated(sign.slice(0, -1), whole, target, value);
    target.store?.({ ...whole, meaning }, this.operations);
  }

  #variable(key: string): Place {
    const { module } = this;
    const held = (): Meaning => module.variables.get(key) ?? 'zero';
    return {
      get meaning() {
        return held();
      },
      store(value, operations) {
        const before = held();
        if (isType(before)) return operations.expect(value, before);
        const after = either(before, value.meaning, operations.quote(value));
        module.variables.set(key, after);
        module.changed ||= keyOf(after) !== keyOf(before);
      },
    };
  }

  #since(start: number): Span {
    return { start, end: this.tokens.end };
  }

  #resolved(name: string): string {
    return /^alias\b[^=]*=\s*([^;]*?)\s*;/.exec(this.module.declarations.get(name) ?? '')?.[1] ?? name;
  }

  #zeroOf(typeName: string): Meaning {
    const resolved = this.#resolved(typeName);
    const [struct] = typesNamedIn(resolved);
    if (!struct) return 'zero';
    return resolved.startsWith('array') ? [struct] : struct;
  }

  #unary(): Value {
    const { tokens } = this;
    const { start } = tokens;
    if (!/^[-!~&*]$/.test(tokens.next)) return this.#accessed(this.#primary());
    const [sign, operand] = [tokens.take(), this.#unary()];
    const whole = this.#since(start);
    if (sign === '&' || sign === '*') return { ...operand, ...whole };
    const literal = sign === '-' && /^[\d.]/.test(operand.literal ?? '') ? `-${operand.literal}` : undefined;
    const { operations } = this;
    return {
      ...whole,
      literal,
      meaning: sign === '-' ? operations.negated(whole, operand) : operations.native(sign, whole, operand),
    };
  }

  #primary(): Value {
    const { tokens } = this;
    const { start } = tokens;
    const token = tokens.take();
    if (/^\.?\d/.test(token)) return { ...this.#since(start), meaning: meaningOfLiteral(token), literal: token };
    if (token === '(') {
      const inner = this.expression();
      tokens.skip(')');
      return { ...inner, ...this.#since(start) };
    }
    if (!tokens.skip('(')) {
      const { meaning, store } = this.scope.get(token) ?? this.#global(token);
      return { ...this.#since(start), meaning, store };
    }
    const values: Value[] = [];
    tokens.until(')', () => tokens.skip(',') || values.push(this.expression()));
    const whole = this.#since(start);
    return { ...whole, meaning: this.#call(this.#resolved(token), whole, values) };
  }

  #accessed(base: Value): Value {
    const { tokens } = this;
    let member = '';
    if (tokens.skip('.')) {
      member = tokens.take();
    } else if (tokens.skip('[')) {
      const index = this.expression();
      tokens.skip(']');
      this.operations.plain(this.#since(base.start), index);
    } else {
      return base;
    }
    if (isType(base.meaning)) this.operations.takeApart(base);
    const { meaning, store } = this.#member(base, member);
    return this.#accessed({ ...this.#since(base.start), meaning, store });
  }

  /** A field, a word or a swizzle, or without a name an element. */
  #member({ meaning, store }: Value, name: string): Place {
    if (isType(meaning)) {
      const type = fieldsOf(meaning)?.find((field) => field.name === name)?.type;
      const words: Meaning = name.length > 1 ? ['plain'] : 'plain';
      return { meaning: type ? meaningOf(type) : words, store: (value, operations) => operations.expect(value, type) };
    }
    const structs = [...this.module.declarations.values()].filter((text) => text.startsWith('struct'));
    if ((meaning === 'bits' || meaning === 'zero') && structs.flatMap(namesIn).includes(name)) {
      return this.#variable(name);
    }
    return {
      meaning: Array.isArray(meaning) && name.length < 2 ? meaning[0] : meaning,
      store: ({ start, end, meaning: part }, operations) => store?.({ start, end, meaning: [part] }, operations),
    };
  }

  /** Follows a part of the helpers, unless it is its own caller, which WGSL forbids. */
  #follow(name: string, at: number, source: string, scope: Map<string, Place>): Follower | undefined {
    if (this.callers.some(([caller]) => caller === name)) return undefined;
    const follower = new Follower(source, scope, this.module, [...this.callers, [name, at]]);
    follower.statements();
    return follower;
  }

  #global(name: string): Place {
    const [text, scope] = [this.module.declarations.get(name) ?? '', new Map<string, Place>()];
    if (/^(const|var)/.test(text)) this.#follow(name, 0, text, scope);
    return scope.get(name) ?? { meaning: 'plain' };
  }

  #call(name: string, whole: Span, values: readonly Value[]): Meaning {
    const read = this.module.reads?.get(name);
    if (read) {
      this.operations.plain(whole, ...values);
      return meaningOf(read);
    }
    const type = typeNamedBy(name);
    if (type) return this.#callOfType(type, name, whole, values);
    const text = this.module.declarations.get(name) ?? '';
    if (text.startsWith('struct')) {
      const members = namesIn(text);
      values.forEach((value, index) => this.#variable(members[index] ?? '').store?.(value, this.operations));
      return 'bits';
    }
    if (!text.startsWith('fn'))
      return values.length > 0 ? this.operations.builtIn(name, whole, values) : this.#zeroOf(name);
    const opening = text.indexOf('{');
    const parameters = namesIn(text.slice(0, opening));
    const scope = new Map<string, Place>(values.map((value, index) => [parameters[index] ?? '', value]));
    const helper = this.#follow(name, whole.start, text.slice(opening), scope);
    const quoted = this.operations.quote(whole);
    return helper?.returned.reduce<Meaning>((all, { meaning }) => either(all, meaning, quoted), 'zero') ?? 'plain';
  }

  /** A struct's constructor, or one of the functions behind `type.wgsl`. */
  #callOfType(type: ElementType, name: string, whole: Span, values: readonly Value[]): Meaning {
    const fields = name === type.wgsl.type ? fieldsOf(type) : undefined;
    if (!name.includes('_from_')) {
      values.forEach((value, index) => this.operations.expect(value, fields ? fields[index]?.type : type, whole));
    }
    return /_(equal|less|to_\w+)$/.test(name) ? 'plain' : meaningOf(type);
  }
}
