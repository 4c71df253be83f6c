import { fieldWords } from '../../../elements/words.js';
import { runType } from '../../block/values.js';
import { discardIterator } from '../../iterators/iterators.js';
import type { Monoid } from '../../iterators/monoids.js';
import { Arguments, type Resource } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { groupsFor } from '../../tuning/traits.js';
import { beginSelect, compact, type Plan, planSelect } from '../select/compact.js';
import type { Job } from '../select/job.js';
import { byKeyConfig } from './config.js';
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

function sweep(
  call: Call,
  { kernel, monoid, exclusive = false, initial }: ByKey,
  plan: Plan,
  step?: ByKeyShape['step'],
  totals?: Resource,
): void {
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
      return { frame, monoid: args.monoid(monoid), exclusive, initial: start, step };
    },
  });
}

function inSteps(call: Call, job: ByKey, plan: Plan): void {
  const tiles = sumOf(plan.tiles);
  const totals = call.scratch.buffer('totals of tiles', 4 * tiles * fieldWords(runType(job.monoid.carrier)).length);
  // Nothing is compacted yet, so one attempt at each partition is enough, whatever its carry.
  const partitions = plan.partitions.map((partition) => ({ ...partition, attempts: partition.attempts.slice(0, 1) }));
  const nowhere = discardIterator().sequence;
  const values = plan.job.columns.slice(-1).map((column) => ({ ...column, output: nowhere }));
  sweep(
    call,
    job,
    { ...plan, partitions, job: { ...plan.job, columns: values, keptCount: nowhere } },
    'totals',
    totals,
  );
  const args = new Arguments();
  args.parameter('first_tile', 0);
  args.parameter('count', tiles);
  args.atomics('tile_totals', totals);
  call.dispatch(
    prefixKernel,
    args,
    { monoid: args.monoid(job.monoid), groups: groupsFor(call.traits, plan.config) },
    1,
  );
  sweep(call, job, plan, 'results', totals);
}

export function runByKey(
  recorder: Recorder | undefined,
  job: ByKey,
  options: AlgorithmOptions & { readonly deterministic?: boolean },
): void {
  const call = beginSelect(job.kernel.name, job, options);
  const config = byKeyConfig(call.traits, job, job.monoid.carrier, options.config);
  if (job.count > 0) {
    const plan = planSelect(call, job, config);
    if (options.deterministic && sumOf(plan.tiles) > 1) inSteps(call, job, plan);
    else sweep(call, job, plan);
  }
  call.finish(recorder);
}
