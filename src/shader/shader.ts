import type { ShaderFile } from '../protocol/shader-file.js';
import { type DataFile, decodeFile } from './data-files.js';
import type { Binding, Declarations } from './declarations.js';
import { type Expression, referencesOf } from './expression.js';
import type { Line, LineOf } from './lines.js';
import { at, choices, Mistake } from './mistake.js';
import { arrayOf, isUnsized, type Part, partsOf } from './types.js';

const DECLARATION = /\b(?:fn|override|const|var(?:\s*<[^>]*>)?)\s*\b(\p{XID_Continue}+)/gu;

/** What `%SET%`, `--set` and `--axis` can name. An override has no part. */
export interface Settable {
  readonly name: string;
  readonly part?: Part;
  readonly binding?: Binding;
}

function expressionsOf(line: Line): readonly Expression[] {
  if (line.kind !== 'FILL') return 'values' in line ? line.values : [];
  const { fill } = line;
  return fill.kind === 'between' ? [...fill.low, ...fill.high] : fill.kind === 'value' ? fill.values : [];
}

/** A shader whose lines have been checked against its declarations. */
export class Shader {
  readonly settables = new Map<string, Settable>();
  /** The arrays and textures, also by the names of the members that are the arrays. */
  readonly measurable = new Map<string, Binding>();
  readonly #decoded = new Map<string, DataFile>();

  constructor(
    readonly file: ShaderFile,
    readonly declared: Declarations,
    private readonly lines: readonly Line[],
  ) {
    for (const [name, { isOverride }] of declared.constants) if (isOverride) this.settables.set(name, { name });
    for (const binding of declared.bindings) {
      const array = arrayOf(binding);
      if (array || binding.kind === 'texture')
        this.measurable.set(binding.name, binding).set(array?.path ?? binding.name, binding);
      if (binding.kind !== 'uniform' && binding.kind !== 'storage') continue;
      const parts = partsOf(binding);
      const unsized = parts.find(({ type }) => isUnsized(type));
      for (const part of parts)
        if (!part.isInArray && !(unsized && (part === unsized || part === parts[0])))
          this.settables.set(part.path, { name: part.path, part, binding });
    }
    for (const line of lines) at(line.place, () => this.#check(line));
  }

  all<Kind extends Line['kind']>(kind: Kind): LineOf<Kind>[] {
    return this.lines.filter((line): line is LineOf<Kind> => line.kind === kind);
  }

  lineFor<Kind extends Line['kind']>(kind: Kind, name: string): LineOf<Kind> | undefined {
    return this.all(kind).find(({ names }) => names.includes(name));
  }

  /** The number of the line that declares a variable, a constant or a function. */
  numberOf(name: string): number {
    const declares = (line: string): boolean =>
      [...line.replace(/\/\/.*/, '').matchAll(DECLARATION)].some(([, declared]) => declared === name);
    return Math.max(0, this.file.code.split('\n').findIndex(declares)) + 1;
  }

  placeOf(name: string): string {
    return `${this.file.path}:${this.numberOf(name.split('.')[0] as string)}`;
  }

  /** The file that fills a binding, and the line that says so. */
  dataOf({ name }: Binding): { readonly data: DataFile; readonly place: string } | undefined {
    const line = this.all('FILL').find(
      ({ names, fill }) => fill.kind === 'file' && names.some((each) => each.split('.')[0] === name),
    );
    return line?.fill.kind === 'file'
      ? { data: this.#decoded.get(line.fill.name) as DataFile, place: line.place }
      : undefined;
  }

  /** Throws for a name that stands for nothing. */
  checkValues(values: readonly Expression[]): void {
    const named = [...new Set([...this.settables.keys(), ...this.declared.constants.keys()])];
    for (const { kind, name } of values.flatMap(referencesOf)) {
      if (kind === 'length') this.#require(name, [...this.measurable.keys()], 'array or texture');
      else if (this.measurable.has(name) && !named.includes(name))
        throw new Error(`${name} is no number. Write length(${name}).`);
      else if (!named.includes(name.replace(/\.[xyzw]$/, '')))
        this.#require(name, named, 'uniform, override or constant');
    }
  }

  #require(name: string, known: readonly string[], kind: string): void {
    if (!known.includes(name)) throw new Error(`There is no ${kind} ${name}. ${choices(name, known)}`);
  }

  #check(line: Line): void {
    const stored = this.declared.bindings.filter(({ kind }) => kind !== 'sampler');
    for (const name of line.names) {
      const earlier = this.lineFor(line.kind, name) as Line;
      if (earlier !== line && line.kind !== 'OUTPUT')
        throw new Error(`Line ${earlier.number} has a %${line.kind}% for ${name} too. Keep one of them.`);
      if (line.kind === 'SET' || line.kind === 'RANGE') this.#checkSettable(name);
      else if (line.kind === 'LENGTH') this.#checkSizable(name);
      else if (line.kind === 'FILL')
        this.#require(
          name,
          stored.flatMap(partsOf).map(({ path }) => path),
          'buffer or texture',
        );
      else
        this.#require(
          name,
          stored.filter(({ access }) => /write/.test(access)).map((each) => each.name),
          'writable binding',
        );
    }
    this.checkValues(expressionsOf(line));
    if (line.kind === 'RANGE' && this.all('RANGE').find(({ label }) => label === line.label) !== line)
      throw new Error(`An earlier range has the label "${line.label}" too. Choose another.`);
    if (line.kind === 'FILL' && line.fill.kind === 'file') this.#decode(line, line.fill.name);
  }

  #checkSettable(name: string): void {
    if (this.settables.has(name)) return;
    if (this.declared.constants.has(name))
      throw new Error(`${name} is a const. Declare it with override in its place.`);
    if (this.measurable.has(name))
      throw new Error(`${name} takes its contents from a line like // %FILL% ${name} = 0:1.`);
    this.#require(name, [...this.settables.keys()], 'uniform or override');
  }

  #checkSizable(name: string): void {
    this.#require(name, [...this.measurable.keys()], 'array or texture');
    const count = arrayOf(this.measurable.get(name) as Binding)?.count;
    if (count) throw new Error(`${name} is declared with ${count} items. Take it out of this line.`);
  }

  #decode({ names, place }: Line, name: string): void {
    const member = names.find((each) => each.includes('.') && !this.measurable.has(each));
    if (member) throw new Error(`A file fills a whole array, and ${member} is none. Name the array.`);
    const file = this.file.files[name] ?? { problem: 'It is missing.' };
    if ('problem' in file) throw new Mistake(place, file.problem);
    if (!this.#decoded.has(name)) this.#decoded.set(name, decodeFile(name, file.base64));
  }
}
