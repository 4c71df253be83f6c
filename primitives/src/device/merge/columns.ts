// Generates how a merge reads and writes its keys and values, and what a slot holds of them.
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readItems, readWords, type Source, sourceOf } from '../../codegen/read.js';
import type { Operand } from '../../codegen/shape.js';
import { singleSite, type Site } from '../../codegen/site.js';
import { joined } from '../../codegen/tables.js';
import { writeItems } from '../../codegen/write.js';
import type { ElementType } from '../../elements/element-type.js';
import { unpack, type Words, wordsOf } from '../../elements/words.js';
import { copiesBitwise } from '../../iterators/sequence.js';
import writing from './write.wgsl';

/** A sort's items, or the two ranges of a merge. One index counts through both, and the second starts at `boundary`. */
export type Inputs<Range> = readonly [Range, Range?];

export interface ColumnShape {
  readonly inputs: Inputs<Operand>;
  readonly output: Operand;
  /** The items that a thread writes at once. */
  readonly pack: number;
}

/** The byte of a slot at which each column lies. One that has none is read by the index in the slot's last word. */
export interface Layout {
  readonly offsets: readonly number[];
  readonly words: number;
}

const MOST_KEY_WORDS = 7;

export function layoutOf([key, value]: readonly ElementType[], mostWords: number): Layout {
  const words = wordsOf(key as ElementType);
  if (words > MOST_KEY_WORDS) return { offsets: [], words: 1 };
  if (!value) return { offsets: [0], words };
  if (Math.max((key as ElementType).size, value.size) <= 2) return { offsets: [0, 2], words };
  const both = words + wordsOf(value);
  return both <= Math.max(mostWords, words + 1)
    ? { offsets: [0, 4 * words], words: both }
    : { offsets: [0], words: words + 1 };
}

/** The statements that `use` makes of the input in which `index` lies. */
function atIndex(program: Program, inputs: Inputs<Operand>, use: (site: Site, input: Operand) => string): string {
  const [first, second] = inputs.map((input, at) => {
    const site = { ...singleSite(program, at ? '(index - boundary)' : 'index'), real: 'u32(real)' };
    const last = use(site, input as Operand);
    return `${site.body}\n  ${last}`;
  });
  return second ? `if (index < boundary) {\n${first}\n} else {\n${second}\n}` : `${first}`;
}

/** `key_at(index, real)`. */
export function keyReading(program: Program, inputs: Inputs<Operand>): string {
  const type = program.use(inputs[0].type);
  const reads = atIndex(program, inputs, (site, input) => `key = ${readItems(site, input)(0)};`);
  return `fn key_at(index: u32, real: bool) -> ${type} { var key: ${type};\n${reads}\nreturn key; }`;
}

/** `slot_at(index, real)` and `slot_precedes`. */
export function slotReading(program: Program, columns: readonly ColumnShape[], { offsets, words }: Layout): Part {
  const { inputs } = columns[0] as ColumnShape;
  const { type } = inputs[0];
  const reads = offsets.map((offset, at) =>
    atIndex(program, (columns[at] as ColumnShape).inputs, (site, input) => {
      const word = readWords(site, input);
      if (offset === 2) return `slot[0] = (slot[0] & 0xffffu) | (${word(0)} << 16u);`;
      return Array.from({ length: wordsOf(input.type) }, (_, i) => `slot[${offset / 4 + i}] = ${word(i)};`).join(' ');
    }),
  );
  const key = (slot: string): string =>
    offsets.length > 0 ? unpack(type, (word) => `${slot}[${word}]`) : `key_at(${slot}[0], real)`;
  return verbatim(`${offsets.length > 0 ? '' : keyReading(program, inputs)}
fn slot_at(index: u32, real: bool) -> Slot {
  var slot: Slot;
  slot[${words - 1}] = index;
${reads.map((read) => `{ ${read} }`).join('\n')}
  return slot;
}
fn slot_precedes(real: bool, a: Slot, b: Slot) -> bool { return precedes_if(real, ${key('a')}, ${key('b')}); }`);
}

/** `NAME_write(position, count)` writes the tile's slots. */
export function slotWriting(program: Program, column: ColumnShape, at: number, layout: Layout, items: number): Part {
  const { inputs, output, pack } = column;
  const { type } = inputs[0];
  const [name, offset] = [at ? 'values' : 'keys', layout.offsets[at]];
  const site = { ...singleSite(program, 'pack'), items: pack, real: 'wanted' };
  program.use(type);
  if (offset === undefined) {
    const copy = atIndex(program, inputs, (from, input) => {
      writeItems({ ...site, body: from.body }, output, sourceOf(from, input));
      return '';
    });
    site.body.add(`let index = slots[place][${layout.words - 1}]; let real = true;\n${copy}`);
  } else {
    const words = everyItem(site, (item) => site.body.let(`slots[place + ${item}u]`)).map(
      (slot): Words =>
        (word) =>
          offset === 2 ? `(${slot}[0] >> 16u)` : `${slot}[${offset / 4 + word}]`,
    );
    const source: Source = {
      type,
      items: () => (item) => site.body.let(unpack(type, words[item] as Words)),
      bitwise: (target) => (copiesBitwise({ kind: 'device', type }, target) ? joined(words, type.size) : undefined),
    };
    writeItems(site, output, source);
  }
  const store = verbatim(`fn ${name}_store(place: u32, pack: u32, wanted: u32) {\n${site.body}\n}`);
  const constants = { column_PACK: pack, column_ROUNDS: Math.ceil(items / pack) };
  return part(writing, { column: name, constants, needs: [store] });
}
