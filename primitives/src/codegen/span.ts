import type { Edges } from '../vectors/placement.js';

/** The WGSL type of a unit: the 4, 8 or 16 bytes that one load or store moves. */
export const unitType = (width: number): string => (width === 4 ? 'u32' : `vec${width / 4}u`);

export const wordOfUnit = (unit: string, width: number, word: number | string): string =>
  width === 4 ? unit : `${unit}[${word}]`;

export function unitOfWords(width: number, word: (index: number) => string): string {
  return `${unitType(width)}(${Array.from({ length: width / 4 }, (_, index) => word(index))})`;
}

/** How a kernel uses one vector's memory. WebGPU forbids a second, aliasing binding, so all uses share one view. */
export class View {
  widestLoad = 4;
  narrowestStore = Infinity;
  atomic = false;
  /** Less where the buffer ends within a wider unit. */
  widest = 16;
  /** Whether single words of a unit are stored. WGSL may write a whole vector for one component, so units are arrays. */
  inWords = false;

  static ofAtomics(): View {
    return Object.assign(new View(), { atomic: true, narrowestStore: 4 });
  }

  get writable(): boolean {
    return this.narrowestStore !== Infinity;
  }

  get width(): number {
    return Math.min(this.widest, this.writable ? this.narrowestStore : this.widestLoad);
  }

  get hasArrays(): boolean {
    return this.inWords && this.width > 4;
  }

  get arrayType(): string {
    if (this.hasArrays) return `array<array<u32, ${this.width / 4}>>`;
    return `array<${this.atomic ? 'atomic<u32>' : unitType(this.width)}>`;
  }
}

export interface Binding {
  readonly name: string;
  readonly view: View;
}

/**
 * A kernel's access to a range of a vector: one binding, or several that act as one where the place depends on the data.
 * Its methods return calls. The functions behind them are written last, when the view is known.
 */
export class Span {
  readonly #loads = new Set<number>();
  readonly #stores = new Set<number>();
  readonly #blends = new Set<number>();
  readonly #updates = new Set<string>();

  constructor(
    private readonly name: string,
    private readonly bindings: readonly [Binding, ...Binding[]],
    /** A power of two that divides the byte at which the range starts, and the WGSL for the quotient. */
    readonly alignment: number,
    private readonly start: string,
    readonly edges: Edges,
    /** The WGSL for the bytes before the bound chunk, if the other of the two is not bound. */
    private readonly skippedBytes?: string,
  ) {
    if (edges === 'cut') this.#view.widest = 4;
  }

  /**
   * The WGSL for where the range starts, in units of `width` bytes, up to the alignment. A lead can make it negative.
   * It is a product, because NVIDIA's compiler has merged the addresses that it made from a shifted start.
   */
  base(width: number): string {
    return `(${this.start} * ${this.alignment / width}u)`;
  }

