import { moverOf } from '../../block/movers.js';
import { chooseConfig, type Config, entriesOf, MEDIUM_BYTES, sized } from '../../tuning/config.js';
import { hopperSelect } from '../../tuning/select.js';
import { type Traits, workgroupExcess, workgroupFlaw } from '../../tuning/traits.js';
import { isDecider, isTwoWay, type Job } from './job.js';

/** On an H100 the look-back was no quicker if a tile posted its count earlier, or summed its polls by subgroups. */
export type SelectConfig = {
  /** Threads in a workgroup, and items for each. */
  bs: number;
  ipt: number;
  /** The threads that share a large item. Above 1, `ipt` is 1. */
  tpi: number;
  /** The words that a thread loads before it uses the first. */
  wif: number;
  /** The words of workgroup memory, for each thread, through which items of 1 or 2 bytes leave. */
  swt: number;
  /** The tiles that one round of the look-back polls. */
  lb: number;
  /** 1 keeps items that decide for themselves in registers; 0 reads them again, from the cache. */
  hold: number;
  /** 0 takes the portable path on any device. */
  subgroups: number;
};

/** The most words that a thread holds. Beyond it, registers spill. */
export const MOST_HELD_WORDS = 64;
/** Beyond this many bytes, a thread has one item or less. */
export const LARGE_ITEM = 64;

export const tileOf = ({ bs, ipt, tpi }: SelectConfig): number => (bs * ipt) / tpi;

/** An upper bound: marks and ranks, the columns' words for each thread, and about two more for the scan and the marks. */
export function workgroupBytes(bs: number, ipt: number, columnWords: number): number {
  return bs * ((ipt * 12) / 32 + columnWords * 4 + 9) + 320;
}

function flaw(config: SelectConfig): string | undefined {
  const { ipt, tpi, wif, swt, lb } = config;
  if (Math.min(ipt, wif, swt, lb) < 1) return 'ipt, wif, swt and lb are at least 1';
  if (tpi !== 1 && (ipt !== 1 || tileOf(config) % 32 !== 0)) return 'tpi needs ipt 1, and bs / tpi a multiple of 32';
  return workgroupFlaw(config);
}

function bytesFor({ columns }: Job, { bs, ipt, tpi, swt }: SelectConfig): number {
  const movers = columns.map((column) => moverOf(column, ipt));
  const lists = movers.filter((mover) => mover === 'gather').length;
  const otherRanks = isTwoWay(columns) ? ipt / 16 : 0;
  return workgroupBytes(bs, ipt, (movers.includes('stage') ? (swt * 33) / 32 : 0) + (lists * ipt) / tpi + otherRanks);
}

/** The key of the tuned tables: how items are decided, then the widths of the decider and of the other columns. */
function shapeOf(job: Job): string {
  const columns = job.columns.filter(({ side }) => side === 'kept');
  const others = columns.filter((column) => !isDecider(job, column));
  const kind = job.compares ? 'unique' : others.length < columns.length ? 'predicate' : 'flag';
  const [{ name, size }, twoWay] = [job.decider.type, isTwoWay(job.columns)];
  // Comparing f64 takes enough instructions to want other tiles.
  const key = twoWay ? `two-way ${kind} ${size}` : `${kind} ${name === 'f64' && others.length === 0 ? name : size}`;
  return others.reduce((all, { output }) => `${all} ${output.type.size}`, key);
}

/** For a GPU without a table: about 64 bytes of the widest column for each thread, and whole packs of small items. */
function usualItems(narrowest: number, widest: number): number {
  if (widest > LARGE_ITEM) return 1;
  return Math.max(narrowest <= 2 ? 8 : 4, Math.min(32, 2 ** Math.floor(Math.log2(64 / widest))));
}

export function selectConfig(traits: Traits, job: Job, given?: Config): SelectConfig {
  const sizes = [job.decider.type.size, ...job.columns.map(({ output }) => output.type.size)];
  const [narrowest, widest] = [Math.min(...sizes), Math.max(...sizes)];
  const [ipt, tpi] = [usualItems(narrowest, widest), widest >= 512 ? 2 : 1];
  const usual = {
    bs: traits.usualThreads,
    ipt,
    tpi,
    wif: 32,
    swt: 5,
    lb: 128,
    hold: 1,
    subgroups: Number(traits.hasSubgroups),
  };
  // On NVIDIA's GPUs, one column of these widths gains from tiles of twice the size.
  const isSingle = job.columns.length === (widest === 8 && isTwoWay(job.columns) ? 2 : 1);
  const untuned = traits.isNvidia && isSingle && [1, 8].includes(widest) ? { large: { ipt: 2 * ipt } } : {};
  const entries = traits.isHopper ? entriesOf(hopperSelect, shapeOf(job)) : untuned;
  const excess = (config: SelectConfig): string | undefined => workgroupExcess(traits, config, bytesFor(job, config));
  const fitted = sized(
    traits,
    { usual, ...entries, isMedium: job.count * widest <= MEDIUM_BYTES, small: { ipt: Math.min(ipt, 4) } },
    (config) => job.count / tileOf(config),
  );
  // A lone tile is done sooner by more threads.
  const isLone = traits.isHopper && !traits.anyLength && widest === 4 && job.count <= tileOf(usual);
  return chooseConfig(
    {
      algorithm: 'select',
      usual: fitted.usual,
      tuned: isLone ? { bs: 1024, ipt: 4 } : fitted.tuned,
      yields: 'ipt',
      flaw,
      excess,
    },
    given,
  );
}
