import type { Column } from '../../block/movers.js';
import type { Operand } from '../../codegen/shape.js';
import { over, type Range, splitAtChunks } from '../../iterators/ranges.js';
import { deviceLeaves, readAccesses, type Sequence, writeAccesses } from '../../iterators/sequence.js';
import { Arguments, type Resource } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import { type AlgorithmOptions, WRONG_GUESSES } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { reserveStates } from '../../launch/states.js';
import { groupsFor } from '../../tuning/traits.js';
import { beginOnDevice } from '../begin.js';
import { wordsOf } from './columns.js';
import { sortConfig, type SortConfig } from './config.js';
import { type Columns, listed, passesOf, RADIX, type SortJob } from './job.js';
import { histogramKernel, passKernel } from './kernels.js';
import { routeOf } from './route.js';

/** A tile's state has 30 bits for a count. */
const MOST_ITEMS = 2 ** 30 - 1;
/** Few, since each ends with an atomic for every bin. */
const HISTOGRAM_WORKGROUPS = 528;

/** Gives the counts of each pass's digits. */
function countDigits(call: Call, job: SortJob): Resource {
  const { input } = job.keys;
  const passes = passesOf(job);
  const bins = call.scratch.buffer('bins', 4 * RADIX * passes);
  call.step('histogram');
  call.clear(bins.buffer, 4 * RADIX * passes);
  const [threads, items] = [call.traits.mostThreads >= 512 ? 512 : 256, 8 / wordsOf(input.type)];
  for (const range of splitAtChunks(deviceLeaves(readAccesses(input)), job.count, Infinity)) {
    const args = new Arguments();
    args.parameter('invert', -Number(job.descending));
    const keys = args.operand(input, range);
    args.atomics('bins', bins);
    const shape = { keys, bits: job.bits, passes, threads, items, limit: args.count(range, call.limit) };
    call.dispatch(
      histogramKernel,
      args,
      shape,
      Math.min(HISTOGRAM_WORKGROUPS, Math.ceil(range.count / (threads * items))),
    );
  }
  return bins;
}

interface Pass extends Columns {
  readonly index: number;
  /** What each dispatch reads, and what it may write. Any item may go anywhere, so every pair is a dispatch. */
  readonly partitions: readonly Range[];
  readonly stretches: readonly Range[];
}

function planPasses(call: Call, job: SortJob, tile: number): Pass[] {
  const { count } = job;
  const keyRoute = routeOf(call, 'keys', job.keys, count, passesOf(job));
  const valueRoute = job.values && routeOf(call, 'values', job.values, count, passesOf(job));
  return keyRoute.map((keys, index) => {
    const values = valueRoute?.[index];
    const read = readAccesses(keys.input, values && readAccesses(values.input));
    const written = writeAccesses(keys.output, values && writeAccesses(values.output));
    const partitions = splitAtChunks(deviceLeaves(read), count, tile * call.traits.mostWorkgroups);
    return { keys, values, index, partitions, stretches: splitAtChunks(deviceLeaves(written), count, Infinity) };
  });
}

function dispatchPass(call: Call, job: SortJob, config: SortConfig, pass: Pass, bins: Resource | undefined): void {
  const { keys, values, partitions, stretches } = pass;
  const [first, end] = job.bits;
  const shift = first + 8 * pass.index;
  const tiles = partitions.map(({ count }) => Math.ceil(count / (config.bs * config.ipt)));
  call.step(`bits ${shift} to ${Math.min(shift + 8, end)}`);
  const passStates = reserveStates(call, { digits: RADIX, carriedWords: RADIX, tiles });
  const keyBits = 8 * job.keys.input.type.size;

  partitions.forEach((partition, index) => {
    for (const written of stretches) {
      const args = new Arguments();
      args.parameter('invert', -Number(job.descending));
      args.parameter('shift', shift);
      args.parameter('shift_again', shift);
      args.parameter('mask', 2 ** Math.min(8, end - shift) - 1);
      args.parameter('skipped', written.start);
      args.parameter('room', written.count);
      if (bins) {
        args.parameter('first_bin', RADIX * pass.index);
        args.atomics('bins', bins);
      }
      const operands = ({ input, output }: Column<Sequence>): Column<Operand> => ({
        input: args.operand(input, partition),
        output: args.operand(output, written),
      });
      const shape = {
        config,
        groups: groupsFor(call.traits, config),
        keys: operands(keys),
        values: values && operands(values),
        firstBit: first % 8,
        provesByKeys: !values && keyBits <= 32 && end - first === keyBits,
        guessesWrong: WRONG_GUESSES in call.options,
        hasBins: bins !== undefined,
        states: passStates(args, index),
        continues: index > 0,
        isContinued: index < partitions.length - 1,
        clips: stretches.length > 1,
        limit: args.count(partition, call.limit),
      };
      call.dispatch(passKernel, args, shape, tiles[index] ?? 0);
    }
  });
}

export function runSort(recorder: Recorder | undefined, job: SortJob, options: AlgorithmOptions): void {
  const { count } = job;
  if (count > MOST_ITEMS) {
    throw new RangeError(
      `A sort takes at most ${MOST_ITEMS} items, not ${count}. Split the range, and merge the parts.`,
    );
  }
  const extents = listed(job).flatMap(({ input, output }) => [
    ...over(readAccesses(input), count, 'exactly'),
    ...over(writeAccesses(output), count),
  ]);
  const call = beginOnDevice('sort', extents, options);
  const config = sortConfig(call.traits, job, options.config);
  if (count > 0) {
    const tile = config.bs * config.ipt;
    const passes = planPasses(call, job, tile);
    const isAlone = count <= tile && passes.every(({ partitions }) => partitions.length === 1);
    const bins = isAlone ? undefined : countDigits(call, job);
    for (const pass of passes) dispatchPass(call, job, config, pass, bins);
  }
  call.finish(recorder);
}
