// How a select is cut into dispatches, when its vectors have several chunks or its counts outgrow 30 bits.
import { nextEdge, type Range, splitAtChunks } from '../../iterators/ranges.js';
import { type Access, type DeviceLeaf, deviceLeaves, readAccesses, writeAccesses } from '../../iterators/sequence.js';
import type { Job } from './job.js';

const MOST_ITEMS_IN_PARTITION = 2 ** 30 - 1;

/** One dispatch of a partition. It does the work if the number kept before the partition is within its bounds. */
export interface Attempt {
  readonly leastCarry: number;
  readonly mostCarry: number;
  /** The output positions that it may then write, which lie in at most two chunks of each vector. */
  readonly output: Range;
}

export interface Partition extends Range {
  readonly attempts: readonly Attempt[];
}

function attemptsFor({ start, count }: Range, outputs: readonly DeviceLeaf[]): Attempt[] {
  const attempts: Attempt[] = [];
  for (let leastCarry = 0; leastCarry <= start;) {
    const reach = Math.min(start + count, ...outputs.map((leaf) => nextEdge(leaf, nextEdge(leaf, leastCarry))));
    const mostCarry = reach - count;
    attempts.push({ leastCarry, mostCarry, output: { start: leastCarry, count: reach - leastCarry } });
    leastCarry = mostCarry + 1;
  }
  return attempts;
}

export function partitionsOf(job: Job, mostInDispatch: number): Partition[] {
  const [read, written]: [Access[], Access[]] = [readAccesses(job.decider), []];
  for (const { input, output } of job.columns) {
    readAccesses(input, read);
    writeAccesses(output, written);
  }
  const [inputs, outputs] = [deviceLeaves(read), deviceLeaves(written)];
  const most = Math.min(MOST_ITEMS_IN_PARTITION, mostInDispatch, ...outputs.map(({ vector }) => vector.chunkLength));
  return splitAtChunks(inputs, job.count, most).map((range) => ({
    start: range.start,
    count: range.count,
    attempts: attemptsFor(range, outputs),
  }));
}
