import { slotTileBytes } from '../../block/merge.js';
import type { ElementType } from '../../elements/element-type.js';
import type { Call } from '../../launch/call.js';
import { chooseConfig, sized } from '../../tuning/config.js';
import { workgroupExcess, workgroupFlaw } from '../../tuning/traits.js';
import { layoutOf } from './columns.js';

export type MergeConfig = {
  /** Threads in a workgroup, and items for each. */
  bs: number;
  ipt: number;
  /** The most workgroups that merge. Each takes its tiles in turn. */
  wgs: number;
  /** The runs that a pass of a sort merges into one: 2 or 4. */
  ways: number;
  /** No kernel here uses subgroups, so this changes nothing. */
  subgroups: number;
};

/** The spare slots are for the gaps between runs, and give a merge of four runs its spare thread. */
export const tileOf = ({ bs, ipt }: MergeConfig): number => bs * ipt - 32;

export function mergeConfig(
  { traits, options }: Call,
  algorithm: 'merge' | 'sort',
  types: readonly ElementType[],
  count: number,
): MergeConfig {
  const { words } = layoutOf(types);
  const sorts = algorithm === 'sort';
  // Four of NVIDIA's tiles fill the workgroup memory of a multiprocessor. Other GPUs may have fewer registers.
  const ipt = (traits.isNvidia ? [21, 11, 7, 5] : [11, 5])[words - 1] ?? 3;
  const usual = { bs: Math.min(128, traits.usualThreads), ipt, wgs: 2640, ways: sorts ? 4 : 2, subgroups: 0 };
  // The search of four runs takes longer than a pass over a short input.
  const sizes = { usual, small: { ipt: Math.min(ipt, 5), ways: 2 }, medium: { ways: 2 } };
  const flaw = (config: MergeConfig): string | undefined => {
    if (config.ways !== 2 && !(sorts && config.ways === 4)) return 'ways is 2, or 4 for a sort';
    const isInRange = config.ipt <= 32 && config.wgs > 0 && tileOf(config) > 0;
    return workgroupFlaw(config) ?? (isInRange ? undefined : 'ipt is at most 32, bs × ipt above 32, and wgs above 0');
  };
  const excess = ({ bs, ipt: items }: MergeConfig): string | undefined =>
    workgroupExcess(traits, { bs, subgroups: 0 }, slotTileBytes({ threads: bs, items, words, checks: true }));
  const fitted = sized(traits, sizes, (config) => count / tileOf(config));
  return chooseConfig({ algorithm, ...fitted, yields: 'ipt', flaw, excess }, options.config);
}
