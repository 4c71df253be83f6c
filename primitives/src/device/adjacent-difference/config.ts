import { isEmulated } from '../../block/values.js';
import type { ElementType } from '../../elements/element-type.js';
import { chooseConfig, type Config, plainLimits } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';

/** Threads in a workgroup, and packs for each. */
export type DifferenceConfig = { bs: number; ppt: number };

export function differenceConfig(
  traits: Traits,
  type: ElementType,
  count: number,
  inPlace: boolean,
  given?: Config,
): DifferenceConfig {
  const usual = { bs: 256, ppt: type.size > 16 ? 1 : inPlace && !isEmulated(type) ? 4 : 2 };
  const isLongOfF64 = inPlace && type.size === 8 && isEmulated(type) && count > 2 ** 24;
  const tuned = traits.isHopper && !traits.anyLength && isLongOfF64 ? { bs: 128, ppt: 4 } : undefined;
  return chooseConfig<DifferenceConfig>(
    { algorithm: 'adjacentDifference', usual, tuned, yields: 'bs', ...plainLimits(traits, ['bs', 'ppt']) },
    given,
  );
}
