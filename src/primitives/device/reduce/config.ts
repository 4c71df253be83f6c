import type { Config } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { type Fold, MOST_IN_PACK, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/** `wgs` is the most workgroups that share the tiles. */
export type ReduceConfig = TilingConfig & { wgs: number };

export function reduceConfig(
  traits: Traits,
  fold: Fold,
  { unit }: Vectors,
  fromPartials: boolean,
  given?: Config,
): ReduceConfig {
  const { carrier, commutes } = fold.monoid;
  const alone = fromPartials || fold.count <= 4096 * unit;
  // In order, the lanes meet after each pack, so those are long.
  const [ipp, ppt] = commutes ? [unit, 4] : [Math.min(MOST_IN_PACK, 4 * unit), 1];
  const usual = { bs: 256, ppt, ipp, wgs: alone ? 1 : 2048, subgroups: Number(traits.hasSubgroups) };
  return tilingConfig('reduce', traits, carrier, [usual, undefined, given]);
}
