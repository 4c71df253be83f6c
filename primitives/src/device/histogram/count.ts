// The counting that histograms and sorts share.
import type { VectorOperand } from '../../codegen/shape.js';
import { u32 } from '../../elements/integers.js';
import { deviceLeaves, readAccesses } from '../../iterators/accesses.js';
import { constantIterator } from '../../iterators/iterators.js';
import type { DeviceLeaf, Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import type { Config } from '../../tuning/config.js';
import { groupsFor } from '../../tuning/traits.js';
import { type Stretch, stretchesOf, vectorsFor } from '../tiling.js';
import { assignOnDevice } from '../transform/on-device.js';
import { histogramConfig, MERGED_BINS, MOST_COLLECTED, talliesFor } from './config.js';
import type { CountShape, Ending } from './kernel.js';

/** A way to find the bins of an item. */
export interface Binning<Shape> {
  readonly kernel: Generator<CountShape<Shape>>;
  readonly bins: number;
  readonly reservedWords?: number;
  shape(args: Arguments): Shape;
}

export interface Counting {
  readonly input: Sequence;
  readonly count: number;
  /** Words that lie in one or two chunks. */
  readonly output: DeviceLeaf;
}

export function countItems<Shape>(call: Call, job: Counting, binning: Binning<Shape>, given?: Config): void {
  const { input, count, output } = job;
  const { bins, reservedWords = 0 } = binning;
  const leaves = deviceLeaves(readAccesses(input));
  const vectors = vectorsFor(leaves, leaves);
  const byValue = input.type.size === 1;
  const room = byValue ? { slots: 256, reservedWords: reservedWords + MERGED_BINS } : { slots: bins, reservedWords };
  const demand = { packs: count / vectors.unit, byValue, ...room };
  const config = histogramConfig(call.traits, demand, given);
  const tallies = talliesFor(call.traits, config, demand);
  const slices = tallies.kind === 'sliced' ? Math.ceil(bins / tallies.slots) : 1;
  const tiling = {
    groups: groupsFor(call.traits, { ...config, subgroups: 0 }),
    rounds: config.ppt,
    items: vectors.unit,
  };

  const stretches = stretchesOf(vectors, count, tiling, Infinity);
  const mostSharers = Math.floor(Math.min(config.wgs, call.traits.mostWorkgroups) / slices) || 1;
  const sharersOf = ({ tiles }: Stretch): number => Math.min(tiles, mostSharers);

  function prepare(stretch: Stretch, ending: Ending): [Arguments, CountShape<Shape>] {
    const args = new Arguments();
    args.parameter('lead', stretch.lead);
    args.parameter('bins', bins);
    args.parameter('slices', slices);
    args.parameter('sharers', sharersOf(stretch));
    if (ending === 'collected') args.atomics('sums', call.scratch.buffer('sums of bins', 12 * MOST_COLLECTED));
    const operands = {
      input: args.operand(input, stretch),
      bins: args.operand(output, { start: 0, count: bins }) as VectorOperand,
      limit: args.count(stretch, call.limit),
    };
    return [args, { tiling, tallies, ending, ...operands, binning: binning.shape(args) }];
  }

  // The bins need no clear if each workgroup of one dispatch gives each of them one tally.
  const [only] = stretches.length === 1 && tallies.kind === 'whole' && !call.standsIn ? stretches : [];
  if (only && bins <= (byValue ? MERGED_BINS : MOST_COLLECTED)) {
    const sharers = sharersOf(only);
    // A thread would wait for each of several bins in turn, and new memory would have to be cleared too.
    if (sharers === 1 || (sharers <= MOST_COLLECTED && bins <= config.bs && call.options.workspace)) {
      const [args, shape] = prepare(only, sharers === 1 ? 'alone' : 'collected');
      if (call.fits(args)) return call.dispatch(binning.kernel, args, shape, sharers);
    }
  }
  assignOnDevice(call, [constantIterator(u32, 0).sequence, output], bins);
  for (const stretch of stretches)
    call.dispatch(binning.kernel, ...prepare(stretch, 'added'), sharersOf(stretch) * slices);
}
