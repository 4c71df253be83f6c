// What WGSL's operators and built-in functions make of raw types. Whatever is not known to be right is refused.
import { type ElementType, type ElementWgsl, isSameType } from '../element-type.js';
import { either, fits, isInteger, isRaw, isType, literalAs, type Meaning, misused, mixed, rawIn } from './meaning.js';
import type { Span, Tokens } from './tokens.js';

/** An expression. */
export interface Value extends Span {
  readonly meaning: Meaning;
  /** Its text, if it is a number with or without a minus sign. */
  readonly literal?: string;
  /** Notes an assignment to it. With a pointer, that may be among the operations of another function. */
  readonly store?: (value: Value, operations: Operations) => void;
}

const SPELLINGS: Readonly<Record<string, (type: ElementWgsl, a: string, b: string) => string>> = {
  '==': ({ equal }, a, b) => `${equal}(${a}, ${b})`,
  '!=': ({ equal }, a, b) => `(!${equal}(${a}, ${b}))`,
  '<': ({ less }, a, b) => `${less}(${a}, ${b})`,
  '>': ({ less }, a, b) => `${less}(${b}, ${a})`,
  '<=': ({ less, equal }, a, b) => `(${less}(${a}, ${b}) | ${equal}(${a}, ${b}))`,
  '>=': ({ less, equal }, a, b) => `(${less}(${b}, ${a}) | ${equal}(${a}, ${b}))`,
  '+': ({ add }, a, b) => `${add}(${a}, ${b})`,
  '-': ({ subtract }, a, b) => `${subtract}(${a}, ${b})`,
  '*': ({ multiply }, a, b) => `${multiply}(${a}, ${b})`,
};

const isArithmetic = (operator: string): boolean => /^[-+*]$/.test(operator);

/** What is found out about an operator and its helpers as a whole. */
export interface Findings {
  /** Whether they take a raw value apart. Then `a + b` may be meant word by word, with a carry added by hand. */
  usesWords: boolean;
  /** Whether something was found that calls for another pass. */
  changed: boolean;
}

/** The operations of one function. */
export class Operations {
  private readonly rewrites: boolean;

  /** A helper is never rewritten, since it may serve other types too. */
  constructor(
    private readonly tokens: Tokens,
    private readonly findings: Findings,
    isHelper: boolean,
  ) {
    this.rewrites = !isHelper && !findings.usesWords;
  }

  /** Notes that the words of these values are used on purpose. */
  takeApart(...values: readonly Value[]): void {
    if (this.findings.usesWords || !values.some(({ meaning }) => rawIn(meaning))) return;
    this.findings.usesWords = this.findings.changed = true;
  }

  quote({ start, end }: Span): string {
    return this.tokens.source.slice(start, end).replace(/\s+/g, ' ');
  }

  /** Refuses raw types among the operands of `whole`. */
  plain(whole: Span, ...operands: readonly Value[]): 'plain' {
    for (const { meaning } of operands) {
      const raw = rawIn(meaning);
      if (raw) throw misused(raw, this.quote(whole));
    }
    return 'plain';
  }

  /** Makes sure that `value` is one of `type`, or without that, one of WGSL's own. */
  expect(value: Value, type: ElementType | undefined, whole: Span = value): void {
    if (!type || !isRaw(type)) return void this.plain(whole, value);
    const converted = this.rewrites && value.literal && literalAs(type, value.literal);
    if (converted) this.tokens.replace(value, converted);
    else if (!fits(value.meaning, type)) throw mixed(type, this.quote(whole));
  }

