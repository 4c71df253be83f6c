// The dispatches of a radix sort: one histogram, and a pass for each digit.
import type { Operand } from '../../codegen/shape.js';
import { type ElementType, withoutAssignment } from '../../elements/element-type.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { type Coverage, FIRST_ONLY, type Range, splitAtChunks } from '../../iterators/ranges.js';
import { Arguments, type Resource } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import { WRONG_GUESSES } from '../../launch/options.js';
import { reserveStates } from '../../launch/states.js';
import { groupsFor } from '../../tuning/traits.js';
import { assignOnDevice } from '../transform/on-device.js';
import { sortByRanks } from './by-ranks.js';
import { sortConfig, type SortConfig } from './config.js';
import { countDigits } from './digits.js';
import { type Columns, digitWidth, passesOf, type SortJob } from './job.js';
import { passKernel, type PassShape } from './kernel.js';
import { inWords, routeOf } from './route.js';

interface Pass extends Columns, Pick<PassShape, 'mayNumber' | 'mayDrop'> {
  readonly index: number;
  /** What each dispatch reads, and what it may write. Any item may go anywhere, so every pair is a dispatch. */
  readonly partitions: readonly Range[];
  readonly stretches: readonly Range[];
}

/** A pass moves single items, so one kernel serves every start. */
const singly = ({ start, count }: Range): Coverage => ({ start, count, singly: true });

function planPasses(call: Call, { count }: SortJob, columns: Columns, tile: number, passes: number): Pass[] {
  const keyRoute = routeOf(call, 'keys', columns.keys, count, passes);
  const valueRoute = columns.values && routeOf(call, 'values', columns.values, count, passes);
  const indices = columns.values?.input;
  const mayNumber =
    keyRoute.length > 1 &&
    indices?.kind === 'counting' &&
    indices.type.layout.kind === 'integer' &&
    indices.type.size === 4;
  const mayDrop = keyRoute.length > 1 && columns.keys.output.kind === 'discard';
  return keyRoute.map((keys, index) => {
    const values = valueRoute?.[index];
    const read = readAccesses(keys.input, values && readAccesses(values.input));
    const written = writeAccesses(keys.output, values && writeAccesses(values.output));
    const partitions = splitAtChunks(deviceLeaves(read), count, tile * call.traits.mostWorkgroups).map(singly);
    const stretches = splitAtChunks(deviceLeaves(written), count, Infinity).map(singly);
    return { keys, values, mayNumber, mayDrop, index, partitions, stretches };
  });
}

/** Takes the place of the vector that the other passes have, so that this one has their shape. */
function unused(call: Call, args: Arguments, purpose: string, type: ElementType): Operand {
  return args.operand(call.scratch.vector(purpose, withoutAssignment(type), 1), singly(FIRST_ONLY));
}

function dispatchPass(call: Call, job: SortJob, config: SortConfig, pass: Pass, bins: Resource): void {
  const { keys, values, mayNumber, mayDrop, partitions, stretches } = pass;
  const [first, end] = job.bits;
  const width = digitWidth(config.bs);
  const shift = first + width * pass.index;
  const tiles = partitions.map(({ count }) => Math.ceil(count / (config.bs * config.ipt)));
  call.step(`bits ${shift} to ${Math.min(shift + width, end)}`);
  const passStates = reserveStates(call, { digits: 2 ** width, carriedWords: 2 ** width, tiles });

  const [numbers, drops] = [mayNumber && values?.input.kind === 'counting', mayDrop && keys.output.kind === 'discard'];

  partitions.forEach((partition, index) => {
    for (const written of stretches) {
      const args = new Arguments();
      args.parameter('shift', shift);
      args.parameter('zero', 0);
      args.parameter('mask', 2 ** Math.min(width, end - shift) - 1);
      args.parameter('start', partition.start);
      args.parameter('skipped', written.start);
      args.parameter('room', written.count);
      args.parameter('first_bin', pass.index << width);
      args.atomics('bins', bins);
      if (mayDrop) args.parameter('drops', Number(drops));
      if (mayNumber) {
        args.parameter('numbers', Number(numbers));
        args.parameter('first_number', (values?.input.index ?? 0) + partition.start);
      }
      const shape = {
        config,
        groups: groupsFor(call.traits, config),
        keyType: job.keys.input.type,
        keys: {
          input: args.operand(keys.input, partition),
          output: drops ? unused(call, args, 'dropped keys', keys.input.type) : args.output(keys.output, written),
        },
        values: values && {
          input: numbers
            ? unused(call, args, 'unread values', values.input.type)
            : args.operand(values.input, partition),
          output: args.output(values.output, written),
        },
        mayNumber,
        mayDrop,
        firstBit: first % 8,
        descending: job.descending,
        guessesWrong: WRONG_GUESSES in call.options,
        states: passStates(args, index),
        continues: index > 0,
        isContinued: index < partitions.length - 1,
        clips: stretches.length > 1 || call.standsIn,
        limit: args.count(partition, call.limit),
      };
      call.dispatch(passKernel, args, shape, tiles[index] ?? 0);
    }
  });
}

export function sortByDigits(call: Call, job: SortJob): void {
  const { count } = job;
  if (sortByRanks(call, job)) return;
  const { columns, unpackings } = inWords(call, job, count);
  const config = sortConfig(call.traits, columns, count, call.options.config);
  const tile = config.bs * config.ipt;
  const digits = { bits: job.bits, width: digitWidth(config.bs) };
  const passes = planPasses(call, job, columns, tile, passesOf(digits));
  const bins = countDigits(call, job, digits);
  for (const pass of passes) dispatchPass(call, job, config, pass, bins);
  call.step('unpack');
  for (const { input, output } of unpackings) assignOnDevice(call, [input, output], count, undefined, call.limit);
}
