// The memory through which the tiles of a dispatch pass on their totals.
import type { ElementType } from '../elements/element-type.js';
import { fieldWords } from '../elements/words.js';
import { roundUp } from '../support/round-up.js';
import type { Arguments } from './arguments.js';
import type { Call } from './call.js';

/** A cache line. Tiles whose states share one slow each other down. */
const LINE_WORDS = 32;
/** Polls of a silent tile before another does its work. On a GPU that is some tens of microseconds. */
const PATIENCE = 128;
/** Up to this many tiles, a workspace's states clean themselves. Beyond, their tickets cost more than a clear. */
const RECYCLED_TILES = 2048;
/** A state for each digit is much to clear, so those clean themselves for as many tiles as a ticket counts. */
const RECYCLED_TILES_OF_DIGITS = 0x7fff;

export interface StatesShape {
  /** The words of one state, the states of one tile, and the words from one tile's to the next's. */
  readonly words: number;
  readonly digits: number;
  readonly stride: number;
  readonly headerWords: number;
  readonly recycled: boolean;
  readonly patience: number;
  readonly silent: number;
}

export interface StatesRequest {
  /** Absent for counts, which stay below 2^30. */
  readonly type?: ElementType;
  readonly digits?: number;
  /** The words that a partition leaves for the next. */
  readonly carriedWords?: number;
  /** The tiles of each partition. */
  readonly tiles: readonly number[];
}

/** Gives a dispatch the states of a partition. */
export type PassStates = (args: Arguments, partition: number) => StatesShape | undefined;

/** Finds clean states for the dispatches that follow. A lone tile needs none, unless its kernel is a stand-in. */
export function reserveStates(call: Call, { type, digits = 1, carriedWords = 0, tiles }: StatesRequest): PassStates {
  const allTiles = tiles.reduce((sum, count) => sum + count, 0);
  if (allTiles === 1 && !call.standsIn) return () => undefined;
  const valueWords = type && fieldWords(type).length;
  const words = valueWords ? valueWords + Math.ceil(valueWords / 15) : 1;
  const mostRecycled = digits > 1 ? RECYCLED_TILES_OF_DIGITS : RECYCLED_TILES;
  const canRecycle = call.options.workspace !== undefined && !call.standsIn;
  const recycled = canRecycle && tiles.length === 1 && allTiles <= mostRecycled;
  const stride = roundUp((recycled ? 2 : 1) * words * digits, LINE_WORDS);
  const headerWords = recycled ? LINE_WORDS : roundUp(carriedWords, LINE_WORDS);
  // A CPU runs few workgroups at once, so a silent tile there has seldom started.
  const patience = call.traits.isSoftware ? 2 : PATIENCE;
  const shape = { words, digits, stride, headerWords, recycled, patience, silent: call.silentTiles };

  let end = 0;
  const headers = tiles.map((count) => (end += headerWords + count * stride) - headerWords - count * stride);
  const memory = call.scratch.buffer(recycled ? `states of ${words * digits} words` : 'states', 4 * end);
  if (!recycled) call.clear(memory.buffer, 4 * end);
  return (args, partition) => {
    args.atomics('states', memory);
    args.parameter('tiles', tiles[partition] ?? 0);
    if (!recycled) args.parameter('header', headers[partition] ?? 0);
    return shape;
  };
}
