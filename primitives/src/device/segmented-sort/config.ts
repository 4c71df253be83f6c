import { slotTileBytes } from '../../block/merge.js';
import { chooseConfig, type Config } from '../../tuning/config.js';
import { type Traits, workgroupExcess, workgroupFlaw } from '../../tuning/traits.js';

export type SegmentedSortConfig = {
  /** Threads in a workgroup, and items for each. */
  bs: number;
  ipt: number;
  /** The most workgroups that share a merge. It is quickest where all of them run at once. */
  wgs: number;
  /** No kernel here uses subgroups, so this changes nothing. */
  subgroups: number;
};

interface Sizes {
  readonly count: number;
  readonly segments: number;
}

/** The items of the longest segment that needs no merge. */
export const pieceOf = ({ bs, ipt }: Pick<SegmentedSortConfig, 'bs' | 'ipt'>): number => (bs - 1) * ipt;

/** Pieces differ in cost, so more workgroups share them than run at once. */
const WAVES = 4;

/** Shares out the seats of pieces.wgsl. A window is a whole number of batches, if the segments have about the mean length. */
export function windowsOf(
  { mostWorkgroups }: Traits,
  { bs, ipt, wgs }: SegmentedSortConfig,
  { count, segments }: Sizes,
): { window: number; workgroups: number } {
  const seats = Math.floor(count / ipt) + segments + 2;
  const each = seats / Math.max(1, segments);
  const batch = Math.floor(each > bs ? bs - 1 : Math.max(bs - 1 - 1.25 * each, 0.75 * each));
  const window = batch * Math.ceil(seats / batch / Math.min(WAVES * wgs, mostWorkgroups));
  return { window, workgroups: Math.ceil(seats / window) };
}

function flaw(config: SegmentedSortConfig): string | undefined {
  if (config.ipt < 1 || config.ipt > 32) return 'ipt is from 1 to 32';
  return config.wgs < 1 ? 'wgs is at least 1' : workgroupFlaw(config);
}

/** Up to this many, a workgroup of twice the threads for each segment is quicker than a merge. */
const FEW_SEGMENTS = 512;

interface Slots {
  readonly words: number;
  /** Whether they may get a counting sort, whose counts take some of the memory. */
  readonly counts: boolean;
}

/** A tile has just under 16 KiB, which all devices allow, and an H100 runs 396 at once. */
export function segmentedSortConfig(
  traits: Traits,
  { words, counts }: Slots,
  sizes: Sizes,
  given?: Config,
): SegmentedSortConfig {
  const bs = Math.min(traits.usualThreads, words > 3 ? 128 : 256);
  const ipt = traits.anyLength ? 3 : ([counts ? 13 : 15, 7, 5, 7][words - 1] ?? 5);
  const usual = { bs, ipt, wgs: 396, subgroups: 0 };
  const wide = { bs: 512, ipt: words > 2 ? 5 : 9, wgs: 132 };
  // One segment that needs a merge delays the call, so this leaves room beyond the mean.
  const longest = (1.3 * sizes.count) / sizes.segments;
  const suitsWide = sizes.segments <= FEW_SEGMENTS && longest > pieceOf(usual) && longest <= pieceOf(wide);
  const tuned = suitsWide && !traits.anyLength ? wide : undefined;
  const excess = ({ bs: threads, ipt: items }: SegmentedSortConfig): string | undefined =>
    workgroupExcess(
      traits,
      { bs: threads, subgroups: 0 },
      slotTileBytes({ threads, items, words }) + (counts ? 1216 : 128),
    );
  return chooseConfig({ algorithm: 'segmented sort', usual, tuned, yields: 'ipt', flaw, excess }, given);
}
