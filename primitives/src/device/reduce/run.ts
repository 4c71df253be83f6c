import type { Tiling } from '../../block/packs.js';
import { passMonoid } from '../../fusion/operators.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { constantIterator } from '../../iterators/iterators.js';
import { mayRound } from '../../iterators/monoids.js';
import { FIRST_ONLY, over, type Range } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { reserveStates } from '../../launch/states.js';
import type { Config } from '../../tuning/config.js';
import { beginOnDevice } from '../begin.js';
import { type Fold, type Stretch, stretchesOf, tilingOf, vectorsFor } from '../tiling.js';
import { reduceConfig } from './config.js';
import { reduceKernel } from './kernel.js';

interface Step {
  readonly tiling: Tiling;
  readonly stretch: Stretch;
  /** The tiles of each workgroup. */
  readonly share: number;
  readonly workgroups: number;
  /** Where the totals go: one of each workgroup if they are partial, and else one of all. */
  readonly output: Sequence;
  readonly written: Range;
  readonly fromPartials: boolean;
  readonly toPartials: boolean;
}

function dispatchStep(call: Call, { input, monoid, initial, limit }: Fold, step: Step): void {
  const { tiling, stretch, workgroups, written, fromPartials, toPartials } = step;
  // A lone workgroup waits for none in a stand-in either, which must round as the best kernel does.
  const passStates =
    toPartials || workgroups === 1 ? undefined : reserveStates(call, { type: monoid.carrier, tiles: [workgroups] });
  const args = new Arguments();
  args.parameter('lead', stretch.lead);
  args.parameter('share', step.share);
  const shape = {
    tiling,
    monoid: passMonoid(args, monoid),
    input: args.operand(input, stretch),
    commutes: monoid.commutes,
    states: passStates?.(args, 0),
    output: args.output(step.output, written),
    fromPartials,
    toPartials,
    initial: toPartials || initial === undefined ? undefined : args.constant(monoid.type, initial),
    limit: args.count(stretch, limit),
  };
  call.dispatch(reduceKernel, args, shape, workgroups);
}

/** Leaves the totals of every `share` tiles of the stretches in scratch memory, and gives them with their number. */
export function partialTotals(
  call: Call,
  purpose: string,
  fold: Fold,
  { tiling, stretches, share }: Pick<Step, 'tiling' | 'share'> & { readonly stretches: readonly Stretch[] },
  fromPartials = false,
): Fold {
  const workgroups = stretches.map(({ tiles }) => Math.ceil(tiles / share));
  const count = workgroups.reduce((sum, each) => sum + each, 0);
  const output = call.scratch.vector(purpose, fold.monoid.carrier, count);
  let start = 0;
  stretches.forEach((stretch, index) => {
    const written = { start, count: workgroups[index] ?? 0 };
    const step = { tiling, stretch, share, workgroups: written.count, output, written };
    dispatchStep(call, fold, { ...step, fromPartials, toPartials: true });
    start += written.count;
  });
  return { ...fold, input: output, count, limit: undefined };
}

const NOTHING: Stretch = { start: 0, count: 0, lead: 0, tiles: 0 };

/** Level 0 reads the items. Where one workgroup cannot wait for all the others, the next level reads the partial totals. */
function reduceLevel(call: Call, fold: Fold, output: Sequence, level: number, given?: Config): void {
  const leaves = deviceLeaves(readAccesses(fold.input));
  const vectors = vectorsFor(leaves, leaves);
  const config = reduceConfig(call.traits, fold, vectors, given);
  const tiling = tilingOf(call.traits, config);
  const stretches = stretchesOf(vectors, fold.count, tiling, Infinity);
  const [stretch = NOTHING] = stretches;
  const tiles = stretches.reduce((sum, each) => sum + each.tiles, 0);
  const share = Math.ceil(tiles / Math.min(config.wgs, call.traits.mostWorkgroups));
  const fromPartials = level > 0;
  const workgroups = tiles > 0 ? Math.ceil(tiles / share) : 1;
  if (stretches.length <= 1 && workgroups <= config.bs) {
    const written = FIRST_ONLY;
    dispatchStep(call, fold, { tiling, stretch, share, workgroups, output, written, fromPartials, toPartials: false });
  } else {
    const partials = partialTotals(call, `totals ${level}`, fold, { tiling, stretches, share }, fromPartials);
    reduceLevel(call, partials, output, level + 1, {
      bs: Math.min(256, config.bs),
      wgs: 1,
      subgroups: config.subgroups,
    });
  }
}

export function runReduce(
  recorder: Recorder | undefined,
  { input, count, monoid, initial }: Omit<Fold, 'limit'>,
  output: Sequence,
  options: AlgorithmOptions,
): void {
  // The output is written after all is read.
  const extents = [...over(readAccesses(input), count, 'anyhow'), ...over(writeAccesses(output), 1)];
  const call = beginOnDevice('reduce', extents, options);
  if (mayRound(monoid)) call.keepTiles();
  // An empty range may lie in no chunk.
  const read = count > 0 ? input : constantIterator(input.type, 0).sequence;
  reduceLevel(call, { input: read, count, monoid, initial, limit: call.limit }, output, 0, options.config);
  call.finish(recorder);
}
