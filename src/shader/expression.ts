export type Expression =
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'name' | 'length'; readonly name: string }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'operation'; readonly operator: string; readonly items: readonly Expression[] };

export interface Scope {
  valueOf(name: string): readonly number[];
  lengthOf(name: string): number;
  /** As WGSL divides integers. */
  readonly truncates?: boolean;
}

export const NAME = String.raw`[\p{XID_Start}_]\p{XID_Continue}*(?:\.[\p{XID_Start}_]\p{XID_Continue}*)*`;
const NUMBER = String.raw`0[xX][\da-fA-F]+[iu]?|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?[iufh]?`;
const TOKEN = new RegExp(String.raw`${NUMBER}|${NAME}|<<|>>|\S`, 'gu');
export const IS_NAME = new RegExp(`^${NAME}$`, 'u');
/** Parsing and evaluating are recursive. */
const MAX_DEPTH = 200;
const LEVELS = [
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];

const OPERATIONS = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['<<', (a, b) => a * 2 ** b],
  ['>>', (a, b) => Math.floor(a / 2 ** b)],
]);
const FUNCTIONS = new Map<string, (...values: number[]) => number>(
  Object.entries({
    ceil: Math.ceil,
    floor: Math.floor,
    sqrt: Math.sqrt,
    min: Math.min,
    max: Math.max,
    u32: Math.trunc,
    i32: Math.trunc,
    f32: Math.fround,
  }),
);

/** Values with commas between them. */
export function parseValues(text: string): Expression[] {
  const tokens = text.match(TOKEN) ?? [];
  let next = 0;
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens[next] as string) ? tokens[next++] : undefined;
  const refuse = (wanted: string): never => {
    const found = next < tokens.length ? `"${tokens[next]}" stands` : 'The line ends';
    throw new Error(`${found} where ${wanted} should be. A value is like 512, n * (n + 1), length(a) or [1, 2].`);
  };

  function list(depth: number, closer?: string): Expression[] {
    const items = [binary(0, depth)];
    while (take(',')) items.push(binary(0, depth));
    if (closer && !take(closer)) refuse(`"${closer}"`);
    return items;
  }

  function binary(level: number, depth: number): Expression {
    const operators = LEVELS[level];
    if (!operators) return primary(depth + 1);
    let left = binary(level + 1, depth);
    for (let operator; (operator = take(...operators));)
      left = { kind: 'operation', operator, items: [left, binary(level + 1, ++depth)] };
    return left;
  }

  function primary(depth: number): Expression {
    if (depth > MAX_DEPTH) throw new Error('The value is too long or nested too deeply. Simplify it.');
    const sign = take('-', '+');
    if (sign) return { kind: 'operation', operator: sign, items: [{ kind: 'number', value: 0 }, primary(depth + 1)] };
    if (take('[')) return { kind: 'list', items: list(depth, ']') };
    if (take('(')) {
      const inner = binary(0, depth);
      return take(')') ? inner : refuse('")"');
    }
    const token = tokens[next] ?? '';
    const isNumber = /^\.?\d/.test(token);
    if (!isNumber && !IS_NAME.test(token)) refuse('a value');
    next++;
    if (isNumber) return { kind: 'number', value: Number(token.replace(/^0x/i.test(token) ? /[iu]$/ : /[iufh]$/, '')) };
    if (/^(true|false)$/i.test(token)) return { kind: 'number', value: Number(/^t/i.test(token)) };
    return take('(') ? call(token.toLowerCase(), list(depth, ')')) : { kind: 'name', name: token };
  }

  const values = list(0);
  return next < tokens.length ? refuse('an operator or the end of the line') : values;
}

function call(operator: string, items: readonly Expression[]): Expression {
  const [first] = items;
  const lanes = Number(/^vec([234])[uifh]?$/.exec(operator)?.[1]);
  if (lanes)
    return { kind: 'list', items: first?.kind === 'number' && items.length === 1 ? Array(lanes).fill(first) : items };
  if (operator === 'length') {
    if (first?.kind === 'name' && items.length === 1) return { kind: 'length', name: first.name };
    throw new Error('length() takes the name of one array or texture.');
  }
  if (!FUNCTIONS.has(operator))
    throw new Error(
      `There is no function ${operator}. Choose from length, ceil, floor, sqrt, min and max. A vector is [1, 2].`,
    );
  const wanted = /^m/.test(operator) ? 2 : 1;
  if (items.length !== wanted) throw new Error(`${operator}() takes ${wanted === 1 ? 'one value' : 'two values'}.`);
  return { kind: 'operation', operator, items };
}

/** The names and lengths that a value depends on. */
export function referencesOf(expression: Expression): (Expression & { name: string })[] {
  if ('items' in expression) return expression.items.flatMap(referencesOf);
  return expression.kind === 'number' ? [] : [expression];
}

/** All their numbers, in order. An operation on a vector works on each of its numbers. */
export function evaluate(expressions: readonly Expression[], scope: Scope): number[] {
  const values = expressions.flatMap((expression) => {
    if (expression.kind === 'number') return expression.value;
    if (expression.kind === 'list') return evaluate(expression.items, scope);
    if (expression.kind === 'operation') return operate(expression.operator, expression.items, scope);
    return expression.kind === 'name' ? scope.valueOf(expression.name) : scope.lengthOf(expression.name);
  });
  if (!values.every(Number.isFinite)) throw new Error('The value is no finite number. Correct it.');
  return values;
}

function operate(operator: string, items: readonly Expression[], scope: Scope): number[] {
  const operands = items.map((item) => evaluate([item], scope));
  const count = Math.max(...operands.map(({ length }) => length));
  if (operands.some(({ length }) => length !== 1 && length !== count))
    throw new Error(`The two sides of ${operator} have different counts of numbers. Give each as many, or one.`);
  if ('/%'.includes(operator) && operands[1]?.includes(0))
    throw new Error('The value divides by zero. Change the divisor.');
  const apply = (OPERATIONS.get(operator) ?? FUNCTIONS.get(operator)) as (...values: number[]) => number;
  return Array.from({ length: count }, (_, lane) => {
    const value = apply(...operands.map((each) => each[lane % each.length] as number));
    return operator === '/' && scope.truncates ? Math.trunc(value) : value;
  });
}
