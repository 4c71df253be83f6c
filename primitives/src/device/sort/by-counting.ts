// Equal integers cannot be told apart. So where they have few values, it is enough to count each and write it so often.
import { part, verbatim } from '../../codegen/part.js';
import { readItems } from '../../codegen/read.js';
import type { Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import type { ElementType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { unpack } from '../../elements/words.js';
import { Arguments, memoryOf } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import { countItems } from '../histogram/count.js';
import { counting, type CountShape, UNPREPARED } from '../histogram/kernel.js';
import { type PackShape, packWriting, writePacks } from '../transform/on-device.js';
import binEnds from './bin-ends.wgsl';
import search from './by-counting.wgsl';
import { sortConfig } from './config.js';
import type { SortJob } from './job.js';

const binsOf = ({ size }: ElementType): number => 256 ** size;

/** Fewer keys are sorted sooner by their digits, and those of 2 bytes would leave the bins most of the work. */
const LEAST_KEYS = 262_144;

export function suitsCounting({ keys: { input }, values, count, bits: [first, end] }: SortJob): boolean {
  const { layout, size } = input.type;
  return !values && layout.kind === 'integer' && size <= 2 && end - first === 8 * size && count >= LEAST_KEYS;
}

const countKernel: Generator<CountShape<unknown>> = {
  name: 'sort: count',
  generate(program, shape) {
    const bin = `(key[0] ^ parameters.flip) % ${binsOf(shape.input.type)}u`;
    return counting(
      program,
      shape,
      verbatim(`${UNPREPARED}\nfn bin_of(key: Item, which: u32) -> u32 { return ${bin}; }`),
    );
  },
};

const endsKernel: Generator<number> = {
  name: 'sort: sums',
  generate: (_, threads) => part(binEnds, { constants: { THREADS: threads, LOADS: 16 } }),
};

const writeKernel: Generator<PackShape<{ readonly type: ElementType; readonly ends: Operand }>> = {
  name: 'sort: write',
  generate(program, shape) {
    const { type, ends } = shape.input;
    const single = singleSite(program, 'bin');
    const end = readItems(single, ends)(0);
    const needs = [verbatim(`fn end_of(bin: u32) -> u32 {\n${single.body}\n  return ${end};\n}`)];
    program.use(type);
    const writing = packWriting(program, shape, ({ body }) => {
      const bins = body.let('bins_of(pack, real)');
      return { type, items: () => (item) => unpack(type, () => `${bins}[${item}] ^ parameters.flip`) };
    });
    return part(search, { constants: { LEVELS: 8 * type.size, PACK: shape.items }, needs: [...needs, writing] });
  },
};

export function sortByCounting(call: Call, job: SortJob): void {
  const { keys, count, descending } = job;
  const { input, output } = keys;
  // The parameters of a sort by digits mean nothing here, so they are only checked.
  if (call.options.config) sortConfig(call.traits, job, count, call.options.config);
  const { type } = input;
  const bins = binsOf(type);
  const [counts, ends] = [call.scratch.vector('bins', u32, bins), call.scratch.vector('ends of bins', u32, bins)];
  // What turns a key into its bin, and back.
  const flip = ('signed' in type.layout && type.layout.signed ? bins / 2 : 0) ^ (descending ? bins - 1 : 0);
  const passFlip = (args: Arguments): number => args.parameter('flip', flip);

  call.step('histogram');
  countItems(call, { input, count, output: counts }, { kernel: countKernel, bins, shape: passFlip });
  const sums = new Arguments();
  sums.parameter('bins', bins);
  sums.atomics('counts', memoryOf(counts));
  sums.atomics('ends', memoryOf(ends));
  const threads = call.traits.usualThreads;
  call.dispatch(endsKernel, sums, threads, bins / threads);
  call.step('write');
  // Further packs mostly lie in the bin of the first, unless bins are short.
  const ppt = count / bins >= 2 ** 14 || type.size > 1 ? 4 : 1;
  writePacks(call, { output, count, config: { ppt }, limit: call.limit }, writeKernel, (args, { start, lead }) => {
    passFlip(args);
    args.parameter('origin', start - lead);
    return { type, ends: args.operand(ends, { start: 0, count: bins }) };
  });
}
