import { slotTileBytes } from '../../block/merge.js';
import type { Call } from '../../launch/call.js';
import { chooseConfig } from '../../tuning/config.js';
import { workgroupExcess } from '../../tuning/traits.js';

export type TopKConfig = {
  /** Threads in a workgroup that sorts, and entries for each. */
  bs: number;
  ipt: number;
  /** Packs for each thread that finds a block's best key. */
  ppt: number;
  /** From this many items on, only the blocks with the best keys are searched. */
  blocks: number;
  /** A row of this many tiles gets a radix select, unless k is well below a tile. */
  select: number;
  /** The most workgroups of a radix select. */
  wgs: number;
  /** No kernel here uses subgroups, so this changes nothing. */
  subgroups: number;
  bias: number;
  sbs: number;
};

/** `words` are those of an entry. */
export function topKConfig({ traits, options }: Call, words: number): TopKConfig {
  const ipt = traits.usualWords < Infinity || words > 3 ? 3 : words > 2 ? 5 : 7;
  const usual = {
    bs: traits.usualThreads,
    ipt,
    ppt: 4,
    blocks: 2 ** 19,
    select: 16,
    wgs: 1024,
    subgroups: 0,
    bias: 4,
    sbs: 4,
  };
  const flaw = ({ bs, ipt, ppt, select, wgs }: TopKConfig): string | undefined => {
    if (bs < 2 || ipt < 2 || ipt > 32) return 'bs is at least 2, and ipt from 2 to 32';
    return Math.min(select, wgs) > 0 && [1, 2, 4, 8].includes(ppt)
      ? undefined
      : 'ppt is 1, 2, 4 or 8, and select and wgs are at least 1';
  };
  const excess = ({ bs, ipt }: TopKConfig): string | undefined =>
    workgroupExcess(traits, { bs, subgroups: 0 }, slotTileBytes({ threads: bs, items: ipt, words }) + 16);
  return chooseConfig({ algorithm: 'topK', usual, yields: 'bs', flaw, excess }, options.config);
}
