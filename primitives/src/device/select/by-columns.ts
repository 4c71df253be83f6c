// A select of more vectors than one kernel can bind runs once for each column.
import { u8 } from '../../elements/integers.js';
import { predicated } from '../../fusion/mapped.js';
import { constantIterator } from '../../iterators/iterators.js';
import { nonZero, type Operator } from '../../iterators/operators.js';
import { type Extent, overlap } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { operatorAccesses } from '../../iterators/tables.js';
import type { Call } from '../../launch/call.js';
import { bindingsFor } from '../tables.js';
import { assignOnDevice } from '../transform/on-device.js';
import { preservedJob } from './compact.js';
import { isDecider, type Job } from './job.js';

/** The tiles' states count even where one tile needs none, so that the route does not depend on the length. */
export function fitsOneKernel({ extents, traits }: Call, { operator }: Job): boolean {
  if (!operator.reads && extents.length < traits.mostBindings && !extents.some(({ reach }) => reach)) return true;
  // Each read of what the call writes goes to a copy of its own.
  const isCopied = (read: Extent): boolean =>
    !read.writes && read.reach === undefined && extents.some((other) => other.writes && overlap(other, read));
  const direct = extents.filter((extent) => !isCopied(extent));
  const copies = extents.length - direct.length;
  return copies + bindingsFor(operatorAccesses(operator, direct)) < traits.mostBindings;
}

/** The decider, with zeros for the fields of a zip that the operator never names. */
function trimmed({ decider, operator, compares }: Job): Sequence {
  const uses = [
    ...operator.wgsl.matchAll(compares ? /(?<!\.)\b[ab]\b(?:\.f(\d+)\b)?/g : /(?<!\.)\bx\b(?:\.f(\d+)\b)?/g),
  ];
  if (decider.kind !== 'zip' || uses.some(([, field]) => field === undefined)) return decider;
  const inputs = decider.inputs.map((input, index) =>
    uses.some(([, field]) => Number(field) === index) ? input : constantIterator(input.type, 0).sequence,
  );
  return { ...decider, inputs };
}

/** Decides once, into a flag for each item, unless that would save nothing. Neighbours are compared in each run. */
function decided(call: Call, job: Job): Job {
  const { operator, count } = job;
  if (job.columns.some((column) => isDecider(job, column))) return job;
  const decider = trimmed(job);
  if (job.compares || (decider.kind === 'device' && !operator.reads)) return { ...job, decider };
  const flags = call.scratch.vector('flags', u8, count);
  const inputs = [constantIterator(u8, 1).sequence, decider] as const;
  call.step('flags');
  assignOnDevice(call, [predicated(...inputs, operator), flags], count, {}, call.limit);
  call.step('columns');
  return { ...job, decider: flags, operator: nonZero(u8) as Operator };
}

/** Jobs that together do the work of one. None of them reads what another writes. */
export function byColumns(call: Call, given: Job): Job[] {
  const job = preservedJob(call, decided(call, given));
  return job.columns.length > 0 ? job.columns.map((column) => ({ ...job, columns: [column] })) : [job];
}
