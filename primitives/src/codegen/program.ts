import type { ElementType } from '../elements/element-type.js';
import { checkedFunction, withReaders } from '../elements/user-wgsl/index.js';
import { withoutDirectives } from '../elements/user-wgsl/text.js';
import { fromWords } from '../elements/words.js';
import common from './common.wgsl';
import { link, type Part } from './part.js';
import type { ConstantOperand, OperatorShape, Signature, TableShape, VectorOperand } from './shape.js';
import { type Binding, Span, View } from './span.js';

export interface Source {
  readonly code: string;
  /** Whether the kernel writes each storage binding. */
  readonly writes: readonly boolean[];
  /** What its operators `enable`. */
  readonly extensions: ReadonlySet<string>;
}

type Inputs = Readonly<Record<string, ElementType>>;
export type Result = ElementType | 'bool';

const wgslOf = (result: Result): string => (result === 'bool' ? result : result.wgsl.type);

/** A kernel in the making. It declares what operands need: bindings, parameters, types and operators. */
export class Program {
  readonly #declarations = new Set([common]);
  readonly #bindings: readonly Binding[];
  readonly #extensions = new Set<string>();
  readonly #spans = new Map<number, Span>();
  readonly #operators = new Map<string, string>();

  /** `tableReader` gives the definition of a function that reads a table. It is built with the program's own help. */
  constructor(
    private readonly signature: Signature,
    private readonly tableReader: (program: Program, table: TableShape) => string,
  ) {
    const views: View[] = [];
    this.#bindings = signature.bindings.map((owner, index) =>
      typeof owner === 'string'
        ? { name: owner, view: View.ofAtomics() }
        : { name: `pb_chunk${index}`, view: (views[owner] ??= new View()) },
    );
  }

  declare(code: string): void {
    this.#declarations.add(code);
  }

  /** Declares a type and returns its WGSL name. */
  use(type: ElementType): string {
    for (const declaration of type.wgsl.declarations) this.declare(declaration);
    return type.wgsl.type;
  }

  word(index: number): string {
    return `parameters.p${index}`;
  }

  constant({ type, word }: ConstantOperand): string {
    this.use(type);
    return fromWords(type, (index) => this.word(word + index));
  }

  /** Declares `operator` as a function and returns its name. It throws if the text would act on raw words. */
  operator(given: OperatorShape, inputs: Inputs, result: Result): string {
    const hoisted = (text: string): string => withoutDirectives(text, this.#extensions);
    const operator = { ...given, wgsl: hoisted(given.wgsl), helpers: hoisted(given.helpers) };
    const list = Object.entries(inputs).map(([name, type]) => `${name}: ${this.use(type)}`);
    const lets = operator.constants.map(([name, value]) => `let ${name} = ${this.constant(value)};\n`);
    const constants = Object.fromEntries(operator.constants.map(([name, { type }]) => [name, type]));
    const { body, types } = checkedFunction({
      wgsl: operator.wgsl,
      helpers: operator.helpers,
      inputs: { ...inputs, ...constants },
      reads: operator.reads && new Map(operator.reads.map(([name, { type }]) => [name, type])),
      result: result === 'bool' ? undefined : result,
    });
    const readers = new Map(operator.reads?.map(([name, table]) => [name, this.#reader(table)]));
    for (const type of types) this.use(type);
    const definition = `(${list.join(', ')}) -> ${wgslOf(result)} {\n${lets.join('')}${withReaders(body, readers)}}`;
    const name = this.#operators.get(definition) ?? `pb_operator${this.#operators.size}`;
    this.#operators.set(definition, name);
    this.declare(withReaders(operator.helpers, readers));
    this.declare(`fn ${name}${definition}`);
    return name;
  }

  #reader(table: TableShape): string {
    const definition = this.tableReader(this, table);
    const name = this.#operators.get(definition) ?? `pb_read${this.#operators.size}`;
    this.#operators.set(definition, name);
    this.declare(`fn ${name}${definition}`);
    return name;
  }

  /** `operator`, with a first argument that says whether the others are real. If not, it gives zero without a call. */
  guardedOperator(operator: OperatorShape, inputs: Inputs, result: Result): string {
    return this.guarded(this.operator(operator, inputs, result), inputs, wgslOf(result), operator.total);
  }

  guarded(name: string, inputs: Inputs, result: string, total = false): string {
    const list = Object.entries(inputs).map(([input, type]) => `${input}: ${type.wgsl.type}`);
    const guard = total ? '' : `if (!real) { return ${result}(); } `;
    this.declare(`fn ${name}_if(real: bool, ${list}) -> ${result} { ${guard}return ${name}(${Object.keys(inputs)}); }`);
    return `${name}_if`;
  }

  span({ bindings, word, alignment, clip, edges }: VectorOperand): Span {
    const chunks = bindings.map((index) => this.#bindings[index]) as [Binding, ...Binding[]];
    const skipped = clip === undefined ? undefined : this.word(clip);
    const span =
      this.#spans.get(word) ?? new Span(`pb_span${word}`, chunks, alignment, this.word(word), edges, skipped);
    this.#spans.set(word, span);
    return span;
  }

  /** The module around `main`. Its parameters are immediates, or else a uniform after the storage bindings. */
  link(main: Part, immediate: boolean): Source {
    const members = this.signature.words.map((name, index) => `${name || `p${index}`}: u32`);
    const space = immediate ? 'var<immediate>' : `@group(0) @binding(${this.#bindings.length}) var<uniform>`;
    const declarations = [
      `struct pb_Parameters { ${members.join(', ')} }\n${space} parameters: pb_Parameters;`,
      ...this.#bindings.map(
        ({ name, view }, index) =>
          `@group(0) @binding(${index}) var<storage, ${view.writable ? 'read_write' : 'read'}> ${name}: ${view.arrayType};`,
      ),
      ...[...this.#spans.values()].flatMap((span) => span.functions()),
      ...this.#declarations,
    ];
    const extensions = this.#extensions;
    const directives = [...(main.directives ?? []), ...[...extensions].map((name) => `enable ${name};`)];
    const code = link(declarations, { ...main, directives });
    return { code, writes: this.#bindings.map(({ view }) => view.writable), extensions };
  }
}
