import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { over } from '../../iterators/ranges.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginOnDevice } from '../begin.js';
import { type Items, listed } from './job.js';

/** A tile's state has 30 bits for a count. */
const MOST_ITEMS = 0x3fff_ffff;

export function runSort<Job extends Items>(
  recorder: Recorder | undefined,
  job: Job,
  options: AlgorithmOptions,
  method: (call: Call, job: Job) => void,
): void {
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
  if (count > 0) method(call, job);
  call.finish(recorder);
}
