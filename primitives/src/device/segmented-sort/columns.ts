// Generates how a segmented sort reads its keys and values into slots, and writes them from there.
import { scalarLess } from '../../block/order.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { readWords } from '../../codegen/read.js';
import type { Operand, VectorOperand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { storeWords } from '../../codegen/write.js';
import type { ElementType } from '../../elements/element-type.js';
import { unpack, wordsOf } from '../../elements/words.js';
import writing from './write.wgsl';

/** The keys, and perhaps the values. */
export type Both<Each> = readonly [keys: Each, values?: Each];

/** Of a larger value a slot has only the index, and the value goes straight from the input to the output. */
export const isInSlot = (value: ElementType): boolean => wordsOf(value) <= 2;

export function slotWords([key, value]: Both<ElementType>): number {
  return wordsOf(key) + (value ? (isInSlot(value) ? wordsOf(value) : 1) : 0);
}

export interface SlotShape {
  /** That of the first bytes of the keys, whose word may also have a narrow value. */
  readonly keyType: ElementType;
  readonly descending: boolean;
  readonly inputs: Both<Operand>;
}

/** In a slot, an f32 has the bits of an i32 that orders as it does, which compares in half the instructions. */
const isFlipped = ({ layout, size }: ElementType): boolean => layout.kind === 'float' && size === 4;

/** It is its own inverse. The negative zero becomes -1, and must still tie with the other. */
const FLIPPING = `fn flipped(bits: u32) -> u32 { return bits ^ (bitcast<u32>(bitcast<i32>(bits) >> 31u) >> 1u); }
fn flipped_less(a: u32, b: u32) -> bool { return (bitcast<i32>(a) < bitcast<i32>(b)) & ((a != 0xffffffffu) | (b != 0u)); }`;

const wordOf = (keyType: ElementType, at: number, word: string): string =>
  at === 0 && isFlipped(keyType) ? `flipped(${word})` : word;

/** `key_at(index)` gives a slot with only its key, `slot_at(index)` a whole one, and `slot_precedes` compares two. */
export function slotReading(program: Program, { keyType, descending, inputs: [keys, values] }: SlotShape): Part {
  function reading(name: string, start: string, input: Operand, offset: number): string {
    const site = singleSite(program, 'index');
    const word = readWords(site, input);
    const words = Array.from(
      { length: wordsOf(input.type) },
      (_, at) => `slot[${offset + at}] = ${wordOf(keyType, offset + at, word(at))};`,
    );
    return `fn ${name}(index: u32) -> Slot {\n${site.body}\n  var slot = ${start}; ${words.join(' ')} return slot;\n}`;
  }
  const offset = wordsOf(keys.type);
  const whole =
    values && isInSlot(values.type)
      ? reading('slot_at', 'key_at(index)', values, offset)
      : `fn slot_at(index: u32) -> Slot { var slot = key_at(index); ${values ? `slot[${offset}] = index;` : ''} return slot; }`;
  program.use(keyType);
  const pair = descending ? ['b', 'a'] : ['a', 'b'];
  const less = isFlipped(keyType)
    ? `flipped_less(${pair.map((slot) => `${slot}[0]`)})`
    : `${scalarLess(program, keyType)}(${pair.map((slot) => unpack(keyType, (word) => `${slot}[${word}]`))})`;
  return verbatim(`${reading('key_at', 'Slot()', keys, 0)}\n${whole}
${FLIPPING}
fn slot_precedes(real: bool, a: Slot, b: Slot) -> bool { return real & ${less}; }`);
}

/** `NAME_write`. The outputs are vectors of the inputs' types, and without any it writes nothing. */
export function slotWriting(
  program: Program,
  name: string,
  { keyType, inputs: [keys, values] }: SlotShape,
  outputs: Both<Operand> | undefined,
  items: number,
): Part {
  if (!outputs) return verbatim(`fn ${name}_write(position: u32, first: u32, end: u32) {}`);
  const site = singleSite(program, 'position');
  outputs.forEach((output, column) => {
    const offset = column * wordsOf(keys.type);
    const words =
      values && column > 0 && !isInSlot(values.type)
        ? readWords({ ...site, pack: `slot[${offset}]` }, values)
        : (word: number): string => wordOf(keyType, offset + word, `slot[${offset + word}]`);
    const vector = output as VectorOperand;
    storeWords(site, { span: program.span(vector), itemSize: vector.type.size, words, wanted: '1u' });
  });
  const store = verbatim(`fn ${name}_store(slot: Slot, position: u32) {\n${site.body}\n}`);
  return part(writing, { column: name, constants: { ITEMS: items }, needs: [store] });
}
