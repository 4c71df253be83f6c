import { u32 } from '../../elements/integers.js';
import { record, type Recorder } from '../buffers.js';
import { constantIterator } from '../iterators.js';
import { recordPass } from '../kernel/program.js';
import { checkExtents, over } from '../ranges.js';
import { readAccesses, writeAccesses } from '../sequence.js';
import { type AlgorithmOptions, assign } from '../transform/index.js';
import { resolveConfig, tileOf } from './config.js';
import type { Job } from './job.js';
import { headerWords, selectProgram, STATE_STRIDE } from './kernel.js';
import { partitionsOf } from './partitions.js';
import { Workspace } from './workspace.js';

export interface SelectOptions extends AlgorithmOptions {
  /** Scratch memory to reuse. Without it, each call allocates its own. */
  readonly workspace?: Workspace;
}

/** The count that a select writes is a u32. */
const MOST_ITEMS = 2 ** 32 - 1;

function deviceOf(job: Job): GPUDevice {
  if (job.count > MOST_ITEMS) {
    throw new RangeError(`A select takes at most ${MOST_ITEMS} items, not ${job.count}. Split the range.`);
  }
  const moved = job.columns.flatMap(({ input, output }) => [...readAccesses(input), ...writeAccesses(output)]);
  const extents = [
    ...over([...readAccesses(job.decider), ...moved], job.count),
    ...over(writeAccesses(job.keptCount), 1),
  ];
  const device = checkExtents(extents, { inPlace: false });
  if (device) return device;
  throw new TypeError('A select runs on the device. Give it device vectors, for the count too.');
}

export function runSelect(recorder: Recorder | undefined, job: Job, options: SelectOptions = {}): void {
  const device = deviceOf(job);
  const config = resolveConfig(device, job, options.config);
  if (job.count === 0) return assign(recorder, [constantIterator(u32, 0).sequence, job.keptCount], 1);

  const tile = tileOf(config);
  let words = 0;
  const partitions = partitionsOf(job, tile * device.limits.maxComputeWorkgroupsPerDimension).map((partition) => {
    const [header, tiles] = [words, Math.ceil(partition.count / tile)];
    words += headerWords(job) + tiles * STATE_STRIDE;
    return { partition, header, tiles };
  });
  const workspace = options.workspace ?? new Workspace();
  const states = workspace.reserve(device, words * 4);
  const dispatches = partitions.flatMap(({ partition, header, tiles }) =>
    partition.attempts.map(
      (attempt) => [selectProgram(device, job, config, { partition, attempt, states, header }), tiles] as const,
    ),
  );
  record(device, recorder, (encoder) => {
    encoder.clearBuffer(states, 0, words * 4);
    recordPass(encoder, dispatches);
  });
  if (!recorder && !options.workspace) workspace.destroy();
}
