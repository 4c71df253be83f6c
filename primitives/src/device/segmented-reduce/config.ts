import { isEmulated } from '../../block/values.js';
import type { Config } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { type Fold, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/**
 * `wgs` is the most workgroups that share long segments, and `ppl` the most packs for each lane of a short one. Up to `one` tiles
 * take one dispatch, unless the segments are long on average. A huge one among them is then left to one workgroup.
 */
export type SegmentsConfig = TilingConfig & { wgs: number; ppl: number; one: number };

export function segmentsConfig(
  traits: Traits,
  { count, monoid: { carrier } }: Fold,
  { unit }: Vectors,
  given?: Config,
): SegmentsConfig {
  const isCostly = isEmulated(carrier);
  // Totals of f64 take long to add, so threads sum many items at once, and where there is work for all, few share a segment.
  const sumsMany = isCostly && carrier.size === 8 && unit === 2 && traits.isNvidia;
  const bs = sumsMany && count > 2 ** 22 ? 64 : 256;
  const ppt = sumsMany ? 8 : unit > 4 || (isCostly && carrier.size > 8) ? 2 : 4;
  const usual = { bs, ppt, ipp: unit, wgs: 4096, ppl: 32, one: 256, subgroups: Number(traits.hasSubgroups) };
  return tilingConfig('segmented reduce', traits, carrier, { usual, moreBytes: ({ bs }) => 16 * bs }, given);
}

/** Which segments go to which kernel. Lengths are in items. */
export interface Sharing {
  /** The lanes that share a short segment, and its greatest length. */
  readonly team: number;
  readonly short: number;
  /** The tiles of a block, and the greatest length of a segment that needs no blocks. */
  readonly share: number;
  readonly long: number;
  /** The segments of a workgroup. */
  readonly each: number;
  /** Those that are queued for later dispatches. A workgroup totals the others of its own at once. */
  readonly queued: 'none' | 'huge' | 'long';
}

/** With this many, the blocks are quickly made, and quickly read by one workgroup. */
const MOST_BLOCKS = 4096;
/** A workgroup reads this many blocks of items in about the time that the whole GPU takes for all. */
const BLOCKS_OF_LONG = 16;
/** With a queue the blocks are seldom made. Larger ones leave that dispatch fewer workgroups to start in vain. */
const BLOCKS_JOINED = 4;
/** The most long segments that could fall to one workgroup, and the most packs that are cheap to read twice. */
const MOST_OWN = 32;
const CACHED_PACKS = 1_048_576;
/** A large GPU has a group of lanes for each of this many at once. */
const FEW_SEGMENTS = 4096;

export function sharingOf(
  { bs, ppt, ipp, ppl, one }: SegmentsConfig,
  lanes: number,
  count: number,
  segments: number,
): Sharing {
  const [packs, tile] = [count / ipp / segments, bs * ppt * ipp];
  const isSmall = count <= one * tile;
  // Where the GPU has threads to spare, more of them share a segment, and each waits for fewer loads in turn.
  const load = isSmall && segments <= FEW_SEGMENTS ? 4 * packs : packs;
  const isWhole = Math.min(load, 2 * packs) > bs;
  // In few steps, since each is a kernel to compile.
  const team = isWhole ? 1 : Math.min(lanes, load > 64 ? 32 : load > 8 ? 8 : load > 2 ? 2 : 1);
  const share = Math.ceil(count / tile / MOST_BLOCKS);
  const [short, block] = [isWhole ? 0 : team * ppl * ipp, share * tile];
  const [long, each] = [BLOCKS_OF_LONG * block, isWhole ? 1 : Math.floor(bs / team)];
  if (isSmall && packs * ipp <= 4 * tile) return { team, short, share, long: count, each, queued: 'none' };
  const keepsOwn = packs * ipp >= long || (count <= CACHED_PACKS * ipp && Math.min(each, count / short) <= MOST_OWN);
  if (!keepsOwn) return { team, short, share: share * BLOCKS_JOINED, long, each, queued: each === 1 ? 'huge' : 'long' };
  // Without a queue the blocks are made whether or not a segment is huge, so any that spans some may as well use them.
  const hasBlocks = count > long || packs * ipp > 4 * block;
  return { team, short, share, long: hasBlocks ? 2 * block : long, each, queued: 'none' };
}
