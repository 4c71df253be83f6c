import { type ElementType, isSameType, withoutAssignment } from '../elements/element-type.js';
import { i128 } from '../elements/integers.js';
import { pack, unpack, type Words, wrapped } from '../elements/words.js';
import { copiesBitwise } from '../iterators/sequence.js';
import type { Program, Result } from './program.js';
import type { Operand, OperatorShape, TableShape } from './shape.js';
import { loadWords, singleSite, type Site } from './site.js';
import { asIndex, joined, type Lookup, lookUp } from './tables.js';

/** The WGSL for each item of a pack, by its place in the pack. */
export type Items = (item: number) => string;

export const everyItem = (site: Site, items: Items): string[] => Array.from({ length: site.items }, (_, i) => items(i));

export const isReal = (site: Site, item: number): string => `(${site.real} & ${2 ** item}u) != 0u`;

/** What `operator` gives for each item of `input`. */
export function applied(site: Site, operator: OperatorShape, input: Operand, result: Result): Items {
  const call = site.program.guardedOperator(operator, { x: input.type }, result);
  const items = readItems(site, input);
  return (item) => `${call}(${isReal(site, item)}, ${items(item)})`;
}

/** Where the index of each item leads. */
export function lookUpItems(site: Site, { inputs: [indices], table }: Operand & { kind: 'permutation' }): Lookup[][] {
  const items = readItems(site, indices);
  return everyItem(site, (item) => site.body.let(asIndex(indices.type, items(item)))).map((index, item) =>
    lookUp(site, table, index, isReal(site, item)),
  );
}

/** The item that was hit, or zero. */
function found(program: Program, type: ElementType, lookups: readonly Lookup[]): string {
  const carrier = program.use(type);
  const choose = `pb_choose_${carrier}`;
  program.declare(
    `fn ${choose}(other: ${carrier}, x: ${carrier}, hit: bool) -> ${carrier} { if (hit) { return x; } return other; }`,
  );
  return lookups.reduce(
    (other, { site, values, hit }) => `${choose}(${other}, ${readItems(site, values)(0)}, ${hit})`,
    `${carrier}()`,
  );
}

/** What follows the name of a function that gives a table's item by its index. */
export function tableReader(program: Program, table: TableShape): string {
  const site = singleSite(program, 'index');
  const item = found(program, table.type, lookUp(site, table, 'index', 'true'));
  return `(index: u32) -> ${table.type.wgsl.type} {\n${site.body}\n  return ${item};\n}`;
}

function expressions(site: Site, operand: Operand, onlyStored: boolean): Items {
  const { program } = site;
  const { type } = operand;
  const carrier = program.use(type);
  switch (operand.kind) {
    case 'device': {
      const words = loadWords(site, program.span(operand), site.items * type.size);
      return (item) => unpack(type, words, item * type.size);
    }
    case 'constant': {
      const value = program.constant(operand);
      return () => value;
    }
    case 'counting': {
      program.use(i128);
      const high = program.word(operand.word + 1);
      const start = `vec4u(${program.word(operand.word)}, ${high}, vec2u(pb_sign_word(${high})))`;
      const steps = (item: number): string => `vec4u(${site.pack} * ${site.items}u + ${item}u, 0u, 0u, 0u)`;
      return (item) => type.wgsl.convert(i128, `${i128.wgsl.add}(${start}, ${steps(item)})`);
    }
    case 'zip': {
      const fields = operand.inputs.map((input) => readItems(site, input));
      return (item) => `${carrier}(${fields.map((field) => field(item))})`;
    }
    case 'transform': {
      const mapped = applied(site, operand.operator, operand.inputs[0], type);
      return onlyStored ? mapped : (item) => wrapped(type, site.body.let(mapped(item)));
    }
    case 'predicate': {
      const data = readItems(site, operand.inputs[0], onlyStored);
      const holds = applied(site, operand.operator, operand.inputs[1], 'bool');
      const orZero = `pb_or_zero_${carrier}`;
      program.declare(
        `fn ${orZero}(x: ${carrier}, keep: bool) -> ${carrier} { if (keep) { return x; } return ${carrier}(); }`,
      );
      return (item) => `${orZero}(${data(item)}, ${holds(item)})`;
    }
    case 'permutation': {
      const lookups = lookUpItems(site, operand);
      return (item) => found(program, type, lookups[item] ?? []);
    }
    default:
      throw new Error(`A kernel cannot read a ${operand.kind} iterator.`);
  }
}

