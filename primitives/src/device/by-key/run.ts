import { itemsInTile } from '../../block/packs.js';
import { runType } from '../../block/values.js';
import { fieldWords } from '../../elements/words.js';
import { passMonoid } from '../../fusion/operators.js';
import { discardIterator } from '../../iterators/iterators.js';
import type { Monoid } from '../../iterators/monoids.js';
import { Arguments, type Resource } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginSelect, compact, type Plan, planSelect } from '../select/compact.js';
import type { Job } from '../select/job.js';
import { tilingOf } from '../tiling.js';
import { byKeyConfig, type ByKeyConfig } from './config.js';
import type { ByKeyShape } from './kernel.js';
import { prefixKernel } from './steps.js';

/** The last column has the values. */
export interface ByKey extends Job {
  readonly kernel: Generator<ByKeyShape>;
  readonly monoid: Monoid;
  readonly exclusive?: boolean;
  readonly initial?: unknown;
}

const sumOf = (numbers: readonly number[]): number => numbers.reduce((sum, number) => sum + number, 0);

/** The plan, and the parameters that it was made for. */
interface Planned extends Plan {
  readonly config: ByKeyConfig;
}

function sweep(call: Call, job: ByKey, plan: Planned, step?: ByKeyShape['step'], totals?: Resource): void {
  const { kernel, monoid, exclusive = false, initial } = job;
  const { config } = plan;
  const sizes = {
    tiling: tilingOf(call.traits, config),
    window: config.lb,
    slots: config.rpt,
    holdsTotals: config.hold !== 0,
    stages: config.stage !== 0,
  };
  compact(call, plan, {
    kernel,
    stateType: runType(monoid.carrier),
    shape(frame, args, partition) {
      args.parameter('lead', 0);
      if (totals) {
        args.parameter('first_tile', sumOf(plan.tiles.slice(0, partition)));
        args.atomics('tile_totals', totals);
      }
      const start = initial === undefined ? undefined : args.constant(monoid.type, initial);
      return { frame, ...sizes, monoid: passMonoid(args, monoid), exclusive, initial: start, step };
    },
  });
}

function inSteps(call: Call, job: ByKey, plan: Planned): void {
  const tiles = sumOf(plan.tiles);
  const totals = call.scratch.buffer('totals of tiles', 4 * tiles * fieldWords(runType(job.monoid.carrier)).length);
  // Nothing is compacted yet, so one attempt at each partition is enough, whatever its carry.
  const partitions = plan.partitions.map((partition) => ({ ...partition, attempts: partition.attempts.slice(0, 1) }));
  const nowhere = discardIterator().sequence;
  const columns = plan.job.columns.map((column) => ({ ...column, output: nowhere }));
  sweep(call, job, { ...plan, partitions, job: { ...plan.job, columns, keptCount: nowhere } }, 'totals', totals);
  const args = new Arguments();
  args.parameter('first_tile', 0);
  args.parameter('count', tiles);
  args.atomics('tile_totals', totals);
  call.dispatch(prefixKernel, args, { monoid: passMonoid(args, job.monoid), groups: plan.groups }, 1);
  sweep(call, job, plan, 'results', totals);
}

export function runByKey(
  recorder: Recorder | undefined,
  job: ByKey,
  options: AlgorithmOptions & { readonly deterministic?: boolean },
): void {
  const call = beginSelect(job.kernel.name, job, options);
  if (options.deterministic) call.keepTiles();
  const config = byKeyConfig(call.traits, job, job.monoid.carrier, options.config);
  if (job.count > 0) {
    const tiling = tilingOf(call.traits, config);
    const plan = { ...planSelect(call, job, tiling.groups, itemsInTile(tiling)), config };
    if (options.deterministic && sumOf(plan.tiles) > 1) inSteps(call, job, plan);
    else sweep(call, job, plan);
  }
  call.finish(recorder);
}
