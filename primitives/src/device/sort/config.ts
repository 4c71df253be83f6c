import { chooseConfig, type Config, entriesOf, sized } from '../../tuning/config.js';
import { hopperSort } from '../../tuning/sort.js';
import { type Groups, groupsFor, type Traits, workgroupExcess } from '../../tuning/traits.js';
import { isStaged, stagedWords } from './columns.js';
import { type Columns, digitWidth, listed } from './job.js';

/**
 * Registers bound a pass, as they limit the tiles in flight. On an H100 it was no quicker with counts of 16 bits,
 * prefetching, earlier counts, or other workgroups from 128 to 1,024 threads.
 */
export type SortConfig = {
  /** Threads in a workgroup, and items for each. */
  bs: number;
  ipt: number;
  /** The words of workgroup memory, for each thread, through which the items pass. */
  swt: number;
  /** The tiles whose states the look-back loads at once. */
  lb: number;
  /** 1 guesses ranks and proves them, which is quicker where the guess is mostly right. */
  guess: number;
  /** 1 samples each tile, and takes a shorter way where many of its digits are equal. */
  hot: number;
  /** 0 takes the portable path on any device. */
  subgroups: number;
};

export function windowsOf({ ipt, swt }: SortConfig): { WINDOWS: number; ROUNDS: number } {
  const windows = Math.ceil(ipt / swt);
  return { WINDOWS: windows, ROUNDS: Math.ceil(ipt / windows) };
}

export const hasBallots = ({ hot, guess }: SortConfig, { kind, lanes }: Groups): boolean =>
  hot * guess !== 0 && kind !== 'portable' && lanes === 32;

function flaw({ bs, ipt, swt, lb }: SortConfig): string | undefined {
  if (bs === 0 || bs % 64 !== 0) return 'bs is a multiple of 64';
  if (Math.min(ipt, swt, lb) < 1) return 'ipt, swt and lb are at least 1';
  return ipt <= 32 ? undefined : 'ipt is at most 32';
}

/** The stage, a word for each digit, the sums of groups and lanes, and what stands in for ballots. */
function workgroupBytes(traits: Traits, config: SortConfig): number {
  const groups = groupsFor(traits, config);
  const { kind, lanes, threads } = groups;
  const perThread =
    Number(kind === 'portable') + Number(config.hot * config.guess !== 0 && !hasBallots(config, groups));
  const radix = 2 ** digitWidth(threads);
  const stage = Math.max(threads * windowsOf(config).ROUNDS + 1, (3 * threads * radix) / 64);
  return 4 * (stage + radix + threads / lanes + perThread * threads) + 192;
}

const tableKey = (columns: Columns): string =>
  listed(columns)
    .map(({ input }) => input.type.size)
    .join(' ');

export function sortConfig(traits: Traits, columns: Columns, count: number, given?: Config): SortConfig {
  const types = listed(columns).map(({ input }) => input.type);
  const words = types.reduce((sum, type) => sum + stagedWords(type), 0);
  const ipt = !types.every(isStaged) ? 4 : words > 4 ? 8 : words > 2 ? 12 : 16;
  // Only NVIDIA's GPUs are known to serve colliding atomics in the order of their lanes.
  const usual = {
    bs: traits.usualThreads,
    ipt,
    swt: 12,
    lb: 8,
    guess: Number(traits.isNvidia && !traits.anyLength),
    hot: Number(!traits.anyLength),
    subgroups: Number(traits.hasSubgroups),
  };
  // All of NVIDIA's GPUs have the same registers in a multiprocessor, which hold twice as many items of a word.
  const isLong = traits.isNvidia && count >= 2 ** 22 && words === types.length && ipt === 16;
  const untuned = isLong ? { large: { ipt: 32, lb: 8 / words } } : {};
  const entries = traits.isHopper ? entriesOf(hopperSort, tableKey(columns)) : untuned;
  const fitted = sized(traits, { usual, ...entries, small: { ipt: 4 } }, (config) => count / (config.bs * config.ipt));
  const excess = (config: SortConfig): string | undefined =>
    workgroupExcess(traits, config, workgroupBytes(traits, config));
  return chooseConfig(
    { algorithm: 'sort', usual: fitted.usual, tuned: fitted.tuned, yields: 'ipt', flaw, excess },
    given,
  );
}
