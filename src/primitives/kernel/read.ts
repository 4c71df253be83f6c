import { type ElementType, isSameType } from '../../elements/element-type.js';
import { i128 } from '../../elements/integers.js';
import { pack, unpack, type Words, wrapped } from '../../elements/words.js';
import type { Operator } from '../operators.js';
import { copiesBitwise, type Sequence } from '../sequence.js';
import { loadWords, type Site } from './site.js';

/** The WGSL for each item of a pack, by its place in the pack. */
export type Items = (item: number) => string;

export const everyItem = (site: Site, items: Items): string[] => Array.from({ length: site.items }, (_, i) => items(i));

/** Whether `predicate` holds for each item of `test`. */
export function testItems(site: Site, test: Sequence, predicate: Operator): Items {
  const holds = site.program.operator(predicate, { x: test.type }, 'bool');
  const items = readItems(site, test);
  return (item) => `${holds}(${items(item)})`;
}

function expressions(site: Site, sequence: Sequence, onlyStored: boolean): Items {
  const { program, coverage } = site;
  const { type } = sequence;
  const carrier = program.use(type);
  switch (sequence.kind) {
    case 'device': {
      const words = loadWords(site, program.span(sequence, coverage), site.items * type.size);
      return (item) => unpack(type, words, item * type.size);
    }
    case 'constant': {
      const value = program.constant(type, sequence.value);
      return () => value;
    }
    case 'counting': {
      program.use(i128);
      const first = sequence.index + coverage.start - (coverage.lead ?? 0);
      const high = program.parameter(Math.floor(first / 2 ** 32));
      const start = `vec4u(${program.parameter(first)}, ${high}, vec2u(pb_sign_word(${high})))`;
      const steps = (item: number): string => `vec4u(${site.pack} * ${site.items}u + ${item}u, 0u, 0u, 0u)`;
      return (item) => type.wgsl.convert(i128, `${i128.wgsl.add}(${start}, ${steps(item)})`);
    }
    case 'zip': {
      const fields = sequence.inputs.map((input) => readItems(site, input));
      return (item) => `${carrier}(${fields.map((field) => field(item))})`;
    }
    case 'transform': {
      const [input] = sequence.inputs;
      const map = program.operator(sequence.operator, { x: input.type }, carrier);
      const items = readItems(site, input);
      const mapped: Items = (item) => `${map}(${items(item)})`;
      return onlyStored ? mapped : (item) => wrapped(type, site.body.let(mapped(item)));
    }
    case 'predicate': {
      const data = readItems(site, sequence.inputs[0], onlyStored);
      const holds = testItems(site, sequence.inputs[1], sequence.operator);
      const orZero = `pb_or_zero_${carrier}`;
      program.add(
        `fn ${orZero}(x: ${carrier}, keep: bool) -> ${carrier} { if (keep) { return x; } return ${carrier}(); }`,
      );
      return (item) => `${orZero}(${data(item)}, ${holds(item)})`;
    }
    default:
      throw new Error(`A kernel cannot read a ${sequence.kind} iterator.`);
  }
}

/**
 * Fuses a sequence into the site: its leaves become loads, and the rest expressions. A mapping's small integers are
 * wrapped, unless they are `onlyStored`: packing them does that anyway.
 */
export function readItems(site: Site, sequence: Sequence, onlyStored = false): Items {
  const expression = expressions(site, sequence, onlyStored);
  const named: string[] = [];
  return (item) => (named[item] ??= site.body.let(expression(item)));
}

/** A pack on its way to an output. Nothing is read until it is asked for. */
export interface Source {
  readonly type: ElementType;
  items(onlyStored?: boolean): Items;
  /** The bytes as they are, if assigning them to `output` is a plain copy. */
  bitwise?(output: Sequence): Words | undefined;
  /** The fields, if each comes from a sequence of its own. */
  readonly fields?: readonly Source[];
}

export function sourceOf(site: Site, sequence: Sequence): Source {
  return {
    type: sequence.type,
    items: (onlyStored) => readItems(site, sequence, onlyStored),
    bitwise: (output) =>
      sequence.kind === 'device' && copiesBitwise(sequence, output)
        ? loadWords(site, site.program.span(sequence, site.coverage), site.items * sequence.type.size)
        : undefined,
    fields: sequence.kind === 'zip' ? sequence.inputs.map((input) => sourceOf(site, input)) : undefined,
  };
}

/** The words that assigning the pack to `output` stores. */
export function assignedWords(site: Site, source: Source, output: Sequence): Words {
  const bitwise = source.bitwise?.(output);
  if (bitwise) return bitwise;
  const { type } = output;
  site.program.use(type);
  const items = source.items(isSameType(source.type, type) && !type.wgsl.assign);
  const assigned = (item: number): string =>
    site.body.let(`${type.wgsl.assign ?? ''}(${type.wgsl.convert(source.type, items(item))})`);
  return pack(type, everyItem(site, assigned));
}
