import type { ElementIterator } from '../iterators/iterators.js';
import type { Config } from '../tuning/config.js';
import type { Workspace } from './workspace.js';

export interface AlgorithmOptions {
  /** Kernel parameters, as `primbench tune` finds them. */
  readonly config?: Config;
  /** Scratch memory to reuse. Without it, each call allocates what it needs. */
  readonly workspace?: Workspace;
  /** An integer that is read on the device as the call runs. Only that many items of the range count. */
  readonly deviceCount?: ElementIterator<number> | ElementIterator<bigint>;
}

/** For tests, as a key of the options: every n-th tile acts as if it were never scheduled, as no device does on request. */
export const SILENT_TILES = Symbol('silent tiles');

/** For tests too: a sort that guesses its ranks guesses wrong. */
export const WRONG_GUESSES = Symbol('wrong guesses');
