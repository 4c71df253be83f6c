// How a select is cut into dispatches, when its vectors have several chunks or its counts outgrow 30 bits.
import { nextEdge, type Range, splitAtChunks } from '../ranges.js';
import { type DeviceLeaf, deviceLeaves, readAccesses, writeAccesses } from '../sequence.js';
import type { Job } from './job.js';

const MOST_ITEMS_IN_PARTITION = 2 ** 30 - 1;

/** One dispatch of a partition. It does the work if the number kept before the partition is within its bounds. */
export interface Ending {
  readonly leastCarry: number;
  readonly mostCarry: number;
  /** The output positions that it may then write, which lie in at most two chunks of each vector. */
  readonly output: Range;
}

export interface Partition extends Range {
  readonly attempts: readonly Ending[];
}

function attemptsFor({ start, count }: Range, outputs: readonly DeviceLeaf[]): Ending[] {
  const attempts: Ending[] = [];
  for (let leastCarry = 0; leastCarry <= start;) {
    const reach = Math.min(start + count, ...outputs.map((leaf) => nextEdge(leaf, nextEdge(leaf, leastCarry))));
    const mostCarry = reach - count;
    attempts.push({ leastCarry, mostCarry, output: { start: leastCarry, count: reach - leastCarry } });
    leastCarry = mostCarry + 1;
  }
  return attempts;
}

export function partitionsOf(job: Job, mostInDispatch: number): Partition[] {
  const inputs = deviceLeaves([job.decider, ...job.columns.map(({ input }) => input)].flatMap(readAccesses));
  const outputs = deviceLeaves(job.columns.flatMap(({ output }) => writeAccesses(output)));
  const most = Math.min(MOST_ITEMS_IN_PARTITION, mostInDispatch, ...outputs.map(({ vector }) => vector.chunkLength));
  return splitAtChunks(inputs, job.count, most).map((range) => ({ ...range, attempts: attemptsFor(range, outputs) }));
}