/**
 * Fuses an operand into the site: its leaves become loads, and the rest expressions. A mapping's small integers are
 * wrapped, unless they are `onlyStored`: packing them does that anyway.
 */
export function readItems(site: Site, operand: Operand, onlyStored = false): Items {
  const expression = expressions(site, operand, onlyStored);
  const named: string[] = [];
  return (item) => (named[item] ??= site.body.let(expression(item)));
}

/** A pack on its way to an output. Nothing is read until it is asked for. */
export interface Source {
  readonly type: ElementType;
  items(onlyStored?: boolean): Items;
  /** The bytes as they are, if assigning them to `output` is a plain copy. */
  bitwise?(output: Operand): Words | undefined;
  /** The fields, if each comes from an operand of its own. */
  readonly fields?: readonly Source[];
}

/** Items from anywhere. Their bytes and their fields stay apart, as those of the table's own iterator do. */
function foundSource(site: Site, type: ElementType, sample: Operand | undefined, lookups: () => Lookup[][]): Source {
  const { program, body } = site;
  const wordsFound = (places: readonly Lookup[], output: Operand): Words => {
    const loads = places.map(
      ({ site: at, values, hit }) => [sourceOf(at, values).bitwise?.(output) as Words, hit] as const,
    );
    const named: string[] = [];
    return (index) =>
      (named[index] ??= body.let(
        loads.reduce((other, [words, hit]) => `select(${other}, ${words(index)}, ${hit})`, '0u'),
      ));
  };
  const fieldOf = (field: Operand, index: number): Source =>
    foundSource(site, field.type, field, () =>
      lookups().map((places) =>
        places.map((place) => ({
          ...place,
          values: (place.values as Operand & { kind: 'zip' }).inputs[index] as Operand,
        })),
      ),
    );
  return {
    type,
    items: () => (item) => body.let(found(program, type, lookups()[item] ?? [])),
    bitwise: (output) =>
      sample && copiesBitwise(sample, output)
        ? joined(
            lookups().map((places) => wordsFound(places, output)),
            type.size,
          )
        : undefined,
    fields: sample?.kind === 'zip' ? sample.inputs.map(fieldOf) : undefined,
  };
}

export function sourceOf(site: Site, operand: Operand): Source {
  if (operand.kind === 'permutation') {
    let lookups: Lookup[][] | undefined;
    const sample = operand.table.stretches[0]?.values;
    return foundSource(site, operand.type, sample, () => (lookups ??= lookUpItems(site, operand)));
  }
  return {
    type: operand.type,
    items: (onlyStored) => readItems(site, operand, onlyStored),
    bitwise: (output) =>
      operand.kind === 'device' && copiesBitwise(operand, output)
        ? loadWords(site, site.program.span(operand), site.items * operand.type.size)
        : undefined,
    fields: operand.kind === 'zip' ? operand.inputs.map((input) => sourceOf(site, input)) : undefined,
  };
}

/** The words of a pack's items as they are read. Only an output gets a custom assignment. */
export function readWords(site: Site, operand: Operand): Words {
  return assignedWords(site, sourceOf(site, operand), { kind: 'discard', type: withoutAssignment(operand.type) });
}

/** The words that assigning the pack to `output` stores. */
export function assignedWords(site: Site, source: Source, output: Operand): Words {
  const bitwise = source.bitwise?.(output);
  if (bitwise) return bitwise;
  const { type } = output;
  site.program.use(type);
  const items = source.items(isSameType(source.type, type) && !type.wgsl.assign);
  const assign = type.wgsl.assign && site.program.guarded(type.wgsl.assign, { x: type }, type.wgsl.type);
  const assigned = (item: number): string => {
    const converted = type.wgsl.convert(source.type, items(item));
    return site.body.let(assign ? `${assign}(${isReal(site, item)}, ${converted})` : converted);
  };
  return pack(type, everyItem(site, assigned));
}
