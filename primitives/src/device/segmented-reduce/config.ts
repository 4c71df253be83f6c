import { isEmulated } from '../../block/values.js';
import type { Config } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { type Fold, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/**
 * `wgs` is the most workgroups that share long segments, and `ppl` the most packs for each lane of a short one. A workgroup may
 * be left with up to `one` tiles, unless the segments are long on average.
 */
export type SegmentsConfig = TilingConfig & { wgs: number; ppl: number; one: number; hf: number; hc: number; ms: number };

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
  const ppt = sumsMany && isMiddling ? 8 : unit > 4 || (isCostly && carrier.size > 8) ? 2 : 4;
  const usual = { bs, ppt, ipp: unit, wgs: 4096, ppl: 32, one: 256, hf: 2000, hc: 512, ms: 4, subgroups: Number(traits.hasSubgroups) };
  return tilingConfig('segmented reduce', traits, carrier, { usual, moreBytes: ({ bs }) => (isCostly ? 24 : 16) * bs }, given);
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

/** About the workgroups that a large GPU runs at once. */
export const MOST_BLOCKS = 2000;
/** A large GPU has a group of lanes for each of this many at once. */
const FEW_SEGMENTS = 4096;

export function sharingOf(
  { bs, ppt, ipp, ppl, one, hf, hc, ms }: SegmentsConfig,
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
  // Where segments alone would leave the GPU idle, blocks are small. Otherwise most would be looked at in vain.
  const needsBlocks = segments < 512 && packs * ipp > 4 * tile;
  const tiles = count / tile;
  const block = tile * (needsBlocks ? Math.ceil(tiles / Math.min(hf, 1000 * segments)) : Math.max(ms, Math.ceil(tiles / hc)));
  const long = isSmall && !needsBlocks ? count : 2 * block;
  return { team, short, block, long, each, queues: !isWhole && Math.min(count, each * long) > one * tile };
}
