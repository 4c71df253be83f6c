import { isEmulated } from '../../block/values.js';
import type { Config } from '../../tuning/config.js';
import { hopperReduce } from '../../tuning/reduce.js';
import type { Traits } from '../../tuning/traits.js';
import { type Fold, MOST_IN_PACK, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/** `wgs` is the most workgroups that share the tiles. Up to `bs` of them finish in one dispatch. */
export type ReduceConfig = TilingConfig & { wgs: number };

function workgroupsFor(packs: number, isCostly: boolean): Pick<ReduceConfig, 'bs' | 'wgs'> {
  if (packs <= (isCostly ? 2 ** 8 : 2 ** 11)) return { bs: 256, wgs: 1 };
  if (packs <= 2 ** 16) return { bs: 128, wgs: 128 };
  // Many workgroups share the work out more evenly, which is worth a second dispatch from some tens of MiB.
  return { bs: 256, wgs: packs <= 2 ** 21 ? 256 : 4096 };
}

export function reduceConfig(
  traits: Traits,
  { count, monoid: { carrier, commutes } }: Fold,
  { unit }: Vectors,
  given?: Config,
): ReduceConfig {
  const [packs, isCostly] = [count / unit, isEmulated(carrier)];
  const { bs, wgs } = workgroupsFor(packs, isCostly);
  const rounds = isCostly && packs <= 2 ** 16 ? 1 : unit > 4 ? 2 : 4;
  // In order, the lanes meet after each pack, so those are long.
  const [ipp, ppt] = commutes ? [unit, rounds] : [Math.min(MOST_IN_PACK, 4 * unit), 1];
  const usual = { bs, ppt, ipp, wgs, subgroups: Number(traits.hasSubgroups) };
  const key = !isCostly ? 'in any order' : carrier.size === 8 && unit === 2 ? 'f64' : '';
  const entry = traits.isHopper && packs > (isCostly ? 2 ** 21 : 2 ** 20) && commutes ? hopperReduce[key] : undefined;
  // An entry's few workgroups save a dispatch, but beyond 512 MiB they read more slowly than many.
  const tuned = entry && packs > 2 ** 25 && !isCostly ? { ...entry, wgs } : entry;
  return tilingConfig('reduce', traits, carrier, { usual, tuned }, given);
}
