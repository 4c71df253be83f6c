// Generates how a sort reads and writes its keys and values, whatever their types and iterators.
import { type ElementType, isSameType, withoutAssignment } from '../../../elements/element-type.js';
import { unpack } from '../../../elements/words.js';
import { type Column, wordWriters } from '../../block/movers.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { assignedWords, type Source, sourceOf } from '../../codegen/read.js';
import type { Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import { copiesBitwise } from '../../iterators/sequence.js';
import staging from './column.wgsl';
import keyForms from './keys.wgsl';
import narrow from './narrow.wgsl';
import stagedValues from './values.wgsl';

/** A thread's items, the windows in which a tile passes the stage, and a thread's places in each. */
type Tiling = Readonly<Record<'ITEMS' | 'WINDOWS' | 'ROUNDS', number>>;

export const wordsOf = ({ size }: ElementType): number => Math.ceil(size / 4);

/** Larger values are moved straight from the input to the output. */
export const isStaged = (type: ElementType): boolean => wordsOf(type) <= 4;

/** `NAME_load(item, real)` gives the words of an item. Bits above a narrow one's are zero. */
function loading(program: Program, name: string, input: Operand): Part {
  const site = { ...singleSite(program, 'item'), real: 'u32(real)' };
  const { type } = input;
  // Only the output gets a custom assignment.
  const word = assignedWords(site, sourceOf(site, input), { kind: 'discard', type: withoutAssignment(type) });
  const mask = type.size < 4 ? ` & ${256 ** type.size - 1}u` : '';
  const list = Array.from({ length: wordsOf(type) }, (_, index) => `${word(index)}${mask}`);
  const result = `array<u32, ${list.length}>`;
  return verbatim(
    `fn ${name}_load(item: u32, real: bool) -> ${result} {\n${site.body}\n  return ${result}(${list});\n}`,
  );
}

/** `keys_load`, `ordered` and `digit_at`. */
export function keyReading(program: Program, input: Operand, firstBit: number): Part {
  const { type } = input;
  const constants = {
    KEY_WORDS: wordsOf(type),
    KEY_BITS: 8 * type.size,
    SIGNED: type.layout.kind === 'integer' && type.layout.signed,
    FLOAT: type.layout.kind === 'float',
    STRADDLES: firstBit % 8 !== 0,
  };
  return part(keyForms, { constants, needs: [loading(program, 'keys', input)] });
}

/** Whether a column's items are gathered into words. */
const isNarrow = ({ input, output }: Column<Operand>): boolean =>
  output.kind === 'device' && input.type.size <= 2 && isSameType(input.type, output.type) && !output.type.wgsl.assign;

/** `NAME_write(words, destination)`. */
function writing(program: Program, name: string, column: Column<Operand>): Part {
  const { output } = column;
  const { type } = column.input;
  if (output.kind === 'device' && isNarrow(column)) {
    const memory = verbatim(wordWriters(program, name, output));
    const constants = { column_SIZE: type.size, column_OTHERS: 4 / type.size - 1 };
    return part(narrow, { column: name, constants, needs: [memory] });
  }
  const site = singleSite(program, 'to.position');
  const words = (index: number): string => `words[${index}]`;
  program.use(type);
  const source: Source = {
    type,
    items: () => () => site.body.let(unpack(type, words)),
    bitwise: (target) => (copiesBitwise({ kind: 'device', type }, target) ? words : undefined),
  };
  writeItems(site, output, source);
  const parameters = `words: array<u32, ${wordsOf(type)}>, to: Destination`;
  return verbatim(`fn ${name}_write(${parameters}) {\n${site.body}\n}`);
}

/** The functions of column.wgsl and `NAME_write`. They need `NAME_load`. */
export function stagedColumn(program: Program, name: string, column: Column<Operand>, tiling: Tiling): Part {
  const constants = { ...tiling, column_WORDS: wordsOf(column.input.type) };
  return part(staging, { column: name, constants, needs: [writing(program, name, column)] });
}

const NOT_STAGED = 'fn values_begin(tile: u32) {}\nfn values_finish() {}';

/** `values_begin`, `values_finish` and `move_large_value`, of which those that the values do not need are empty. */
export function valueMoving(program: Program, values: Column<Operand> | undefined, tiling: Tiling): Part {
  const source = singleSite(program, 'item');
  const isLarge = values && !isStaged(values.input.type);
  if (isLarge) writeItems({ ...source, pack: 'position' }, values.output, sourceOf(source, values.input));
  const large = verbatim(`fn move_large_value(item: u32, position: u32) {\n${source.body}\n}`);
  if (!values || isLarge) return verbatim(NOT_STAGED, large);
  const needs = [large, loading(program, 'values', values.input), stagedColumn(program, 'values', values, tiling)];
  return part(stagedValues, { constants: tiling, needs });
}
