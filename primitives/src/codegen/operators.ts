import type { ElementType } from '../elements/element-type.js';
import { checkedFunction, withReaders } from '../elements/user-wgsl/index.js';
import { withoutDirectives } from '../elements/user-wgsl/text.js';
import type { Inputs, Program } from './program.js';
import type { OperatorShape } from './shape.js';
import { tableReader } from './tables.js';

export type Result = ElementType | 'bool';

const wgslOf = (result: Result): string => (result === 'bool' ? result : result.wgsl.type);

/** Declares an operator as a function and returns its name. It throws if the text would act on raw words. */
export function declareOperator(program: Program, operator: OperatorShape, inputs: Inputs, result: Result): string {
  const hoisted = (text: string): string => withoutDirectives(text, program.extensions);
  const [wgsl, helpers] = [hoisted(operator.wgsl), hoisted(operator.helpers)];
  const list = Object.entries(inputs).map(([name, type]) => `${name}: ${program.use(type)}`);
  const lets = operator.constants.map(([name, value]) => `let ${name} = ${program.constant(value)};\n`);
  const constants = Object.fromEntries(operator.constants.map(([name, { type }]) => [name, type]));
  const { body, types } = checkedFunction({
    wgsl,
    helpers,
    inputs: { ...inputs, ...constants },
    reads: operator.reads && new Map(operator.reads.map(([name, { type }]) => [name, type])),
    result: result === 'bool' ? undefined : result,
  });
  const readers = new Map(
    operator.reads?.map(([name, table]) => [name, program.define('pb_read', tableReader(program, table))]),
  );
  for (const type of types) program.use(type);
  program.declare(withReaders(helpers, readers));
  const definition = `(${list.join(', ')}) -> ${wgslOf(result)} {\n${lets.join('')}${withReaders(body, readers)}}`;
  return program.define('pb_operator', definition);
}

/** The same, as `Program.guarded` wraps it. */
export function guardedOperator(program: Program, operator: OperatorShape, inputs: Inputs, result: Result): string {
  return program.guarded(declareOperator(program, operator, inputs, result), inputs, wgslOf(result), operator.total);
}
