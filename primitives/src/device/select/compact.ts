// The dispatches of selects, partitions and the algorithms by key.
import type { ElementType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { fieldWords } from '../../elements/words.js';
import { passOperator } from '../../fusion/operators.js';
import { type Access, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { constantIterator } from '../../iterators/iterators.js';
import { type Coverage, FIRST_ONLY, over } from '../../iterators/ranges.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { reserveStates } from '../../launch/states.js';
import type { Groups } from '../../tuning/traits.js';
import { beginOnDevice, checkCount, preserved } from '../begin.js';
import { checkHolds, checkIndices } from '../capacity.js';
import { assignOnDevice } from '../transform/on-device.js';
import type { Frame } from './frame.js';
import { isDecider, type Job, type Side } from './job.js';
import { type Partition, partitionsOf, writtenBy } from './partitions.js';
import { wordwiseTest } from './wordwise.js';

/** Checks the job, and writes the count of an empty one. */
export function beginSelect(label: string, job: Job, options: AlgorithmOptions): Call {
  const { count, decider, columns } = job;
  checkCount(label, count);
  checkHolds('The count', job.keptCount, count);
  const [inputs, outputs]: [Access[], Access[]] = [readAccesses(decider), []];
  for (const { input, output, side } of columns) {
    if (side === 'kept' || side === 'rejected') checkIndices(input, output, count);
    if (input !== decider) readAccesses(input, inputs);
    writeAccesses(output, outputs);
  }
  const extents = [
    ...over(inputs, count, 'exactly'),
    ...over(outputs, count),
    ...over(writeAccesses(job.keptCount), 1),
  ];
  const call = beginOnDevice(label, extents, options);
  if (count === 0) assignOnDevice(call, [constantIterator(u32, 0).sequence, job.keptCount], 1);
  return call;
}

export interface Plan {
  readonly job: Job;
  readonly groups: Groups;
  readonly partitions: readonly Partition[];
  readonly tiles: readonly number[];
}

/** A tile may write over another's input before that one has read it, so a job in place reads a copy. */
export function preservedJob(call: Call, given: Job): Job {
  const decider = preserved(call, 'decider', given.decider, given.count);
  const columns = given.columns.map((column, index) => ({
    input: isDecider(given, column) ? decider : preserved(call, `column ${index}`, column.input, given.count),
    output: column.output,
    side: column.side,
  }));
  return { ...given, decider, columns };
}

export function planSelect(call: Call, given: Job, groups: Groups, tile: number): Plan {
  const job = preservedJob(call, given);
  const partitions = partitionsOf(job, tile * call.traits.mostWorkgroups);
  return { job, groups, partitions, tiles: partitions.map(({ count }) => Math.ceil(count / tile)) };
}

/** A kernel on the frame of a select. */
export interface Sweep<Shape> {
  readonly kernel: Generator<Shape>;
  /** What tiles tell each other, if that is more than their counts. */
  readonly stateType?: ElementType;
  shape(frame: Frame, args: Arguments, partition: number): Shape;
}

export function compact<Shape>(call: Call, { job, groups, partitions, tiles }: Plan, sweep: Sweep<Shape>): void {
  const { decider, compares } = job;
  const wordwise = wordwiseTest(job);
  const { stateType } = sweep;
  const carriedWords = fieldWords(stateType ?? u32).length + fieldWords(decider.type).length;
  const passStates = reserveStates(call, { type: stateType, carriedWords, tiles });

  partitions.forEach((partition, index) => {
    for (const attempt of partition.attempts) {
      const prepare = (only?: 0 | 1): [Arguments, Shape] => {
        const args = new Arguments();
        // Operands with one coverage share their parameters.
        const written: Partial<Record<Side, Coverage>> = {};
        const coverageOf = (side: Side): Coverage => {
          const { start, count } = writtenBy(partition, attempt, side);
          return { start, count, only };
        };
        const frame = {
          groups,
          decider: args.operand(decider, partition),
          operator: passOperator(args, job.operator),
          compares,
          wordwise,
          columns: job.columns.map(({ input, output, side }) => ({
            input: input === decider ? undefined : args.operand(input, partition),
            output: args.output(output, (written[side] ??= coverageOf(side))),
            side,
          })),
          keptCount: index === partitions.length - 1 ? args.output(job.keptCount, FIRST_ONLY) : undefined,
          continues: index > 0,
          carryBounds: index > 0 ? args.parameters(attempt.leastCarry, attempt.mostCarry) : undefined,
          triesChunks: partition.attempts.length > 1,
          states: passStates(args, index),
          limit: args.count(partition, call.limit),
        };
        return [args, sweep.shape(frame, args, index)];
      };
      // Where two chunks of each output are too many to bind, the work is done once for each. The second time finds
      // the states that the first left, which are the ones that it would post.
      const whole = prepare();
      for (const [args, shape] of call.fits(whole[0]) ? [whole] : [prepare(0), prepare(1)]) {
        call.dispatch(sweep.kernel, args, shape, tiles[index] ?? 0);
      }
    }
  });
}
