import { isEmulated } from '../../block/values.js';
import type { Config } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { type Fold, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/**
 * `wgs` is the most workgroups that share long segments, and `ppl` the most packs for each lane of a short one. A workgroup may
 * be left with up to `one` tiles, unless the segments are long on average.
 */
export type SegmentsConfig = TilingConfig & { wgs: number; ppl: number; one: number };

export function segmentsConfig(
  traits: Traits,
  { count, monoid: { carrier } }: Fold,
  { unit }: Vectors,
  given?: Config,
): SegmentsConfig {
  const isCostly = isEmulated(carrier);
  // Totals of f64 take long to add. So few threads share a segment, and in a middling input each sums many items at once.
  const sumsMany = isCostly && carrier.size === 8 && unit === 2 && traits.isNvidia;
  const isMiddling = count > 2 ** 14 && count <= 2 ** 22;
  const bs = sumsMany && !isMiddling ? 128 : 256;
  const ppt = sumsMany && isMiddling ? 8 : unit > 4 || carrier.size > 8 ? 2 : 4;
  const usual = { bs, ppt, ipp: unit, wgs: 4096, ppl: 32, one: 256, subgroups: Number(traits.hasSubgroups) };
  const moreBytes = ({ bs }: SegmentsConfig): number => (isCostly ? 24 : 16) * bs;
  return tilingConfig('segmented reduce', traits, carrier, { usual, moreBytes }, given);
}

/** Which segments go to which kernel. Lengths are in items. */
export interface Sharing {
  /** The lanes that share a short segment, and its greatest length. */
  readonly team: number;
  readonly short: number;
  /** The length of a block, and the greatest of a segment that is not shared out in blocks. */
  readonly block: number;
  readonly long: number;
  /** The segments of a workgroup. */
  readonly each: number;
  /** Whether those that are not short wait for a second dispatch, since too many could fall to one workgroup. */
  readonly queues: boolean;
}

/** With more, a workspace's states would need a clear. */
export const MOST_BLOCKS = 2000;
/** One workgroup awaits all blocks of a segment. */
const MOST_BLOCKS_OF_SEGMENT = 1000;
/** So many segments keep the GPU busy. Most blocks then have nothing to do, so there are only as many. */
const MANY_SEGMENTS = 512;
/** A segment of up to so many tiles is done sooner than it is shared out. */
const FEW_TILES = 4;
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
  const [short, each] = isWhole ? [0, 1] : [team * ppl * ipp, Math.floor(bs / team)];
  const needsBlocks = segments < MANY_SEGMENTS && packs * ipp > FEW_TILES * tile;
  const blocks = needsBlocks ? Math.min(MOST_BLOCKS, MOST_BLOCKS_OF_SEGMENT * segments) : MANY_SEGMENTS;
  const block = tile * Math.max(needsBlocks ? 1 : FEW_TILES, Math.ceil(count / tile / blocks));
  const long = isSmall && !needsBlocks ? count : 2 * block;
  return { team, short, block, long, each, queues: !isWhole && Math.min(count, each * long) > one * tile };
}
