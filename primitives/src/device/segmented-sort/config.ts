import { slotTileBytes } from '../../block/merge.js';
import { chooseConfig, type Config } from '../../tuning/config.js';
import { type Traits, workgroupExcess, workgroupFlaw } from '../../tuning/traits.js';

export type SegmentedSortConfig = {
  /** Threads in a workgroup, and items for each. */
  bs: number;
  ipt: number;
  /** The runs of a long segment that a pass merges into one: 2 or 4. */
  ways: number;
  /** The most workgroups that share such a pass. */
  wgs: number;
  /** The offsets that a workgroup tries at once as it looks for its first segment. */
  probes: number;
  /** The most workgroups that share the pieces. */
  spread: number;
  /** No kernel here uses subgroups, so this changes nothing. */
  subgroups: number;
};

/** The items of the longest segment that needs no merge. */
export const pieceOf = ({ bs, ipt }: SegmentedSortConfig): number => (bs - 1) * ipt;

/** Shares out the seats of pieces.wgsl. A window is a whole number of batches, if the segments have about the mean length. */
export function windowsOf(
  { mostWorkgroups }: Traits,
  { bs, ipt, spread }: SegmentedSortConfig,
  count: number,
  segments: number,
): { window: number; workgroups: number } {
  const seats = Math.floor(count / ipt) + segments + 2;
  const each = seats / Math.max(1, segments);
  const batch = Math.floor(each > bs ? bs - 1 : Math.max(bs - 1 - 1.25 * each, 0.75 * each));
  const window = batch * Math.ceil(seats / batch / Math.min(spread, mostWorkgroups));
  return { window, workgroups: Math.ceil(seats / window) };
}

function flaw(config: SegmentedSortConfig): string | undefined {
  const { ipt, ways, wgs } = config;
  if (ipt < 1 || ipt > 32) return 'ipt is from 1 to 32';
  if (ways !== 2 && ways !== 4) return 'ways is 2 or 4';
  return Math.min(wgs, config.spread) < 1 ? 'wgs and spread are at least 1' : workgroupFlaw(config);
}

export function segmentedSortConfig(traits: Traits, words: number, given?: Config): SegmentedSortConfig {
  const ipt = traits.anyLength ? 3 : ([13, 7, 5][words - 1] ?? 3);
  const usual = { bs: traits.usualThreads, ipt, ways: 4, wgs: 396, probes: 64, spread: 1584, subgroups: 0 };
  const excess = ({ bs, ipt: items }: SegmentedSortConfig): string | undefined =>
    workgroupExcess(traits, { bs, subgroups: 0 }, slotTileBytes({ threads: bs, items, words }) + 128);
  return chooseConfig({ algorithm: 'segmented sort', usual, yields: 'ipt', flaw, excess }, given);
}
