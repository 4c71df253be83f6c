import type { Config } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { type Fold, isEmulated, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/** `wgs` is the most workgroups that share long segments, and `ppl` the most packs for each lane of a short one. */
export type SegmentsConfig = TilingConfig & { wgs: number; ppl: number };

export function segmentsConfig(
  traits: Traits,
  { monoid: { carrier } }: Fold,
  { unit }: Vectors,
  given?: Config,
): SegmentsConfig {
  const ppt = isEmulated(carrier) || unit > 4 ? 2 : 4;
  const usual = { bs: 256, ppt, ipp: unit, wgs: 4096, ppl: 32, subgroups: Number(traits.hasSubgroups) };
  return tilingConfig('segmented reduce', traits, carrier, { usual }, given);
}

/** Which segments go to which kernel. Lengths are in items. */
export interface Sharing {
  /** The lanes that share a short segment, and its greatest length. */
  readonly team: number;
  readonly short: number;
  /** The tiles of a block, and the greatest length of a segment that needs no blocks. */
  readonly share: number;
  readonly long: number;
}

/** With this many, the blocks are quickly made, and quickly read by one workgroup. */
const MOST_BLOCKS = 4096;
/** A workgroup reads this many blocks of items in about the time that the whole GPU takes for all. */
const BLOCKS_OF_LONG = 16;

export function sharingOf(
  { bs, ppt, ipp, ppl }: SegmentsConfig,
  lanes: number,
  count: number,
  segments: number,
): Sharing {
  const packs = count / ipp / segments;
  // In few steps, since each is a kernel to compile.
  const team = packs > bs ? 1 : Math.min(lanes, packs > 64 ? 32 : packs > 8 ? 8 : packs > 2 ? 2 : 1);
  const tile = bs * ppt * ipp;
  const share = Math.ceil(count / tile / MOST_BLOCKS);
  return { team, short: (packs > bs ? 1 : team * ppl) * ipp, share, long: BLOCKS_OF_LONG * share * tile };
}