  /** `&`, `|`, `^` and `~` are right word by word. A float has no such operators, so they can only mean its bits. */
  #bitwise(operator: string, whole: Span, operands: readonly Value[]): Meaning {
    const raw = operands.map(({ meaning }) => rawIn(meaning)).find(Boolean);
    if (raw && isInteger(raw)) {
      if (operator.length > 1) throw misused(raw, this.quote(whole));
      for (const operand of operands) this.expect(operand, raw, whole);
      return raw;
    }
    this.takeApart(...operands);
    return operands.some(({ meaning, literal }) => !literal && meaning !== 'plain' && meaning !== 'zero')
      ? 'bits'
      : 'plain';
  }

  /** The result of an operator as WGSL has it. */
  native(operator: string, whole: Span, ...operands: readonly Value[]): Meaning {
    return /^([&|^~]|<<|>>)$/.test(operator)
      ? this.#bitwise(operator, whole, operands)
      : this.plain(whole, ...operands);
  }

  binary(operator: string, left: Value, right: Value): Value {
    const whole = { start: left.start, end: right.end };
    const type = rawIn(left.meaning) ?? rawIn(right.meaning);
    const meaning = type && this.#ofValues(type, operator, left, right);
    return { ...whole, meaning: meaning ?? this.native(operator, whole, left, right) };
  }

  /** `-x`. Taking it from -0 gives a float's zeros the right signs. */
  negated(whole: Span, operand: Value): Meaning {
    const type = operand.meaning;
    if (!isType(type) || !isRaw(type) || !this.rewrites) return this.plain(whole, operand);
    this.tokens.replace(whole, `${type.wgsl.subtract}(${literalAs(type, '-0')}, ${this.tokens.text(operand)})`);
    return type;
  }

  /** `target += value` and its kin. The target is spelled twice, so it must not call anything. */
  updated(operator: string, whole: Span, target: Value, value: Value): Meaning {
    const place = this.tokens.text(target);
    const type = rawIn(target.meaning) ?? rawIn(value.meaning);
    const meaning =
      type &&
      isArithmetic(operator) &&
      value !== target &&
      !/[\w>]\s*\(/.test(place) &&
      this.#ofValues(type, operator, target, value);
    if (!meaning) return this.native(operator, whole, target, value);
    this.tokens.replace(whole, `${place} = ${this.tokens.text(whole)}`);
    return meaning;
  }

  /** Turns a comparison or arithmetic into a call of the type's function, where that is sure to be what was meant. */
  #ofValues(type: ElementType, operator: string, left: Value, right: Value): Meaning | undefined {
    const whole = { start: left.start, end: right.end };
    // These ask for a comparison of each word, which is the one of values only for the equality of integers.
    const reduction = /\b(all|any)\s*\([\s(]*$/.exec(this.tokens.source.slice(0, left.start))?.[1];
    if (reduction) {
      const isEquality = isInteger(type) && operator === (reduction === 'all' ? '==' : '!=');
      return isEquality && [left, right].every(({ meaning }) => fits(meaning, type)) ? 'plain' : undefined;
    }
    const spell = SPELLINGS[operator];
    if (!spell || !this.rewrites) return undefined;
    const text = (operand: Value): string => {
      const { meaning, literal } = operand;
      const isSure = isType(meaning) ? isSameType(meaning, type) : meaning === 'zero';
      const converted = literal ? literalAs(type, literal) : isSure && this.tokens.text(operand);
      if (!converted) throw mixed(type, this.quote(whole));
      return converted;
    };
    this.tokens.replace(whole, spell(type.wgsl, text(left), text(right)));
    return isArithmetic(operator) ? type : 'plain';
  }

  /** The meaning of any one of `values`. Literals among raw values take their type. */
  oneOf(whole: Span, values: readonly Value[]): Meaning {
    const type = values.map(({ meaning }) => meaning).find(isType);
    if (!type) return values.reduce<Meaning>((all, { meaning }) => either(all, meaning, this.quote(whole)), 'zero');
    for (const value of values) this.expect(value, type, whole);
    return type;
  }

  /** The result of one of WGSL's functions or constructors, or of a function that is not known. */
  builtIn(name: string, whole: Span, values: readonly Value[]): Meaning {
    const isVector = /^vec\d/.test(name);
    if (isVector || /^bitcast\b/.test(name)) this.takeApart(...values);
    if (/^(bitcast\b|pack2x16float$)/.test(name)) return 'bits';
    if (name === 'unpack2x16float') return 'plain';
    if (name === 'select') return this.oneOf(whole, values.slice(0, 2));
    if (/^array\b/.test(name)) return [this.oneOf(whole, values)];
    // A vector of several parts lists words, and wide values may be among them. One part alone would go into every word.
    const listsWords = isVector && values.length > 1;
    this.plain(whole, ...values.filter(({ meaning }) => !(listsWords && isType(meaning) && meaning.size > 4)));
    if (listsWords) return ['plain'];
    return isVector || name === 'u32' ? (values[0]?.meaning ?? 'plain') : 'plain';
  }
}
