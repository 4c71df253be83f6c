// The three ways to get fewer entries that still include the best k of each row.
import { u32 } from '../../elements/integers.js';
import { deviceLeaves, readAccesses } from '../../iterators/accesses.js';
import { memoryOf } from '../../launch/arguments.js';
import { roundUp } from '../../support/round-up.js';
import { floorPower, vectorsFor } from '../tiling.js';
import { maximaKernel, selectKernel, tilesKernel } from './kernels.js';
import type { Batch, Results, Rows, Search, Stored } from './search.js';

/** Whether sorting tiles and keeping k of each makes rows much shorter. */
const isSmall = ({ tile }: Search, k: number): boolean => 3 * k <= tile;

/** Writes the best `k` entries of each row in order. It sorts tiles, and then sorts their best again, or merges them. */
export function sortInto(search: Search, given: Rows, k: number, target: Stored | Results): void {
  const { bs: threads, ipt: items } = search.config;
  const { rows } = given;
  for (let from = given, run = 0, turn = 0; ; turn++) {
    const span = 2 * run || search.tile;
    const [kept, spans] = [Math.min(k, span), Math.ceil(from.length / span)];
    const stride = (spans - 1) * kept + Math.min(kept, from.length - (spans - 1) * span);
    const next = spans > 1 ? search.scratch(`runs ${turn % 2}`, rows, stride) : undefined;
    const team = run ? threads : Math.min(threads, Math.ceil(from.length / items));
    const tiles = Math.ceil(kept / search.tile);
    const workgroups = Math.ceil((rows * spans * tiles) / Math.floor(threads / team));
    const numbers = { team, tiles, spans, span, kept, stride };
    const constants = { MERGES: run > 0 };
    search.call.step(run ? 'merges' : 'tiles');
    search.dispatch(tilesKernel, { from, to: next ?? target, workgroups, numbers, threads, items, constants });
    if (!next) return;
    from = next;
    run = isSmall(search, k) ? 0 : kept;
  }
}

/** For select.wgsl: the digits of an entry's bits from `high` down to `low`, which lie in one word. */
function digitsOf(high: number, low: number, most: number): number[] {
  const width = Math.ceil((high - low) / Math.ceil((high - low) / most));
  return high > low ? [32 * (high - width) + width, ...digitsOf(high - width, low, most)] : [];
}

/** A radix select, where that is quicker than merging. `block` is the least difference of two entries' indices. */
export function selected(search: Search, from: Rows, k: number, purpose: string, block = 1): Rows {
  const { call, config, tile, type, words } = search;
  const { rows, length } = from;
  // With some room to spare, a long select mostly needs a digit less.
  const room = roundUp(k, tile) + tile * Math.floor(k / tile / 64);
  if (isSmall(search, k) || length < config.select * tile || length < 1.5 * room) return from;

  const bits = call.traits.usualWords < Infinity ? 8 : 11;
  const ofKey = Array.from({ length: words - 1 }, (_, word) => 32 * (words - 1 - word));
  const digits = [
    ...ofKey.flatMap((low) => digitsOf(low + Math.min(32, 8 * type.size), low, bits)),
    ...digitsOf(33 - Math.clz32(search.whole), 1 + Math.log2(block), bits),
  ];
  const [threads, items] = [call.traits.usualThreads, Math.ceil((2 * config.sbs * 2) / words)];
  const sizes = { BINS: 2 ** bits, SHARE: 2 ** bits / threads, STATE: 3 * 2 ** bits + 32 };
  const states = memoryOf(call.scratch.vector('select', u32, rows * sizes.STATE));
  const share = roundUp(Math.ceil(length / Math.ceil(config.wgs / rows)), threads * items);
  const pieces = Math.ceil(length / share);
  const result = search.scratch(purpose, rows, room);
  call.step('select');
  call.clear(states.buffer, 4 * rows * sizes.STATE);
  for (let turn = 0; turn <= digits.length; turn++) {
    const numbers = { k, room, pieces, share, turn, digit: digits[turn] ?? 0, last_digit: digits[turn - 1] ?? 0 };
    const to = turn === digits.length ? result : undefined;
    const constants = { ...sizes, COLLECTS: !!to };
    search.dispatch(selectKernel, { from, to, workgroups: rows * pieces, numbers, states, threads, items, constants });
  }
  return result;
}

/** Shorter blocks leave out too little. */
const LEAST_BLOCK = 4;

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
  const block = Math.min(floorPower(Math.sqrt(((config.bias / 2) * rowLength) / k)), threads * config.ppt * pack);
  if (call.standsIn || count < config.blocks || block < LEAST_BLOCK) return all;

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
