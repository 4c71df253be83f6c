import { roundUp } from '../../support/round-up.js';
import { selectKernel } from './kernels.js';
import { MANY_ROWS, type Rows, type Search } from './search.js';
import { isFiltered } from './sort.js';

/**
 * Little more than the best `k` entries of each row, in any order, where a radix select is quicker than merging.
 * `block` is the least difference of two entries' indices.
 */
export function selected(search: Search, from: Rows, k: number, purpose: string, block = 1): Rows {
  const { call, config, tile, type, words } = search;
  const { rows, length } = from;
  // With some room to spare, a select mostly needs a digit less. A short result is not worth another tile.
  const room = Math.min(k + (k >> 3), roundUp(k, tile) + tile * Math.floor(k / tile / 64));
  if (isFiltered(search, from, k) || length <= config.select * tile || length < 1.5 * room) return from;

  const bits = Math.max(call.traits.usualWords, config.wide) > 256 ? 11 : 8;
  const indexTop = 33 - Math.clz32(search.whole);
  // Where each digit ends, as in select.wgsl.
  const tops: number[] = [];
  for (let top = 32 + 8 * type.size; top > 1 + Math.log2(block);) {
    tops.push(top);
    top = Math.max(top - bits, (top - 1) & ~31);
    if (top === 32) top = indexTop;
  }
  const isAlone = length <= config.alone || rows >= MANY_ROWS;
  const { threads, items } = isAlone
    ? search.streaming(from)
    : { threads: call.traits.usualThreads, items: Math.ceil(16 / words) };
  const share = isAlone ? length : roundUp(length / Math.ceil(config.wgs / rows), threads * items);
  const pieces = Math.ceil(length / share);
  const sizes = { DIGIT_BITS: bits, BINS: 2 ** bits, SHARE: 2 ** bits / threads, STATE: 3 * 2 ** bits + 32 };
  const states = isAlone ? undefined : call.scratch.buffer('select', 4 * rows * sizes.STATE);
  const result = search.scratch(purpose, rows, room);
  call.step('select');
  if (states) call.clear(states.buffer, 4 * rows * sizes.STATE);
  const last = isAlone ? 0 : tops.length;
  for (let turn = 0; turn <= last; turn++) {
    const digits = {
      turn,
      top: tops[turn] ?? 0,
      ...(isAlone ? { index_top: indexTop } : { last_top: tops[turn - 1] ?? 0 }),
    };
    search.dispatch(selectKernel, {
      from,
      to: turn === last ? result : undefined,
      workgroups: rows * pieces,
      numbers: { k, room, pieces, share, ...digits },
      states,
      threads,
      items,
      constants: { ...sizes, ALONE: isAlone, COLLECTS: turn === last },
    });
  }
  return result;
}
