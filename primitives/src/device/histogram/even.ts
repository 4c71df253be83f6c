import { orderedForm } from '../../block/ordered.js';
import { part, verbatim } from '../../codegen/part.js';
import type { ElementType } from '../../elements/element-type.js';
import { f32 } from '../../elements/floats.js';
import { encodeWords, wordsOf } from '../../elements/words.js';
import type { Generator } from '../../launch/kernels.js';
import { fractionBits, type Scale } from './bounds.js';
import type { Binning } from './count.js';
import source from './even.wgsl';
import { counting, type CountShape, UNPREPARED } from './kernel.js';

interface EvenShape {
  readonly words: number;
  readonly corrections: number;
  readonly inFixedPoint: boolean;
  /** The first parameter of each function that even.wgsl takes its numbers from. */
  readonly keys: Readonly<Record<'least_key' | 'greatest_key', number>>;
  readonly units: Readonly<Record<'lower_units' | 'range_units' | 'bins_by_word', number>>;
}

/** The bits below the point of an estimate in fixed point. Those above it hold the bin. */
const POINT = 18;

const kernel: Generator<CountShape<EvenShape>> = {
  name: 'histogram: even',
  generate(program, shape) {
    const { type } = shape.input;
    const { words, corrections, inFixedPoint, keys, units } = shape.binning;
    const getters = (alias: string, length: number, firsts: Readonly<Record<string, number>>): string[] =>
      Object.entries(firsts).map(([name, first]) => {
        const list = Array.from({ length }, (_, word) => program.word(first + word));
        return `fn ${name}() -> ${alias} { return ${alias}(${list}); }`;
      });
    const numbers = [UNPREPARED, ...getters('Key', wordsOf(type), keys), ...getters('Units', words, units)];
    program.use(f32);
    const constants = {
      WORDS: words,
      CORRECTIONS: corrections,
      FRACTION_BITS: fractionBits(type),
      IN_FIXED_POINT: inFixedPoint,
      POINT,
    };
    return counting(
      program,
      shape,
      part(source, { constants, needs: [orderedForm(type), verbatim(numbers.join('\n'))] }),
    );
  },
};

/** Rounding in f32 moves the estimate by less than this share, whichever way a device rounds. */
const ROUNDING = /* @__PURE__ */ Math.pow(2, -20);

export function evenBinning(type: ElementType, scale: Scale, bins: number): Binning<EvenShape> {
  const { least, greatest, lower, range, exponent } = scale;
  const corrections = 2 ** Math.max(0, Math.ceil(Math.log2(2 * ROUNDING * bins)));
  const words = Math.ceil((BigInt(corrections + 1) * range - 1n).toString(2).length / 32);
  const each = (word: (shift: bigint) => number): number[] =>
    Array.from({ length: words }, (_, at) => word(BigInt(32 * at)));
  const split = (units: bigint): number[] => each((shift) => Number(BigInt.asUintN(32, units >> shift)));
  // No distance has a word that the range lacks.
  const share = (shift: bigint): number =>
    range >> shift ? ((1 - ROUNDING) * bins * 2 ** Number(shift)) / Number(range) : 0;
  // Dropping all but 16 bits of a distance loses under half a bin, and rounding the factor down under a quarter.
  const inFixedPoint = words === 1 && bins <= 2 ** (32 - POINT);
  const dropped = Math.max(0, (range - 1n).toString(2).length - 16);
  const factor = (shift: bigint): number =>
    inFixedPoint ? Number((BigInt(bins) << BigInt(dropped + POINT)) / range) : (encodeWords(f32, share(shift))[0] ?? 0);
  return {
    kernel,
    bins,
    shape(args) {
      args.parameter('exponent', exponent);
      if (inFixedPoint) args.parameter('dropped', dropped);
      const key = (value: unknown): number => args.constant(type, value).word;
      const units = {
        lower_units: args.parameters(...split(lower)),
        range_units: args.parameters(...split(range)),
        bins_by_word: args.parameters(...each(factor)),
      };
      return { words, corrections, inFixedPoint, keys: { least_key: key(least), greatest_key: key(greatest) }, units };
    },
  };
}
