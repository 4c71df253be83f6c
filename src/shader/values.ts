import type { StructInfo } from 'wgsl_reflect';
import { evaluateWgsl } from './constants.js';
import type { Binding } from './declarations.js';
import { evaluate, type Expression, type Scope } from './expression.js';
import { at } from './mistake.js';
import { checked } from './numbers.js';
import type { Shader } from './shader.js';
import { isWithin, itemsOf, numbersIn } from './types.js';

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
    const [constant, part] = [declared.constants.get(name), settables.get(name)?.part];
    // A member may have a value of its own, beside that of its struct.
    if (part?.type.isStruct)
      return (part.type as StructInfo).members.flatMap((member) => this.valueOf(`${name}.${member.name}`));
    if (this.given.has(name)) return this.stated(name);
    if (constant?.initial !== undefined) {
      const { initial } = constant;
      return at(this.shader.placeOf(name), () => this.ofWgsl(initial));
    }
    const [, vector, letter = ''] = (!part && /^(.+)\.([xyzw])$/.exec(name)) || [];
    if (vector) {
      const lane = this.valueOf(vector)['xyzw'.indexOf(letter)];
      if (lane === undefined) throw new Error(`${vector} has no .${letter}. Correct the name.`);
      return [lane];
    }
    const whole = [...settables.values()].findLast(
      (each) => this.given.has(each.name) && isWithin(name, each.name),
    )?.part;
    if (!whole || !part) throw new Error(`${name} has no value. Add the line // %SET% ${name} = VALUE.`);
    const before = numbersIn(itemsOf(whole).filter(({ offset }) => offset < part.offset));
    return this.stated(whole.path).slice(before, before + numbersIn(itemsOf(part)));
  }

  /** The numbers that were given for this very name. */
  stated(name: string): readonly number[] {
    const { settables, declared } = this.shader;
    const [given, part] = [this.given.get(name) as Given, settables.get(name)?.part];
    const [values, wanted] = [this.of(given), part ? numbersIn(itemsOf(part)) : 1];
    return at(given.place, () => {
      const [first = 0] = values;
      if (values.length === 1 && part?.type.name.startsWith('vec')) return Array<number>(wanted).fill(first);
      if (values.length !== wanted) {
        const form = wanted === 1 ? 'one number' : `${wanted} numbers in brackets`;
        throw new Error(
          `${name} takes ${form}, but the line has a list of ${values.length}. A decimal has a point, as in 2.5.`,
        );
      }
      return part ? values : [checked(first, declared.constants.get(name)?.type ?? '', name)];
    });
  }
}
