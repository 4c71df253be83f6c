// Generates how a merge reads and writes its keys and values, and what a slot holds of them.
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readItems, readWords, sourceOf } from '../../codegen/read.js';
import type { Operand } from '../../codegen/shape.js';
import { singleSite, type Site } from '../../codegen/site.js';
import { joined, wordsOfItem } from '../../codegen/tables.js';
import { writeItems } from '../../codegen/write.js';
import { type ElementType, fieldsOf } from '../../elements/element-type.js';
import { unpack, type Words, wordsOf } from '../../elements/words.js';
import { copiesBitwise } from '../../iterators/sequence.js';
import writing from './write.wgsl';

/** A sort's items, or the two ranges of a merge. One index counts through both, and the second starts at `boundary`. */
export type Inputs<Range> = readonly [Range, Range?];

export interface ColumnShape {
  readonly inputs: Inputs<Operand>;
  readonly output: Operand;
}

/** The byte of a slot at which each column lies. One that has none is read by the index in the slot's last word. */
export interface Layout {
  readonly offsets: readonly number[];
  readonly words: number;
}

const MOST_KEY_WORDS = 7;
/** Of a key with a value of several words. Wider slots make the tiles too short. */
const MOST_WORDS = 4;

export function layoutOf([key, value]: readonly ElementType[]): Layout {
  const words = wordsOf(key as ElementType);
  if (words > MOST_KEY_WORDS) return { offsets: [], words: 1 };
  if (!value) return { offsets: [0], words };
  if (Math.max((key as ElementType).size, value.size) <= 2) return { offsets: [0, 2], words };
  const both = words + wordsOf(value);
  return both <= Math.max(MOST_WORDS, words + 1)
    ? { offsets: [0, 4 * words], words: both }
    : { offsets: [0], words: words + 1 };
}

/** A narrow scalar with a word to itself lies there as WGSL carries it, so that no comparison has to extend its sign. */
const isExtended = (type: ElementType, offsets: readonly number[]): boolean =>
  type.size < 4 && !fieldsOf(type) && offsets[1] !== 2;

/** `key_in(index, is_second, real)`. */
export function keyReading(program: Program, inputs: Inputs<Operand>): string {
  const [a, b] = inputs.map((input) => {
    const site = { ...singleSite(program, 'index'), real: 'u32(real)' };
    const key = readItems(site, input as Operand)(0);
    return `${site.body} return ${key};`;
  });
  return `fn key_in(index: u32, is_second: bool, real: bool) -> ${program.use(inputs[0].type)} {
${b ? `if (is_second) { ${b} }\n` : ''}${a}
}`;
}

/** `NAME_words(pack, is_second)` loads a pack of `items`, and `NAME_slots(words, pack, is_second)` makes slots of that. */
export function packReading(
  program: Program,
  name: string,
  columns: readonly ColumnShape[],
  { offsets, words }: Layout,
  items: number,
): string {
  const slots = Array.from({ length: items }, (_, item) => Array<string>(words).fill(`start + ${item}u`));
  const sites = (columns[0] as ColumnShape).inputs.map(() => ({ ...singleSite(program, 'pack'), items, real: 'real' }));
  let loaded = 0;
  offsets.forEach((offset, at) => {
    const { inputs } = columns[at] as ColumnShape;
    const { type } = inputs[0];
    const [first, count] = [loaded, Math.ceil((items * type.size) / 4)];
    loaded += count;
    sites.forEach((site, side) => {
      const read = readWords(site, inputs[side] as Operand);
      for (let word = 0; word < count; word++) site.body.add(`words[${first + word}] = ${read(word)};`);
    });
    slots.forEach((slot, item) => {
      const own = wordsOfItem((word) => `words[${first + word}]`, type.size, item);
      if (offset === 2) slot[0] += ` | (${own(0)} << 16u)`;
      else if (at === 0 && isExtended(type, offsets)) slot[0] = `bitcast<u32>(${unpack(type, own)})`;
      else for (let word = 0; word < wordsOf(type); word++) slot[offset / 4 + word] = own(word);
    });
  });
  const start = `let start = pack * ${items}u + select(0u, boundary, is_second & TWO_INPUTS);`;
  const [a, b] = sites.map(({ body }) => `{\n${body}\n}`);
  return `alias ${name}_Words = array<u32, ${loaded || 1}>;
fn ${name}_words(pack: u32, is_second: bool) -> ${name}_Words {
  ${start}
  let real = pb_low_bits(max(select(boundary, total, is_second), start) - start);
  var words: ${name}_Words;
  ${b ? `if (is_second) ${b} else ` : ''}${a}
  return words;
}
fn ${name}_slots(words: ${name}_Words, pack: u32, is_second: bool) -> array<Slot, ${items}> {
  ${start}
  return array(${slots.map((slot) => `Slot(${slot})`)});
}`;
}

/** The arguments for the item whose index a slot holds. */
const placeOf = (index: string): string =>
  `${index} - select(0u, boundary, ${index} >= boundary), ${index} >= boundary`;

/** `slot_precedes`. */
export function slotOrder(program: Program, keys: Inputs<Operand>, { offsets }: Layout): string {
  const { type } = keys[0];
  const isHeld = offsets.length > 0;
  const [a, b] = ['a', 'b'].map((slot) =>
    isExtended(type, offsets)
      ? `bitcast<${type.wgsl.type}>(${slot}[0])`
      : isHeld
        ? unpack(type, (word) => `${slot}[${word}]`)
        : `key_in(${placeOf(`${slot}[0]`)}, real)`,
  );
  return `${isHeld ? '' : keyReading(program, keys)}
fn slot_precedes(real: bool, a: Slot, b: Slot) -> bool { return precedes_if(real, ${a}, ${b}); }`;
}

/** `held_write(position, count)` writes the columns that the slots hold, and `indexed_write` the others. */
export function slotWriting(
  program: Program,
  columns: readonly ColumnShape[],
  { offsets, words }: Layout,
  pack: number,
  items: number,
): Part[] {
  const [held, indexed] = [pack, 1].map((each) => ({
    ...singleSite(program, 'pack'),
    items: each,
    real: 'wanted',
  })) as [Site, Site];
  held.body.add('let items = pack_from(place);');
  indexed.body.add(`let index = slots[place][${words - 1}];`);
  columns.forEach(({ inputs, output }, at) => {
    const [{ type }, offset] = [inputs[0], offsets[at]];
    program.use(type);
    if (offset === undefined) {
      return inputs.forEach((input, side) => {
        const from = singleSite(program, side ? '(index - boundary)' : 'index');
        writeItems({ ...indexed, body: from.body }, output, sourceOf(from, input as Operand));
        indexed.body.add(`${side ? 'else' : inputs[1] ? 'if (index < boundary)' : ''} {\n${from.body}\n}`);
      });
    }
    const each = everyItem(held, (item) => `items[${item}]`).map(
      (slot): Words =>
        (word) =>
          offset === 2 ? `(${slot}[0] >> 16u)` : `${slot}[${offset / 4 + word}]`,
    );
    writeItems(held, output, {
      type,
      items: () => (item) => held.body.let(unpack(type, each[item] as Words)),
      bitwise: (target) => (copiesBitwise({ kind: 'device', type }, target) ? joined(each, type.size) : undefined),
    });
  });
  return Object.entries({ held, indexed }).map(([column, site]) =>
    part(writing, {
      column,
      constants: { column_PACK: site.items, column_ROUNDS: Math.ceil(items / site.items) },
      needs: [verbatim(`fn ${column}_store(place: u32, pack: u32, wanted: u32) {\n${site.body}\n}`)],
    }),
  );
}
