import { deviceLeaves, readAccesses } from '../../iterators/accesses.js';
import { floorPower, vectorsFor } from '../tiling.js';
import { maximaKernel } from './kernels.js';
import type { Batch, Rows, Search } from './search.js';
import { selected } from './select.js';
import { isFiltered, sortInto } from './sort.js';

/**
 * The items of a batch that may be among the best k of their rows. Those lie in the k blocks whose own best are best,
 * since an item of any other block has k better ones. So one reading finds them, in a time that no input changes.
 */
export function candidates(search: Search, batch: Batch, k: number): Rows {
  const { call, config } = search;
  const { rowLength, count } = batch;
  const all = { rows: Math.ceil(count / rowLength), length: rowLength, batch };
  const leaves = deviceLeaves(readAccesses(search.input));
  let pack = vectorsFor(leaves, leaves).unit;
  while (all.rows > 1 && rowLength % pack > 0) pack /= 2;
  const threads = call.traits.usualThreads;
  // About as many blocks as there are items in k of them.
  const block = Math.min(floorPower(Math.sqrt((2 * rowLength) / k)), threads * config.ppt * pack);
  // Shorter blocks leave out too little, and the filter itself is quick on rows that keep all its threads busy.
  const least = isFiltered(search, all, k) && rowLength >= 2048 ? 32 : 4;
  if (call.standsIn || count < config.blocks || block < least) return all;

  pack = Math.min(pack, block);
  const rounds = Math.min(config.ppt, block / pack);
  const team = block / pack / rounds;
  const maxima = search.scratch('maxima', all.rows, Math.ceil(rowLength / block));
  const workgroups = Math.ceil((all.rows * maxima.length * team) / threads);
  const numbers = { blocks: maxima.length, team_bits: Math.log2(team) };
  call.step('maxima');
  search.dispatch(maximaKernel, {
    from: all,
    to: maxima,
    workgroups,
    numbers,
    threads,
    pack,
    constants: { ROUNDS: rounds },
  });

  let best = selected(search, maxima, k, 'blocks', block);
  if (best === maxima) {
    const sorted = search.scratch('blocks', all.rows, k);
    sortInto(search, maxima, k, sorted);
    best = sorted;
  }
  return { ...best, length: best.length * block, batch, blockBits: Math.log2(block) };
}
