import { isEmulated } from '../../block/values.js';
import { type Config, entriesOf, MEDIUM_BYTES, sized } from '../../tuning/config.js';
import { hopperScan } from '../../tuning/scan.js';
import type { Traits } from '../../tuning/traits.js';
import { STAGED_BYTES } from '../staging.js';
import { type Fold, halveTile, MOST_IN_PACK, tilingConfig, type TilingConfig, type Vectors } from '../tiling.js';

/**
 * `lb` is the tiles that one round of the look-back polls. With `hold` 0, items are unpacked a second time, and with `stage` 1,
 * long packs are stored through workgroup memory.
 */
export type ScanConfig = TilingConfig & { lb: number; hold: number; stage: number };

export function scanConfig(traits: Traits, fold: Fold, { unit, pacer }: Vectors, given?: Config): ScanConfig {
  const { carrier } = fold.monoid;
  // Large values spill out of the registers of Apple's and Adreno's GPUs, in several packs or in subgroups' shuffles.
  const isLarge = carrier.size > 32 && !traits.isNvidia;
  const subgroups = Number(traits.hasSubgroups && !isLarge);
  const portable = traits.grouping.kind === 'portable' || (given?.subgroups ?? subgroups) === 0;
  // The lanes meet after each pack. Where that costs barriers or emulated arithmetic, a thread has one long pack.
  const isLong = portable || isEmulated(carrier);
  const stage = Number(isLong && !isLarge && carrier.size <= 16 && traits.usualWords === Infinity);
  const isFull = stage && carrier.size * unit <= 32 && (traits.isNvidia || !isEmulated(carrier));
  const [ipp, ppt] = isLarge
    ? [unit, 1]
    : isLong
      ? [Math.min(MOST_IN_PACK, (isFull ? 8 : 4) * unit), 1]
      : [unit, unit > 8 ? 2 : 4];
  const usual = { bs: 256, ppt, ipp, lb: isLong ? 64 : 128, hold: 1, stage, subgroups };
  const small = isLong ? { ipp: unit, lb: 32, stage: 0 } : { ppt: Math.ceil(ppt / 2) };
  // A table's tiles fill the registers, so it is only for items that are no larger as values.
  const { type } = fold.input;
  const isPlain = pacer?.type.size === type.size && carrier.size <= Math.max(4, type.size);
  const entries =
    traits.isHopper && !portable && isPlain ? entriesOf(hopperScan, `${type.layout.kind} ${type.size}`) : {};
  const isMedium = fold.count * type.size <= MEDIUM_BYTES;
  const tilesWith = ({ bs, ppt, ipp }: ScanConfig): number => fold.count / (bs * ppt * ipp);
  const fitted = sized(traits, { usual, small, ...entries, isMedium, halve: halveTile }, tilesWith);
  return tilingConfig(
    'scan',
    traits,
    carrier,
    { ...fitted, moreBytes: ({ bs, stage }) => stage * bs * STAGED_BYTES },
    given,
  );
}
