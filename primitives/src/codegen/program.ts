import type { ElementType } from '../elements/element-type.js';
import { fromWords } from '../elements/words.js';
import common from './common.wgsl';
import { link, type Part } from './part.js';
import type { ConstantOperand, Signature, VectorOperand } from './shape.js';
import { type Binding, Span, View } from './span.js';

export interface Source {
  readonly code: string;
  /** Whether the kernel writes each storage binding. */
  readonly writes: readonly boolean[];
  /** What its operators `enable`. */
  readonly extensions: ReadonlySet<string>;
}

export type Inputs = Readonly<Record<string, ElementType>>;

/** A kernel in the making. It declares what operands need: bindings, parameters, types and operators. */
export class Program {
  /** What its operators `enable`. */
  readonly extensions = new Set<string>();
  /** Whether an operator must be kept from items that are not real. */
  hasGuards = false;
  readonly #declarations = new Set([common]);
  readonly #bindings: readonly Binding[];
  readonly #spans = new Map<number, Span>();
  readonly #functions = new Map<string, string>();

  constructor(private readonly signature: Signature) {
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

  /** Declares a function, of which `definition` is all that follows the name. Equal ones get one name. */
  define(prefix: string, definition: string): string {
    const name = this.#functions.get(definition) ?? prefix + this.#functions.size;
    this.#functions.set(definition, name);
    this.declare(`fn ${name}${definition}`);
    return name;
  }

  /** The function `name`, with a first argument that says whether the others are real. If not, it gives zero without a call. */
  guarded(name: string, inputs: Inputs, result: string, total = false): string {
    const list = Object.entries(inputs).map(([input, type]) => `${input}: ${type.wgsl.type}`);
    this.hasGuards ||= !total;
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
    const { extensions } = this;
    const directives = [...(main.directives ?? []), ...[...extensions].map((name) => `enable ${name};`)];
    const code = link(declarations, { ...main, directives });
    return { code, writes: this.#bindings.map(({ view }) => view.writable), extensions };
  }
}
