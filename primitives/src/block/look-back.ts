import { type Part, part, verbatim } from '../codegen/part.js';
import type { StatesShape } from '../launch/states.js';
import type { Groups } from '../tuning/traits.js';
import { threadGroups, uniformly } from './groups.js';
import { tileStates } from './states.js';
import type { Values } from './values.js';

// The ways to walk back. A caller names its own, so that a page gets no other.
export { default as walkOfCounts } from './look-back-counts.wgsl';
export { default as walkOfDigits } from './look-back-digits.wgsl';
export { default as walkOfValues } from './look-back.wgsl';

const ALONE = `fn request_states(tile: u32) {}
fn open_states() {}
fn close_states(tile: u32) {}
fn post_total(tile: u32, total: Value) {}
fn post_inclusive(tile: u32, before: Value, total: Value) {}
fn total_before(tile: u32) -> Value { return identity(); }
fn look_back(tile: u32, total: Value) -> Value { return identity(); }`;

/** For a workgroup that has no work, but whose dispatch counts on it. */
const SKIP = `fn skip_tile(tile: u32) {
  request_states(tile);
  open_states();
  workgroupBarrier();
  close_states(tile);
}`;

/** Fewer threads would take long to total a late tile. */
const LEAST_SUMMERS = 64;

export interface LookBack {
  readonly groups: Groups;
  readonly values: Values;
  /** Absent if no tile needs another's total. */
  readonly states: StatesShape | undefined;
  /** The tiles that one round polls. */
  readonly window: number;
  /** Whether the threads combine what they have polled only after the last round. The operator must commute. */
  readonly defers?: boolean;
  /**
   * For a late tile, `recompute(tile)` gives this thread's share of its count, or with several digits the count of the thread's
   * digit. With values, `recompute(begin, end)` gives the total of those items.
   */
  readonly recompute: Part;
}

/**
 * `request_states`, `open_states`, `post_total` and `look_back`, to be called in that order, or else `skip_tile`. For values,
 * `total_before`, `post_inclusive` and `close_states` replace `look_back`, so that no thread waits for the last two.
 */
export function lookBack(walk: string, { groups, values, states, window, defers = false, recompute }: LookBack): Part {
  const needs = [verbatim(SKIP), values.part, threadGroups(groups)];
  if (!states) return verbatim(ALONE, ...needs);
  const atMost = (threads: number): number => Math.min(threads, groups.threads);
  return part(walk, {
    constants: { WINDOW: atMost(window), SUMMERS: atMost(Math.max(window, LEAST_SUMMERS)), DEFERRED: defers },
    needs: [...needs, tileStates(states, values), uniformly('nearest_stop', groups), recompute],
  });
}
