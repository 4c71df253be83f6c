import { slotTileBytes } from '../../block/merge.js';
import type { ElementType } from '../../elements/element-type.js';
import type { Call } from '../../launch/call.js';
import { chooseConfig } from '../../tuning/config.js';
import { workgroupExcess } from '../../tuning/traits.js';
import { entryWords } from './kernels.js';

export type TopKConfig = {
  /** Threads in a workgroup that sorts, and entries for each. */
  bs: number;
  ipt: number;
  /** Packs for each thread that finds a block's best key. */
  ppt: number;
  /** From this many items on, only the blocks with the best keys are searched. */
  blocks: number;
  /** The entries that a filter can list. It serves a k of up to half as many. */
  list: number;
  /** For a larger k, a row of more tiles than this gets a radix select. */
  select: number;
  /** One workgroup filters or selects a row of up to this many entries, with `wide` threads if the rows are few. */
  alone: number;
  wide: number;
  /** The most workgroups that share longer rows. */
  wgs: number;
  /** From this many entries on, a step merges four runs at once. For fewer, their search takes longer than two steps. */
  four: number;
  /** No kernel here uses subgroups, so this changes nothing. */
  subgroups: number;
};

export function topKConfig({ traits, options }: Call, type: ElementType, k: number): TopKConfig {
  const words = entryWords(type);
  const { usualThreads: threads, mostThreads, mostWorkgroupBytes } = traits;
  const usual = {
    bs: threads,
    ipt: traits.usualWords < Infinity || words > 3 ? 3 : 5,
    ppt: type.size < 4 ? 8 : 4,
    blocks: 2 ** 21,
    list: threads,
    select: 2,
    alone: 2 ** 15,
    wide: traits.isNvidia && !traits.mayUseFxc && mostThreads >= 1024 && mostWorkgroupBytes >= 2 ** 15 ? 1024 : threads,
    wgs: 1056,
    four: 2 ** 21,
    subgroups: 0,
  };
  // Millions of results are mostly merged, where fewer threads wait less for each other at barriers.
  const tuned =
    traits.isHopper && !traits.anyLength && words <= 2 && k >= usual.four ? { bs: 128, ipt: 9, wgs: 1320 } : undefined;
  function flaw({ bs, ipt, ppt, list, alone, wide, wgs }: TopKConfig): string | undefined {
    if (bs < 8 || Math.min(ipt, alone, wgs) < 1) return 'bs is at least 8, and ipt, alone and wgs at least 1';
    if (Math.log2(ppt) % 1 !== 0 || Math.log2(wide / threads) % 1 !== 0 || wide < threads)
      return `ppt and wide are powers of two, and wide is at least ${threads}`;
    return list > 0 && (list < 8 || threads % list > 0)
      ? `list is 0, or a power of two from 8 to ${threads}`
      : undefined;
  }
  const excess = ({ bs, ipt, wide }: TopKConfig): string | undefined =>
    workgroupExcess(traits, { bs, subgroups: 0 }, slotTileBytes({ threads: bs, items: ipt, words }) + 16) ??
    workgroupExcess(traits, { bs: wide, subgroups: 0 }, 4 * (words * (wide + threads) + threads) + 64);
  return chooseConfig({ algorithm: 'topK', usual, tuned, yields: 'bs', flaw, excess }, options.config);
}
