import { chooseConfig, type Config, MEDIUM_BYTES } from '../../tuning/config.js';
import { type Traits, workgroupExcess, workgroupFlaw } from '../../tuning/traits.js';
import { floorPower } from '../tiling.js';

export type HistogramConfig = {
  /** Threads in a workgroup, and packs for each. */
  bs: number;
  ppt: number;
  /** The most workgroups that share the tiles. */
  wgs: number;
  /** The most copies of a workgroup's tallies. */
  copies: number;
  /** The most slices into which the bins are cut, so that each fits workgroup memory. Each reads all items. */
  slices: number;
  /** The kernel uses no subgroups, so this changes nothing. */
  subgroups: number;
};

/** How a workgroup tallies: all bins, one slice of them, or those that it meets first. */
export interface Tallies {
  readonly kind: 'whole' | 'sliced' | 'cached';
  readonly slots: number;
  readonly copies: number;
  /** Whether a further slot takes the items that have no bin, which saves a branch for each item. */
  readonly hasSpare?: boolean;
}

/** What counting asks of a workgroup. */
export interface Demand {
  readonly packs: number;
  readonly slots: number;
  /** Bytes are tallied by their values. */
  readonly byValue: boolean;
  /** The workgroup memory that the binning takes. */
  readonly reservedWords: number;
}

/** For bytes, a workgroup has so many of the first bins beside its tallies by value. */
export const MERGED_BINS = 256;
/** The most bins, and the most workgroups, that need no dispatch to clear the bins. */
export const MOST_COLLECTED = 1024;

/** More would leave a multiprocessor one workgroup. */
const WORDS_FOR_COPIES = 4096;

export function talliesFor(traits: Traits, config: HistogramConfig, { slots, reservedWords }: Demand): Tallies {
  const words = Math.min(traits.usualWords, traits.mostWorkgroupBytes / 4 - reservedWords);
  if (slots > words * config.slices) return { kind: 'cached', slots: floorPower(words / 2), copies: 1 };
  if (slots > words) return { kind: 'sliced', slots: words, copies: 1 };
  // In few steps, since each is a kernel to compile.
  const rounded = Math.min(words, Math.max(128, floorPower(2 * slots - 1)));
  const room = Math.min(words, WORDS_FOR_COPIES) / rounded;
  const copies = floorPower(Math.min(config.copies, room));
  return { kind: 'whole', slots: rounded, copies, hasSpare: (rounded + 1) * copies <= words };
}

function flaw(config: HistogramConfig): string | undefined {
  const { ppt, wgs, copies, slices } = config;
  return Math.min(ppt, wgs, copies, slices) < 1 ? 'ppt, wgs, copies and slices are at least 1' : workgroupFlaw(config);
}

/** An H100 has 132 multiprocessors, with memory for two workgroups of this many words. */
const HOPPER_SHARED_WORDS = 6144;

export function histogramConfig(traits: Traits, demand: Demand, given?: Config): HistogramConfig {
  const isSmall = demand.packs <= 2 ** 16 && !traits.anyLength;
  const hasFewBins = demand.slots <= 1024 && !traits.anyLength;
  // One workgroup has no others to meet at the bins.
  const isTiny = hasFewBins && demand.packs <= (traits.isHopper ? 1024 : 512);
  const wgs = isTiny ? 1 : hasFewBins && !demand.byValue ? 1024 : 512;
  // NVIDIA's GPUs gain more from the room for further workgroups than from copies of many bins.
  const copies = isSmall ? 1 : traits.isNvidia && hasFewBins && demand.slots > 256 ? 2 : 16;
  const usual = { bs: 256, ppt: isSmall ? 1 : 2, wgs, copies, slices: 8, subgroups: 0 };
  const isAlone = demand.slots > WORDS_FOR_COPIES || WORDS_FOR_COPIES + demand.reservedWords > HOPPER_SHARED_WORDS;
  // Hopper adds the ones of a whole subgroup to a bin at once, so copies only help where bins share banks.
  const large = {
    bs: 1024,
    ppt: isAlone ? 4 : 16 * demand.packs > MEDIUM_BYTES ? 2 : 1,
    wgs: isAlone ? 132 : 264,
    copies: demand.slots > 128 ? 16 : 1,
  };
  const small = isTiny && demand.packs > 256 ? { bs: 1024 } : undefined;
  const tuned = !traits.isHopper || traits.anyLength ? undefined : isSmall ? small : large;
  const excess = (config: HistogramConfig): string | undefined => workgroupExcess(traits, config, 0);
  return chooseConfig({ algorithm: 'histogram', usual, tuned, yields: 'bs', flaw, excess }, given);
}
