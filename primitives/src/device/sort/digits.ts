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
import { type Digits, passesOf, type SortJob } from './job.js';

/** `ordered` and `bits_at`. */
export function keyDigits(type: ElementType, firstBit: number, width: number): Part {
  const constants = { KEY_WORDS: wordsOf(type), DIGIT_BITS: width, STRADDLES: firstBit % 8 !== 0 || width < 8 };
  return part(source, { constants, needs: [orderedForm(type)] });
}

const kernel: Generator<CountShape<Digits>> = {
  name: 'sort: histogram',
  generate(program, shape) {
    const {
      bits: [first, end],
      width,
    } = shape.binning;
    const needs = [keyDigits(shape.input.type, first, width), verbatim(UNPREPARED)];
    const bins = part(binning, { constants: { FIRST_BIT: first, END_BIT: end }, needs });
    return counting(program, shape, bins, passesOf(shape.binning));
  },
};

/** Gives the counts of each pass's digits, from one reading of the keys. */
export function countDigits(call: Call, { keys, count }: SortJob, digits: Digits): Resource {
  const bins = passesOf(digits) << digits.width;
  const output = call.scratch.vector('bins', u32, bins);
  call.step('histogram');
  countItems(call, { input: keys.input, count, output }, { kernel, bins, shape: () => digits });
  return memoryOf(output);
}