  get #view(): View {
    return this.bindings[0].view;
  }

  /** A load past the end gives some other unit, so that whole tiles need no branch. */
  load(width: number, unit: string): string {
    this.#loads.add(width);
    this.#view.widestLoad = Math.max(this.#view.widestLoad, width);
    return `${this.name}_load${width}(${unit})`;
  }

  store(width: number, unit: string, value: string): string {
    this.#stores.add(width);
    this.#view.narrowestStore = Math.min(this.#view.narrowestStore, width);
    return `${this.name}_store${width}(${unit}, ${value});`;
  }

  /** Writes the masked bits of a unit that no other thread writes, and leaves its words without any alone. */
  storeMasked(width: number, unit: string, mask: string, value: string): string {
    this.#blends.add(width);
    this.#view.inWords = true;
    this.#view.narrowestStore = Math.min(this.#view.narrowestStore, width);
    return `${this.name}_blend${width}(${unit}, ${mask}, ${value});`;
  }

  /** Writes the masked bits of a word whose other bits may be written by other threads. */
  merge(word: string, mask: string, bits: string): string {
    const statement = (at: string): string => `atomicAnd(&${at}, ~mask); atomicOr(&${at}, bits & mask);`;
    return `${this.update('merge', ['mask', 'bits'], statement)}(${word}, ${mask}, ${bits});`;
  }

  add(word: string, amount: string): string {
    return `${this.update('add', ['amount'], (at) => `atomicAdd(&${at}, amount);`)}(${word}, ${amount});`;
  }

  /** Names a function that changes a word by atomics, unless its first operand is zero. */
  update(name: string, operands: readonly string[], statement: (word: string) => string): string {
    this.#view.atomic = true;
    this.#view.narrowestStore = 4;
    const change = this.#at((array, index) => statement(`${array}[${index}]`));
    const parameters = ['index', ...operands].map((operand) => `${operand}: u32`).join(', ');
    this.#updates.add(`fn ${this.name}_${name}(${parameters}) { if (${operands[0]} != 0u) { ${change} } }`);
    return `${this.name}_${name}`;
  }

  /** Runs `statement` on the array that holds the view's unit `index`, with the index in that array. */
  #at(statement: (array: string, index: string) => string, otherwise = ''): string {
    const { bindings, skippedBytes } = this;
    const from = (at: number, index: string): string => {
      const { name } = bindings[at] as Binding;
      const [length, isLast] = [`arrayLength(&${name})`, at === bindings.length - 1];
      if (isLast && !skippedBytes) return statement(name, index);
      const here = `if (${index} < ${length}) { ${statement(name, index)} }`;
      return isLast ? here : `${here} else { ${from(at + 1, `${index} - ${length}`)} }`;
    };
    if (!skippedBytes) return from(0, 'index');
    return `let within = index - ${skippedBytes} / ${this.#view.width}u; ${from(0, 'within')} ${otherwise}`;
  }

  #loadFunction(width: number): string {
    const { width: viewWidth, atomic, hasArrays } = this.#view;
    const clamped = (array: string, index: string): string => `${array}[min(${index}, arrayLength(&${array}) - 1u)]`;
    const head = `fn ${this.name}_load${width}(unit: u32) -> ${unitType(width)}`;
    if (width === viewWidth || width === 4) {
      const ratio = viewWidth / width;
      const read = (array: string, index: string): string => {
        const place = ratio === 1 ? clamped(array, index) : `${clamped(array, index)}[unit % ${ratio}u]`;
        if (hasArrays && ratio === 1) return `return ${unitOfWords(width, (word) => `${place}[${word}]`)};`;
        return `return ${atomic ? `atomicLoad(&${place})` : place};`;
      };
      return `${head} { let index = unit / ${ratio}u; ${this.#at(read, `return ${unitType(width)}();`)} }`;
    }
    return `${head} { return ${unitOfWords(width, (word) => this.load(4, `unit * ${width / 4}u + ${word}u`))}; }`;
  }

  #storeFunction(width: number): string {
    const { width: viewWidth } = this.#view;
    const ratio = width / viewWidth;
    const parts = Array.from({ length: ratio }, (_, part) => {
      const word = (index: number): string => wordOfUnit('value', width, (part * viewWidth) / 4 + index);
      const write = (array: string, index: string): string =>
        this.#view.hasArrays
          ? Array.from({ length: viewWidth / 4 }, (_, at) => `${array}[${index}][${at}] = ${word(at)};`).join(' ')
          : this.#assignment(`${array}[${index}]`, unitOfWords(viewWidth, word));
      return `{ let index = unit * ${ratio}u + ${part}u; ${this.#at(write)} }`;
    });
    return `fn ${this.name}_store${width}(unit: u32, value: ${unitType(width)}) { ${parts.join(' ')} }`;
  }

  #assignment(place: string, value: string): string {
    return this.#view.atomic ? `atomicStore(&${place}, ${value});` : `${place} = ${value};`;
  }

  #blendFunction(width: number): string {
    const ratio = this.#view.width / 4;
    const write = (array: string, index: string): string =>
      this.#assignment(wordOfUnit(`${array}[${index}]`, 4 * ratio, `at % ${ratio}u`), 'bits');
    const [mask, value] = [wordOfUnit('mask', width, 'word'), wordOfUnit('value', width, 'word')];
    return `fn ${this.name}_blend${width}(unit: u32, mask: ${unitType(width)}, value: ${unitType(width)}) {
  for (var word = 0u; word < ${width / 4}u; word++) {
    if (${mask} == 0u) { continue; }
    let at = unit * ${width / 4}u + word;
    let bits = (${value} & ${mask}) | (${this.load(4, 'at')} & ~${mask});
    let index = at / ${ratio}u;
    ${this.#at(write)}
  }
}`;
  }

  functions(): string[] {
    const functions = [...this.#stores].map((width) => this.#storeFunction(width));
    for (const width of this.#blends) functions.push(this.#blendFunction(width));
    // A composed load adds the width 4 to the set, and the loop then meets it.
    for (const width of this.#loads) functions.push(this.#loadFunction(width));
    return [...functions, ...this.#updates];
  }
}
