// Deciding item by item would take a quarter of the instructions of a select of bytes.
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import type { VectorOperand } from '../../codegen/shape.js';
import { Body, type Fetch, loadWords } from '../../codegen/site.js';
import { isSameType } from '../../elements/element-type.js';
import { type KnownTest, knownTestOf } from '../../iterators/operators.js';
import type { Frame } from './frame.js';
import type { Job } from './job.js';
import source from './wordwise.wgsl';

/** The job's test, if wordwise.wgsl has it for the decider. */
export function wordwiseTest({ decider, operator }: Job): KnownTest['kind'] | undefined {
  const test = knownTestOf(operator);
  const { size, layout } = decider.type;
  if (!test || decider.kind !== 'device' || size > 2 || !isSameType(test.type, decider.type)) return undefined;
  return layout.kind === 'integer' || (layout.kind === 'float' && test.kind !== 'less') ? test.kind : undefined;
}

/** `kept_bits`, for packs of whole words. */
export function wordwise(program: Program, frame: Frame, fetch: Fetch, items: number): Part | undefined {
  const { size, layout } = frame.decider.type;
  const count = (items * size) / 4;
  if (!frame.wordwise || !Number.isInteger(count)) return undefined;
  const site = { program, body: new Body(), fetch, items, pack: 'pack', real: '0u' };
  const words = loadWords(site, program.span(frame.decider as VectorOperand), 4 * count);
  const [, limit] = frame.operator.constants[0] ?? [];
  const test = {
    nonZero: 'is_non_zero(word)',
    equal: 'differs(previous, word)',
    less: `is_less(word, ${limit && program.word(limit.word)})`,
  }[frame.wordwise];
  const functions = `fn decider_words(loaded: decider_Loaded, pack: u32) -> array<u32, ${count}> {
  return array<u32, ${count}>(${Array.from({ length: count }, (_, index) => words(index))});
}
fn keeps_in_word(previous: u32, word: u32) -> u32 { return ${test}; }`;
  const constants = {
    DECIDER_WORDS: count,
    ITEM_BITS: 8 * size,
    IS_HALF: layout.kind === 'float',
    IS_SIGNED: layout.kind === 'integer' && layout.signed,
  };
  return part(source, { constants, needs: [verbatim(functions)] });
}
