import { u32 } from '../../../elements/integers.js';
import { fieldWords } from '../../../elements/words.js';
import { constantIterator } from '../../iterators/iterators.js';
import { type Coverage, FIRST_ONLY, over } from '../../iterators/ranges.js';
import { type Access, readAccesses, writeAccesses } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Recorder } from '../../launch/recorder.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { reserveStates } from '../../launch/states.js';
import { groupsFor } from '../../tuning/traits.js';
import { beginOnDevice, preserved } from '../begin.js';
import { assignOnDevice } from '../transform/on-device.js';
import { selectConfig, type SelectConfig, tileOf } from './config.js';
import { isDecider, type Job } from './job.js';
import { selectKernel, type SelectShape } from './kernel.js';
import { partitionsOf } from './partitions.js';

/** The count that a select writes is a u32. */
const MOST_ITEMS = 2 ** 32 - 1;

function begin(job: Job, options: AlgorithmOptions): Call {
  const { count, decider, columns } = job;
  if (count > MOST_ITEMS) {
    throw new RangeError(`A select takes at most ${MOST_ITEMS} items, not ${count}. Split the range.`);
  }
  const [inputs, outputs]: [Access[], Access[]] = [readAccesses(decider), []];
  for (const { input, output } of columns) {
    if (input !== decider) readAccesses(input, inputs);
    writeAccesses(output, outputs);
  }
  const extents = [
    ...over(inputs, count, 'exactly'),
    ...over(outputs, count),
    ...over(writeAccesses(job.keptCount), 1),
  ];
  return beginOnDevice('select', extents, options);
}

/** A tile may write over another's input before that one has read it, so a select in place reads a copy. */
function outOfPlace(call: Call, job: Job): Job {
  const decider = preserved(call, 'decider', job.decider, job.count);
  const columns = job.columns.map((column, index) => ({
    input: isDecider(job, column) ? decider : preserved(call, `column ${index}`, column.input, job.count),
    output: column.output,
  }));
  return { ...job, decider, columns };
}

function compact(call: Call, job: Job, config: SelectConfig): void {
  const { decider, compares } = job;
  const groups = groupsFor(call.traits, config);
  const tile = tileOf(config);
  const partitions = partitionsOf(job, tile * call.traits.mostWorkgroups);
  const tiles = partitions.map(({ count }) => Math.ceil(count / tile));
  const passStates = reserveStates(call, { carriedWords: 1 + fieldWords(decider.type).length, tiles });

  partitions.forEach((partition, index) => {
    for (const { leastCarry, mostCarry, output } of partition.attempts) {
      const prepare = (written: Coverage): [Arguments, SelectShape] => {
        const args = new Arguments();
        const shape = {
          config,
          groups,
          decider: args.operand(decider, partition),
          operator: args.operator(job.operator),
          compares,
          columns: job.columns.map((column) => ({
            input: column.input === decider ? undefined : args.operand(column.input, partition),
            output: args.operand(column.output, written),
          })),
          keptCount: index === partitions.length - 1 ? args.operand(job.keptCount, FIRST_ONLY) : undefined,
          continues: index > 0,
          carryBounds: partition.attempts.length > 1 ? args.parameters(leastCarry, mostCarry) : undefined,
          states: passStates(args, index),
          limit: args.count(partition, call.limit),
        };
        return [args, shape];
      };
      // Where two chunks of each output are too many to bind, the work is done once for each. The second time finds
      // the states that the first left, which are the ones that it would post.
      const whole = prepare(output);
      const fits = whole[0].bindings.length <= call.traits.mostBindings;
      const dispatches = fits ? [whole] : ([0, 1] as const).map((only) => prepare({ ...output, only }));
      for (const [args, shape] of dispatches) call.dispatch(selectKernel, args, shape, tiles[index] ?? 0);
    }
  });
}

export function runSelect(recorder: Recorder | undefined, job: Job, options: AlgorithmOptions = {}): void {
  const call = begin(job, options);
  const config = selectConfig(call.traits, job, options.config);
  if (job.count === 0) assignOnDevice(call, [constantIterator(u32, 0).sequence, job.keptCount], 1);
  else compact(call, outOfPlace(call, job), config);
  call.finish(recorder);
}
