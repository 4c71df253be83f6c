import { chooseConfig, type Config, sized } from '../../tuning/config.js';
import { hopperSort } from '../../tuning/sort.js';
import { groupsFor, type Traits, workgroupExcess } from '../../tuning/traits.js';
import { isStaged, wordsOf } from './columns.js';
import { listed, RADIX, type SortJob } from './job.js';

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
  /** 1 counts a digit that most keys have by ballots, on subgroups of 32. */
  hot: number;
  /** 0 takes the portable path on any device. */
  subgroups: number;
};

export function windowsOf({ ipt, swt }: SortConfig): { WINDOWS: number; ROUNDS: number } {
  const windows = Math.ceil(ipt / swt);
  return { WINDOWS: windows, ROUNDS: Math.ceil(ipt / windows) };
}

function flaw({ bs, ipt, swt, lb }: SortConfig): string | undefined {
  if (bs < RADIX || bs % 64 !== 0) return `bs is a multiple of 64, from ${RADIX} up`;
  if (Math.min(ipt, swt, lb) < 1) return 'ipt, swt and lb are at least 1';
  return bs * ipt <= 2 ** 15 ? undefined : 'a tile has at most 32768 items';
}

/** The stage, two words for each digit, and the sums of groups and lanes. */
function workgroupBytes(traits: Traits, config: SortConfig): number {
  const { kind, lanes, threads } = groupsFor(traits, config);
  const stage = Math.max(threads * windowsOf(config).ROUNDS + 4, (3 * threads * (RADIX + 1)) / 64);
  return 4 * (stage + 2 * RADIX + threads / lanes + (kind === 'portable' ? threads : 0)) + 192;
}

const tableKey = (job: SortJob): string =>
  listed(job)
    .map(({ input }) => input.type.size)
    .join(' ');

export function sortConfig(traits: Traits, job: SortJob, given?: Config): SortConfig {
  const [keyWords = 1, valueWords = 0] = listed(job).map(({ input: { type } }) => (isStaged(type) ? wordsOf(type) : 0));
  const ipt = job.values && valueWords === 0 ? 4 : keyWords + valueWords > 4 ? 8 : 12;
  // Only NVIDIA's GPUs are known to serve colliding atomics in the order of their lanes.
  const usual = {
    bs: 256,
    ipt,
    swt: 12,
    lb: 8,
    guess: Number(traits.isNvidia),
    hot: 1,
    subgroups: Number(traits.hasSubgroups),
  };
  const tuned = traits.isHopper ? hopperSort[tableKey(job)] : undefined;
  const fitted = sized(
    { usual, tuned, small: { ipt: Math.min(ipt, 8) } },
    (config) => job.count / (config.bs * config.ipt),
  );
  const excess = (config: SortConfig): string | undefined =>
    workgroupExcess(traits, config, workgroupBytes(traits, config));
  return chooseConfig(
    { algorithm: 'sort', usual: fitted.usual, tuned: fitted.tuned, yields: 'ipt', flaw, excess },
    given,
  );
}
