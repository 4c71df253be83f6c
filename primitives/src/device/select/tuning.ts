import type { ElementType } from '../../elements/element-type.js';
import type { ConfigSpace } from '../../tuning/config.js';
import { mostThreads } from '../../tuning/traits.js';
import { LARGE_ITEM, MOST_HELD_WORDS, workgroupBytes } from './config.js';

function itemsPerThread(widest: number): readonly number[] {
  if (widest > LARGE_ITEM) return [1];
  if (widest <= 2) return [16, 32, 48, 64, 96, 128];
  return widest <= 8 ? [4, 8, 12, 16, 20, 24, 32] : [2, 4, 6, 8, 12, 16];
}

/**
 * What a select can be tuned over, given the types that it moves. The first decides, unless there are flags.
 * Parameters that have no effect on those types are left out.
 */
export function selectTuning({ moved, flags }: { moved: readonly ElementType[]; flags?: ElementType }): ConfigSpace {
  const sizes = moved.map(({ size }) => size);
  const [firstSize = 0] = sizes;
  const isLarge = Math.max(...sizes) > LARGE_ITEM;
  return {
    ranges: {
      bs: [128, 256, 384, 512, 768, 1024],
      ipt: itemsPerThread(Math.max(...sizes)),
      ...(isLarge && { tpi: [1, 2, 4, 8, 16] }),
      wif: [8, 16, 32],
      ...(Math.min(...sizes) <= 2 && !isLarge && { swt: [2, 3, 4, 5, 7, 9] }),
      lb: [32, 64, 128, 256],
      ...(!flags && firstSize <= 16 && { hold: [0, 1] }),
    },
    allow({ bs = 256, ipt = 1, tpi = 1, swt = 0, lb = 32, hold = 0 }, limits) {
      if (lb > bs || (bs / tpi) % 32 !== 0 || (hold && ipt * firstSize > 4 * MOST_HELD_WORDS)) return false;
      if (!limits) return true;
      return bs <= mostThreads(limits) && workgroupBytes(bs, ipt, swt) <= limits.maxComputeWorkgroupStorageSize;
    },
  };
}
