import type { Tiling } from '../../block/packs.js';
import { isEmulated } from '../../block/values.js';
import { u32 } from '../../elements/integers.js';
import { passMonoid } from '../../fusion/operators.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { constantIterator } from '../../iterators/iterators.js';
import { mayRound } from '../../iterators/monoids.js';
import { over, type Range, splitAtChunks } from '../../iterators/ranges.js';
import { advance, type Sequence } from '../../iterators/sequence.js';
import { Arguments, memoryOf } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { reserveStates, type StatesShape } from '../../launch/states.js';
import { beginOnDevice, checkCount } from '../begin.js';
import { type Fold, type Stretch, stretchesOf, tilingOf, vectorsFor } from '../tiling.js';
import { MOST_BLOCKS, segmentsConfig, type SegmentsConfig, type Sharing, sharingOf } from './config.js';
import { longKernel, mixedKernel, type SegmentsShape, shortKernel, singleKernel } from './kernels.js';

export interface Segments extends Fold {
  /** One more than there are segments. */
  readonly offsets: Sequence;
  readonly segments: number;
  readonly output: Sequence;
}

/** Of one dispatch, so that their queue fits any device's binding. */
const MOST_SEGMENTS = 16_777_216;
/** The words of queue.wgsl before the first segment. */
const QUEUE_HEADER = 2;

/** Some of the segments, within one stretch of the items. */
interface Step {
  readonly config: SegmentsConfig;
  readonly tiling: Tiling;
  readonly sharing: Sharing;
  readonly stretch: Stretch;
  readonly range: Range;
  /** The totals that earlier stretches left, and those for later ones. */
  readonly earlier: Sequence | undefined;
  readonly later: Sequence | undefined;
}

function dispatchStep(call: Call, job: Segments, step: Step): void {
  const { input, monoid, initial, offsets } = job;
  const { config, tiling, sharing, stretch, range, earlier, later } = step;
  const { team, each, short, block, long } = sharing;
  const workgroups = Math.ceil(range.count / each);
  // A segment is totalled in the same order with or without a queue, so a stand-in does without.
  const isQueued = sharing.queues && !call.standsIn && stretch.count > short;
  const queue = isQueued ? call.scratch.vector('long segments', u32, QUEUE_HEADER + range.count) : undefined;
  // A stand-in's kernel serves any length, so it always has a block.
  const blocks = stretch.count > long ? Math.ceil((stretch.lead + stretch.count) / block) : Number(call.standsIn);

  function prepare(rounds: number): [Arguments, SegmentsShape] {
    const args = new Arguments();
    const numbers = { lead: stretch.lead, segments: range.count, short, each };
    for (const [name, value] of Object.entries(numbers)) args.parameter(name, value);
    if (queue) args.atomics('queue', memoryOf(queue));
    const shape = {
      tiling: { ...tiling, rounds },
      monoid: passMonoid(args, monoid),
      input: args.operand(input, stretch),
      commutes: monoid.commutes,
      begins: args.positions(offsets, range, stretch.start),
      ends: args.positions(advance(offsets, 1), range, stretch.start),
      earlier: earlier && args.operand(earlier, range),
      initial: earlier || initial === undefined ? undefined : args.constant(monoid.type, initial),
      output: args.output(later ?? job.output, range),
      isContinued: later !== undefined,
      limit: args.count(stretch, job.limit),
    };
    return [args, shape];
  }

  function passBlocks(args: Arguments): StatesShape | undefined {
    if (blocks === 0) return undefined;
    args.parameter('block', block);
    args.parameter('long', long);
    return reserveStates(call, { type: monoid.carrier, tiles: [blocks] })(args, 0);
  }

  if (queue) {
    // How f64 rounds depends on the packs that are summed at once.
    const [args, shape] = prepare(isEmulated(monoid.carrier) ? tiling.rounds : Math.min(2, tiling.rounds));
    call.step('short segments');
    call.dispatch(shortKernel, args, { ...shape, team }, workgroups);
  }
  call.step(queue ? 'long segments' : 'segments');
  const [args, prepared] = prepare(tiling.rounds);
  const shape = { ...prepared, states: passBlocks(args) };
  if (queue) {
    const room = call.traits.mostWorkgroups - blocks;
    const takers = Math.min(range.count, Math.ceil(stretch.count / short), config.wgs, room);
    args.parameter('workgroups', takers);
    call.dispatch(longKernel, args, shape, blocks + takers);
  } else if (call.standsIn) {
    args.parameter('team', team);
    call.dispatch(mixedKernel, args, { ...shape, team: undefined }, blocks + workgroups);
  } else if (each === 1) {
    call.dispatch(singleKernel, args, shape, blocks + workgroups);
  } else {
    call.dispatch(mixedKernel, args, { ...shape, team }, blocks + workgroups);
  }
}

function reduceSegments(call: Call, job: Segments): void {
  const { count, segments, offsets } = job;
  const leaves = deviceLeaves(readAccesses(job.input));
  const vectors = vectorsFor(leaves, leaves);
  const config = segmentsConfig(call.traits, job, vectors, call.options.config);
  const tiling = tilingOf(call.traits, config);
  const sharing = sharingOf(config, tiling.groups.lanes, count, segments);
  const stretches =
    count > 0 ? stretchesOf(vectors, count, tiling, Infinity) : [{ start: 0, count: 0, lead: 0, tiles: 0 }];
  const carried =
    stretches.length > 1 ? call.scratch.vector('totals of segments', job.monoid.carrier, segments) : undefined;
  const inStep = readAccesses(
    offsets,
    readAccesses(advance(offsets, 1), writeAccesses(job.output, carried && readAccesses(carried))),
  );
  const mostSegments = Math.min(MOST_SEGMENTS, sharing.each * (call.traits.mostWorkgroups - MOST_BLOCKS - 1));
  const ranges = splitAtChunks(deviceLeaves(inStep), segments, mostSegments);
  stretches.forEach((stretch, index) => {
    const [earlier, later] = [index > 0 ? carried : undefined, index < stretches.length - 1 ? carried : undefined];
    for (const range of ranges) dispatchStep(call, job, { config, tiling, sharing, stretch, range, earlier, later });
  });
}

export function runSegments(
  recorder: Recorder | undefined,
  job: Omit<Segments, 'limit'>,
  options: AlgorithmOptions,
): void {
  const { input, count, segments } = job;
  checkCount('segmented reduce', count);
  const extents = [
    ...over(readAccesses(input), count),
    ...over(readAccesses(job.offsets), segments + 1),
    ...over(writeAccesses(job.output), segments),
  ];
  const call = beginOnDevice('segmented reduce', extents, options);
  if (mayRound(job.monoid)) call.keepTiles();
  // An empty range may lie in no chunk.
  const read = count > 0 ? input : constantIterator(input.type, 0).sequence;
  if (segments > 0) reduceSegments(call, { ...job, input: read, limit: call.limit });
  call.finish(recorder);
}
