// Generates how a sort reads and writes its keys and values, whatever their types and iterators.
import type { Column } from '../../block/movers.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { readWords, type Source, sourceOf } from '../../codegen/read.js';
import type { Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import type { ElementType } from '../../elements/element-type.js';
import { unpack, wordsOf } from '../../elements/words.js';
import { copiesBitwise } from '../../iterators/sequence.js';
import staging from './column.wgsl';
import stagedValues from './values.wgsl';

/** A thread's items, the windows in which a tile passes the stage, and a thread's places in each. */
type Tiling = Readonly<Record<'ITEMS' | 'WINDOWS' | 'ROUNDS', number>>;

/** Of a larger value only the index is staged, and the value goes straight from the input to the output. */
export const isStaged = (type: ElementType): boolean => wordsOf(type) <= 4;

/** The words that stand for an item on the stage. */
export const stagedWords = (type: ElementType): number => (isStaged(type) ? wordsOf(type) : 1);

/** `NAME_load(item, real)` gives those words. */
export function loading(program: Program, name: string, input: Operand): string {
  const site = { ...singleSite(program, 'item'), real: 'u32(real)' };
  const { type } = input;
  const word = isStaged(type) ? readWords(site, input) : () => 'item';
  const list = Array.from({ length: stagedWords(type) }, (_, index) => word(index));
  const result = `array<u32, ${list.length}>`;
  return `fn ${name}_load(item: u32, real: bool) -> ${result} {\n${site.body}\n  return ${result}(${list});\n}`;
}

/** `NAME_write(words, position)`. */
function writing(program: Program, name: string, { input, output }: Column<Operand>): string {
  const { type } = input;
  const site = singleSite(program, 'position');
  const words = (index: number): string => `words[${index}]`;
  program.use(type);
  const staged: Source = {
    type,
    items: () => () => site.body.let(unpack(type, words)),
    bitwise: (target) => (copiesBitwise({ kind: 'device', type }, target) ? words : undefined),
  };
  writeItems(site, output, isStaged(type) ? staged : sourceOf({ ...site, pack: words(0) }, input));
  return `fn ${name}_write(words: array<u32, ${stagedWords(type)}>, position: u32) {\n${site.body}\n}`;
}

/** The functions of column.wgsl. With `mayDrop`, a parameter says whether the column is written. */
export function stagedColumn(
  program: Program,
  name: 'keys' | 'values',
  column: Column<Operand>,
  tiling: Tiling,
  mayDrop = false,
): Part {
  const constants = { ...tiling, column_WORDS: stagedWords(column.input.type), column_SALT: name === 'keys' ? 0 : 4 };
  const ends = verbatim(`${loading(program, name, column.input)}\n${writing(program, name, column)}
fn ${name}_is_written() -> bool { return ${mayDrop ? 'parameters.drops == 0u' : 'true'}; }`);
  return part(staging, { column: name, constants, needs: [ends] });
}

/** `values_begin`, and then `values_finish` or `values_copy`. With `mayNumber`, a parameter says whether the values are their own indices. */
export function valueMoving(
  program: Program,
  values: Column<Operand> | undefined,
  tiling: Tiling,
  mayNumber: boolean,
): Part {
  if (!values)
    return verbatim('fn values_begin(tile: u32) {}\nfn values_finish() {}\nfn values_copy(position: u32) {}');
  return part(stagedValues, {
    constants: { ...tiling, MAY_NUMBER: mayNumber },
    needs: [stagedColumn(program, 'values', values, tiling)],
  });
}
