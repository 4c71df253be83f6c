// How a select is cut into dispatches, when its vectors have several chunks or its counts outgrow 30 bits.
import { type Access, deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { nextEdge, type Range, splitAtChunks } from '../../iterators/ranges.js';
import type { DeviceLeaf } from '../../iterators/sequence.js';
import type { Job, Side } from './job.js';

const MOST_ITEMS_IN_PARTITION = 0x3fff_ffff;

/** One dispatch of a partition. It does the work if the number kept before the partition is within its bounds. */
export interface Attempt {
  readonly leastCarry: number;
  readonly mostCarry: number;
}

export interface Partition extends Range {
  readonly attempts: readonly Attempt[];
}

/** The positions of an output that an attempt may write. They lie in at most two chunks of each vector. */
export function writtenBy({ start, count }: Range, { leastCarry, mostCarry }: Attempt, side: Side): Range {
  if (side === 'all') return { start, count };
  if (side === 'rejected') return { start: start - mostCarry, count: mostCarry - leastCarry + count };
  const first = side === 'runs' ? Math.max(0, leastCarry - 1) : leastCarry;
  return { start: first, count: mostCarry + count - first };
}

type Output = readonly [leaf: DeviceLeaf, side: Side];

function attemptsFor(range: Range, outputs: readonly Output[]): Attempt[] {
  const attempts: Attempt[] = [];
  for (let leastCarry = 0; leastCarry <= range.start;) {
    // How far the carry may grow before a third chunk is reached. That moves rejected items down, and others up.
    const room = ([leaf, side]: Output): number => {
      const { start, count } = writtenBy(range, { leastCarry, mostCarry: leastCarry }, side);
      if (side === 'rejected') return start - nextEdge(leaf, start + count - 1) + 2 * leaf.vector.chunkLength;
      return nextEdge(leaf, nextEdge(leaf, start)) - start - count;
    };
    const mostCarry = Math.min(range.start, leastCarry + Math.min(...outputs.map(room)));
    attempts.push({ leastCarry, mostCarry });
    leastCarry = mostCarry + 1;
  }
  return attempts;
}

export function partitionsOf(job: Job, mostInDispatch: number): Partition[] {
  const inStep: Access[] = readAccesses(job.decider);
  const outputs: Output[] = [];
  for (const { input, output, side } of job.columns) {
    readAccesses(input, inStep);
    if (side === 'all') writeAccesses(output, inStep);
    else for (const leaf of deviceLeaves(writeAccesses(output))) outputs.push([leaf, side]);
  }
  const most = Math.min(MOST_ITEMS_IN_PARTITION, mostInDispatch, ...outputs.map(([{ vector }]) => vector.chunkLength));
  return splitAtChunks(deviceLeaves(inStep), job.count, most).map((range) => ({
    start: range.start,
    count: range.count,
    attempts: attemptsFor(range, outputs),
  }));
}
