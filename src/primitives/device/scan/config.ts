import type { Config } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { type Fold, MOST_IN_PACK, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/** `lb` is the tiles that one round of the look-back polls. */
export type ScanConfig = TilingConfig & { lb: number; hold: number };

export function scanConfig(traits: Traits, fold: Fold, { unit }: Vectors, given?: Config): ScanConfig {
  const subgroups = Number(traits.hasSubgroups);
  // Without subgroups each pack costs barriers, so a thread has one long pack.
  const portable = traits.grouping.kind === 'portable' || given?.subgroups === 0;
  const [ipp, ppt] = portable ? [Math.min(MOST_IN_PACK, 4 * unit), 1] : [unit, unit > 8 ? 2 : 4];
  const usual = { bs: 256, ppt, ipp, lb: 128, hold: 1, subgroups };
  return tilingConfig('scan', traits, fold.monoid.carrier, [usual, undefined, given]);
}
