import { orderedForm } from '../../block/ordered.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { ElementType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { wordsOf } from '../../elements/words.js';
import { memoryOf, type Resource } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import { countItems } from '../histogram/count.js';
import { counting, type CountShape, UNPREPARED } from '../histogram/kernel.js';
import binning from './count-digits.wgsl';
import source from './digits.wgsl';
import { passesOf, RADIX, type SortJob } from './job.js';

/** `ordered` and `bits_at`. */
export function keyDigits(type: ElementType, firstBit: number): Part {
  const constants = { KEY_WORDS: wordsOf(type), STRADDLES: firstBit % 8 !== 0 };
  return part(source, { constants, needs: [orderedForm(type)] });
}

const kernel: Generator<CountShape<SortJob['bits']>> = {
  name: 'sort: histogram',
  generate(program, shape) {
    const [first, end] = shape.binning;
    const needs = [keyDigits(shape.input.type, first), verbatim(UNPREPARED)];
    const bins = part(binning, { constants: { FIRST_BIT: first, END_BIT: end }, needs });
    return counting(program, shape, bins, passesOf(shape.binning));
  },
};

/** Gives the counts of each pass's digits, from one reading of the keys. */
export function countDigits(call: Call, { keys, count, bits }: SortJob): Resource {
  const bins = RADIX * passesOf(bits);
  const output = call.scratch.vector('bins', u32, bins);
  call.step('histogram');
  countItems(call, { input: keys.input, count, output }, { kernel, bins, shape: () => bits });
  return memoryOf(output);
}
