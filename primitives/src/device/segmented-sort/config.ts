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
  probes: number;
  /** No kernel here uses subgroups, so this changes nothing. */
  subgroups: number;
};

/** The items of the longest segment that needs no merge. */
export const pieceOf = ({ bs, ipt }: SegmentedSortConfig): number => (bs - 1) * ipt;

/** The seats whose pieces a workgroup sorts. Segments of about the mean length then take it one batch. */
export function windowOf({ bs, ipt }: SegmentedSortConfig, meanLength: number): number {
  const seats = meanLength / ipt + 1;
  if (seats > bs) return bs - 2;
  return Math.floor(Math.min(bs - 2, Math.max(bs - 1.25 * seats, 0.75 * seats)));
}

function flaw(config: SegmentedSortConfig): string | undefined {
  const { ipt, ways, wgs } = config;
  if (ipt < 1 || ipt > 32) return 'ipt is from 1 to 32';
  if (ways !== 2 && ways !== 4) return 'ways is 2 or 4';
  return wgs < 1 ? 'wgs is at least 1' : workgroupFlaw(config);
}

export function segmentedSortConfig(traits: Traits, words: number, given?: Config): SegmentedSortConfig {
  const ipt = traits.anyLength ? 3 : ([13, 7, 5][words - 1] ?? 3);
  const usual = { bs: traits.usualThreads, ipt, ways: 4, wgs: 512, probes: 64, subgroups: 0 };
  const excess = ({ bs, ipt: items }: SegmentedSortConfig): string | undefined =>
    workgroupExcess(traits, { bs, subgroups: 0 }, slotTileBytes({ threads: bs, items, words }) + 128);
  return chooseConfig({ algorithm: 'segmented sort', usual, yields: 'ipt', flaw, excess }, given);
}
