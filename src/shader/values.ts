import { evaluateWgsl } from './constants.js';
import type { Binding } from './declarations.js';
import { evaluate, type Expression, type Scope } from './expression.js';
import { at, Mistake } from './mistake.js';
import { checked } from './numbers.js';
import type { Shader } from './shader.js';
import { itemsOf, numbersIn } from './types.js';

/** A value, and where it was given. */
export interface Given {
  readonly values: readonly Expression[];
  readonly place: string;
}

/** The values of one row's uniforms and overrides. Each is worked out when it is first needed. */
export class Values implements Scope {
  readonly #known = new Map<string, readonly number[]>();
  readonly #open = new Set<string>();

  constructor(
    private readonly shader: Shader,
    readonly given: ReadonlyMap<string, Given>,
    private readonly extentOf: (binding: Binding) => readonly number[],
  ) {}

  of({ values, place }: Given): number[] {
    return at(place, () => evaluate(values, this));
  }

  ofWgsl(text: string): number[] {
    return evaluateWgsl(text, this.shader.declared.constants, (name) => this.valueOf(name));
  }

  valueOf(name: string): readonly number[] {
    return this.once(name, () => this.#find(name));
  }

  lengthOf(name: string): number {
    return this.extentOf(this.shader.measurable.get(name) as Binding).reduce((a, b) => a * b);
  }

  /** Remembers what the work gives, and refuses a circle. */
  once(key: string, work: () => readonly number[]): readonly number[] {
    const known = this.#known.get(key);
    if (known) return known;
    if (this.#open.has(key)) throw new Error(`${key} depends on itself. Give it a number.`);
    this.#open.add(key);
    const values = work();
    this.#known.set(key, values);
    return values;
  }

  #find(name: string): readonly number[] {
    const { settables, declared } = this.shader;
    const [given, constant, part] = [this.given.get(name), declared.constants.get(name), settables.get(name)?.part];
    if (given) {
      const values = this.of(given);
      const wanted = part ? numbersIn(itemsOf(part)) : 1;
      if (values.length === 1 && part?.type.name.startsWith('vec'))
        return Array<number>(wanted).fill(values[0] as number);
      if (values.length !== wanted)
        throw new Mistake(
          given.place,
          `${name} takes ${wanted === 1 ? 'one number' : `${wanted} numbers, as [1, 2, …]`}, not ${values.length}.`,
        );
      return constant ? at(given.place, () => [checked(values[0] as number, constant.type, name)]) : values;
    }
    if (constant?.initial !== undefined) {
      const { initial } = constant;
      return at(this.shader.placeOf(name), () => this.ofWgsl(initial));
    }
    const parent = name.slice(0, Math.max(0, name.lastIndexOf('.')));
    const whole = settables.get(parent)?.part;
    if (whole && !part) {
      const lane = this.valueOf(parent)['xyzw'.indexOf(name.slice(-1))];
      if (lane !== undefined && whole.type.name.startsWith('vec')) return [lane];
      throw new Error(`${parent} has no ${name.slice(parent.length)}. Correct the name.`);
    }
    if (!whole || !part || ![...this.given.keys()].some((each) => name.startsWith(`${each}.`)))
      throw new Error(`${name} has no value. Add the line // %SET% ${name} = VALUE.`);
    const before = numbersIn(itemsOf(whole).filter(({ offset }) => offset < part.offset));
    return this.valueOf(parent).slice(before, before + numbersIn(itemsOf(part)));
  }
}
