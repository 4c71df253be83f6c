import type { State } from 'primbench';
import draw from './draw.wgsl';
import source from './kept.wgsl';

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
  readonly keepsFirst?: boolean;
}

const [MARK, SUM_UP, HAND_DOWN] = [0, 1, 2];
const FAN_OUT = 64;

export async function findKept(state: State, items: number, rule: KeepRule): Promise<Kept> {
  const blockBytes = 4 * Math.ceil(items / 32);
  if (items >= 2 ** 32 || blockBytes > state.device.limits.maxStorageBufferBindingSize) {
    state.skip(`The reference for ${items} items does not fit one binding of this adapter.`);
  }
  const kernel = state.kernel(draw + source);
  const threshold = Math.round(rule.share * DRAWS);
  const run = (step: number, children: GPUBuffer, parents: GPUBuffer, count = children.size / 4): void => {
    const job = state.buffer(Uint32Array.of(step, count, rule.salt, threshold, Number(rule.keepsFirst ?? false)));
    state.stream.dispatch(kernel, [children, parents, job], Math.ceil(parents.size / 4 / 256));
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
  run(MARK, masks, starts, items);
  const [count = 0] = await state.read(scan(starts), Uint32Array);
  return { count, masks, starts };
}
