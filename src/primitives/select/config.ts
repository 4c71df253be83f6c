import { checkConfig, type Config, isHopper, mostThreads, withDefaults } from '../config.js';
import { isDecider, type Job, moverOf } from './job.js';
import { hopper } from './tables.js';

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
  /** For tests of the fallback: every n-th tile tells the others nothing. */
  silent: number;
};

/** The most words that a thread holds. Beyond it, registers spill. */
export const MOST_HELD_WORDS = 64;
const PORTABLE_LANES = 32;
/** Beyond this many bytes, a thread has one item or less. */
export const LARGE_ITEM = 64;

export const tileOf = ({ bs, ipt, tpi }: SelectConfig): number => (bs * ipt) / tpi;

/** The least and the most threads in a group. */
export function lanesOf(device: GPUDevice, { subgroups }: SelectConfig): [number, number] {
  const { subgroupMinSize = 4, subgroupMaxSize = 128 } = device.adapterInfo;
  return subgroups ? [subgroupMinSize, subgroupMaxSize] : [PORTABLE_LANES, PORTABLE_LANES];
}

/** An upper bound: marks and ranks, the columns' words for each thread, and about one more for the scan. */
export function workgroupBytes(bs: number, ipt: number, columnWords: number): number {
  return bs * ((ipt * 12) / 32 + columnWords * 4 + 5) + 256;
}

function problemWith(device: GPUDevice, job: Job, config: SelectConfig): string | undefined {
  const { bs, ipt, tpi, wif, swt, lb, subgroups } = config;
  const step = Math.max(32, lanesOf(device, config)[1]);
  const movers = job.columns.map((column) => moverOf(column, ipt));
  const lists = movers.filter((mover) => mover === 'gather').length;
  const bytes = workgroupBytes(bs, ipt, (movers.includes('stage') ? swt : 0) + (lists * ipt) / tpi);
  const mostBytes = device.limits.maxComputeWorkgroupStorageSize;
  if (subgroups && !device.features.has('subgroups')) return 'the device has no subgroups';
  if (bs === 0 || bs % step !== 0 || bs > mostThreads(device.limits)) {
    return `bs is a multiple of ${step}, up to ${mostThreads(device.limits)}`;
  }
  if (Math.min(ipt, wif, swt, lb) < 1) return 'ipt, wif, swt and lb are at least 1';
  if (tpi !== 1 && (ipt !== 1 || tileOf(config) % 32 !== 0)) return 'tpi needs ipt 1, and bs / tpi a multiple of 32';
  return bytes > mostBytes ? `it needs ${bytes} bytes of workgroup memory, and the device has ${mostBytes}` : undefined;
}

/** The key of the tuned tables: how items are decided, then the widths of the decider and of the other columns. */
export function shapeOf(job: Job): string {
  const others = job.columns.filter((column) => !isDecider(job, column));
  const kind = job.compares ? 'unique' : others.length < job.columns.length ? 'predicate' : 'flag';
  return [kind, job.decider.type.size, ...others.map(({ output }) => output.type.size)].join(' ');
}

/** For a GPU without a table: about 64 bytes of the widest column for each thread, and whole packs of small items. */
function generic(job: Job): Config {
  const sizes = [job.decider.type.size, ...job.columns.map(({ output }) => output.type.size)];
  const widest = Math.max(...sizes);
  if (widest > LARGE_ITEM) return { ipt: 1, tpi: widest >= 512 ? 2 : 1 };
  const least = Math.min(...sizes) <= 2 ? 8 : 4;
  return { ipt: Math.max(least, Math.min(32, 2 ** Math.floor(Math.log2(64 / widest)))) };
}

export function resolveConfig(device: GPUDevice, job: Job, given: Config = {}): SelectConfig {
  const subgroups = Number(device.features.has('subgroups'));
  const usual = { bs: 256, ipt: 16, tpi: 1, wif: 32, swt: 5, lb: 128, hold: 1, subgroups, silent: 0 };
  const complete = (choice: Config): SelectConfig => withDefaults('select', { ...usual, ...choice }, given);
  const tuned = isHopper(device) ? hopper[shapeOf(job)] : undefined;
  if (tuned && !problemWith(device, job, complete(tuned))) return complete(tuned);

  const config = complete(generic(job));
  while (given.ipt === undefined && config.ipt > 1 && problemWith(device, job, config)) config.ipt >>= 1;
  checkConfig('select', config, problemWith(device, job, config));
  return config;
}
