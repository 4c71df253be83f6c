import type { State } from 'primbench';
import draw from './draw.wgsl';
import source from './kept.wgsl';
import { type Order, RANDOM } from './order.js';

/** The number of different values that `draw` gives. */
export const DRAWS = 2 ** 24;

/** Which items a select must keep, worked out on the device without the library. */
export interface Kept {
  readonly count: number;
  /** For each 32 items: a bit for each one kept, and the number kept before them. */
  readonly masks: GPUBuffer;
  readonly starts: GPUBuffer;
}

export interface KeepRule {
  readonly salt: number;
  /** The share of all draws, from the lowest, that keep an item. */
  readonly share: number;
  readonly order?: Order;
  readonly keepsFirst?: boolean;
  /** Keeps the very items that it would otherwise drop. */
  readonly inverted?: boolean;
}

/** Keeps the first item of each run. Their lengths are uniform from 1 to `longest`. */
export interface RunRule {
  readonly salt: number;
  readonly longest: number;
}

const [MARK, SUM_UP, HAND_DOWN, MARK_RUNS] = [0, 1, 2, 3];
const FAN_OUT = 64;

export async function findKept(state: State, items: number, rule: KeepRule | RunRule): Promise<Kept> {
  const blockBytes = 4 * Math.ceil(items / 32);
  if (items >= 2 ** 32 || blockBytes > state.device.limits.maxStorageBufferBindingSize) {
    state.skip(`The reference for ${items} items does not fit one binding of this adapter.`);
  }
  const kernel = state.kernel(draw + source);
  // Each thread lays out the runs of a stretch, and so cuts its last run short.
  const stretch = 'longest' in rule ? 32 * Math.max(8, rule.longest) : 32;
  const marking =
    'longest' in rule
      ? [rule.longest, 0, 0]
      : [Math.round(rule.share * DRAWS), Number(rule.keepsFirst ?? false), Number(rule.inverted ?? false)];
  const order = ('longest' in rule ? undefined : rule.order) ?? RANDOM;
  const run = (step: number, children: GPUBuffer, parents: GPUBuffer, count = children.size / 4): void => {
    const job = state.buffer(Uint32Array.of(...order, step, count, rule.salt, ...marking, stretch, 0));
    const threads = step === MARK_RUNS ? count / stretch : parents.size / 4;
    state.stream.dispatch(kernel, [children, parents, job], Math.ceil(threads / 256));
  };
  /** Turns counts into starts, and returns a buffer with their total. */
  const scan = (counts: GPUBuffer): GPUBuffer => {
    const sums = state.buffer(4 * Math.ceil(counts.size / 4 / FAN_OUT));
    let total = sums;
    if (sums.size > 4) {
      run(SUM_UP, counts, sums);
      total = scan(sums);
    }
    run(HAND_DOWN, counts, sums);
    return total;
  };

  const [masks, starts] = [state.buffer(blockBytes), state.buffer(blockBytes)];
  run('longest' in rule ? MARK_RUNS : MARK, masks, starts, items);
  const [count = 0] = await state.read(scan(starts), Uint32Array);
  return { count, masks, starts };
}
