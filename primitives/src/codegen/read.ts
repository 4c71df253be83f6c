import { type ElementType, isSameType, withoutAssignment } from '../elements/element-type.js';
import { pack, unpack, type Words } from '../elements/words.js';
import { copiesBitwise } from '../iterators/sequence.js';
import type { Operand } from './shape.js';
import { loadWords, type Site } from './site.js';

/** The WGSL for each item of a pack, by its place in the pack. */
export type Items = (item: number) => string;

export const everyItem = (site: Site, items: Items): string[] => Array.from({ length: site.items }, (_, i) => items(i));

export const isReal = (site: Site, item: number): string => `(${site.real} & ${2 ** item}u) != 0u`;

/** How a sequence's `fusion` reads it. */
export interface Reading {
  items(site: Site, operand: Operand, onlyStored: boolean): Items;
  /** Default: the items alone. */
  source?(site: Site, operand: Operand): Source;
}

/** All that a conversion asks of the 128 bits in which a counting iterator counts. */
const POSITION = { name: 'position', layout: { kind: 'integer', signed: true }, wgsl: {} } as ElementType;

function expressions(site: Site, operand: Operand, onlyStored: boolean): Items {
  const { program } = site;
  const { type } = operand;
  const carrier = program.use(type);
  if ('fusion' in operand) return (operand.fusion as Reading).items(site, operand, onlyStored);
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
      program.declare('fn pb_position_to_wide(x: vec4u) -> vec4u { return x; }');
      const high = program.word(operand.word + 1);
      const start = `vec4u(${program.word(operand.word)}, ${high}, vec2u(pb_sign_word(${high})))`;
      const steps = (item: number): string => `vec4u(${site.pack} * ${site.items}u + ${item}u, 0u, 0u, 0u)`;
      return (item) => type.wgsl.convert(POSITION, `pb_wide_add(${start}, ${steps(item)})`);
    }
    case 'zip': {
      const fields = operand.inputs.map((input) => readItems(site, input));
      return (item) => `${carrier}(${fields.map((field) => field(item))})`;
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

export function sourceOf(site: Site, operand: Operand): Source {
  const own = 'fusion' in operand && (operand.fusion as Reading).source?.(site, operand);
  if (own) return own;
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
