import { u32 } from '../../elements/integers.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { nextEdge, over, splitAtChunks } from '../../iterators/ranges.js';
import { advance, type Sequence } from '../../iterators/sequence.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { chunkLengthFor } from '../../vectors/chunks.js';
import { beginOnDevice, checkCount, preserved } from '../begin.js';
import { candidates } from './blocks.js';
import { topKConfig } from './config.js';
import { resultsKernel } from './kernels.js';
import { type Batch, type Outputs, type Results, type Rows, Search, type Stored } from './search.js';
import { selected } from './select.js';
import { sortInto } from './sort.js';

export interface TopKJob {
  readonly input: Sequence;
  readonly count: number;
  /** The number of rows, and the length of all but the last. */
  readonly rows: number;
  readonly length: number;
  readonly k: number;
  readonly smallest: boolean;
  readonly outputs: Outputs;
}

function findBest(search: Search, batch: Batch, k: number, target: Stored | Results): void {
  sortInto(search, selected(search, candidates(search, batch, k), k, 'selected'), k, target);
}

function stretchesOf({ outputs, start, count }: Results): { start: number; count: number }[] {
  const leaves = outputs.flatMap((output) => deviceLeaves(writeAccesses(advance(output, start))));
  return splitAtChunks(leaves, count, Infinity);
}

/** From sorted entries, to outputs of any number of chunks. */
function writeResults(search: Search, from: Rows, k: number, results: Results): void {
  const threads = search.call.traits.usualThreads;
  search.call.step('results');
  for (const { start, count } of stretchesOf(results)) {
    const to = { ...results, start: results.start + start, count };
    const numbers = { k, start, results: count };
    search.dispatch(resultsKernel, { from, to, workgroups: Math.ceil(count / threads), numbers, threads });
  }
}

function searchRows(search: Search, batch: Batch, k: number, results: Results): void {
  const kept = Math.min(k, batch.rowLength);
  // A stand-in has the same kernels for any outputs.
  if (kept === k && !search.call.standsIn && stretchesOf(results).length === 1)
    return findBest(search, batch, k, results);
  const sorted = search.scratch('results', results.count / k, kept);
  findBest(search, batch, kept, sorted);
  writeResults(search, sorted, k, results);
}

/** The best entries of one row in several batches. Each batch's are merged with the best of those before. */
function searchPieces(search: Search, pieces: readonly Batch[], k: number): Stored {
  const lengthAt = (index: number): number => Math.min(k, pieces[index]?.count ?? 0);
  let length = lengthAt(0);
  let joined = search.scratch('pieces 0', 1, length + lengthAt(1));
  pieces.forEach((piece, index) => {
    const own = lengthAt(index);
    const stored = advance(joined.stored, search.words * (index > 0 ? length : 0));
    findBest(search, piece, own, { rows: 1, length: own, stored });
    if (index === 0) return;
    const runs = { ...joined, split: length };
    length = Math.min(k, length + own);
    const next = search.scratch(`pieces ${index % 2}`, 1, length + lengthAt(index + 1));
    sortInto(search, runs, length, { ...next, length });
    joined = next;
  });
  return { ...joined, length };
}

/** The most items of a batch, so that each step's entries fit a binding. Blocks leave far fewer entries than items. */
function mostInBatch({ call, config, words, whole }: Search, k: number): number {
  const room = chunkLengthFor(call.device, u32) / words;
  const gain = call.standsIn || config.blocks > room ? 1 : Math.min(16, Math.sqrt(Math.min(whole, room) / k) / 2);
  return Math.floor(Math.min(2 ** 30, (room / 2) * Math.max(1, gain)));
}

function searchAll(search: Search, { count, rows, length, k, outputs }: TopKJob): void {
  const leaves = deviceLeaves(readAccesses(search.input));
  const most = mostInBatch(search, k);
  const edgeAfter = (start: number, end: number): number =>
    Math.min(end, start + most, ...leaves.map((leaf) => nextEdge(leaf, start)));
  for (let row = 0, taken; row < rows; row += taken || 1) {
    const start = row * length;
    const [edge, end] = [edgeAfter(start, count), Math.min(count, start + length)];
    taken = edge === count ? rows - row : Math.floor((edge - start) / length);
    const results = { outputs, start: row * k, count: (taken || 1) * k };
    if (taken > 0 && count > 0) {
      const items = Math.min(count - start, taken * length);
      searchRows(search, { start, count: items, rowLength: end - start, distance: length }, k, results);
      continue;
    }
    const pieces: Batch[] = [];
    for (let from = start, to; from < end; from = to) {
      to = edgeAfter(from, end);
      pieces.push({ start: from, count: to - from, rowLength: to - from, distance: start + length - from });
    }
    writeResults(search, searchPieces(search, pieces, k), k, results);
  }
}

export function runTopK(recorder: Recorder | undefined, job: TopKJob, options: AlgorithmOptions): void {
  const { count, rows, length, k, smallest, outputs } = job;
  checkCount('top k', Math.max(count, rows * k));
  const written = outputs.flatMap((output) => over(writeAccesses(output), rows * k));
  const call = beginOnDevice('topK', [...over(readAccesses(job.input), count, 'anyhow'), ...written], options);
  const config = topKConfig(call, job.input.type, k);
  if (k > 0) searchAll(new Search(call, config, preserved(call, 'keys', job.input, count), length, smallest), job);
  call.finish(recorder);
}
