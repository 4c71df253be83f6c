import { slotTileBytes } from '../../block/merge.js';
import type { ElementType } from '../../elements/element-type.js';
import { chooseConfig, type Config } from '../../tuning/config.js';
import { type Traits, workgroupExcess, workgroupFlaw } from '../../tuning/traits.js';
import { layoutOf } from './columns.js';

export type MergeConfig = {
  /** Threads in a workgroup, and items for each. */
  bs: number;
  ipt: number;
  /** A value passes through workgroup memory if it has no more words than this, with its key. */
  cw: number;
  /** The runs that a pass of a sort merges into one: 2 or 4. */
  ways: number;
  /** The tiles that one workgroup sorts, with as many times the threads, before the passes. */
  first: number;
  /** No kernel here uses subgroups, so this changes nothing. */
  subgroups: number;
  al: number;
  rev: number;
  sbs: number;
};

/** A merge of four runs needs a spare thread. Leaving out 32 items keeps the tiles aligned. */
export const tileOf = ({ bs, ipt, ways }: MergeConfig): number => bs * ipt - (ways > 2 ? 32 : 0);

function flaw(config: MergeConfig): string | undefined {
  const { ipt, ways, first } = config;
  if (ipt < 1 || ipt > 32) return 'ipt is from 1 to 32';
  if (ways !== 2 && ways !== 4) return 'ways is 2 or 4';
  return workgroupFlaw(config) ?? (first < 1 || tileOf(config) === 0 ? 'a tile has no items' : undefined);
}

export function mergeConfig(
  traits: Traits,
  types: readonly ElementType[],
  sorts: boolean,
  given?: Config,
): MergeConfig {
  const { words } = layoutOf(types, given?.cw ?? 4);
  const bs = traits.usualThreads;
  const ipt = traits.anyLength ? 3 : ([13, 7, 5][words - 1] ?? 3);
  const usual = {
    bs: words > 4 ? Math.min(bs, 128) : bs,
    ipt,
    cw: 4,
    ways: sorts ? 4 : 2,
    first: 1,
    subgroups: 0,
    al: 1,
    rev: 1,
    sbs: 64,
  };
  const excess = (config: MergeConfig): string | undefined => {
    const threads = config.bs * config.first;
    if (!sorts && config.ways > 2) return 'a merge has two runs';
    return workgroupExcess(traits, { bs: threads, subgroups: 0 }, slotTileBytes({ threads, items: config.ipt, words }));
  };
  return chooseConfig({ algorithm: sorts ? 'sort' : 'merge', usual, yields: 'ipt', flaw, excess }, given);
}
