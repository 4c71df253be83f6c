import { isEmulated, runType } from '../../block/values.js';
import type { ElementType } from '../../elements/element-type.js';
import { hopperByKey } from '../../tuning/by-key.js';
import { type Config, entriesOf, MEDIUM_BYTES, sized } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import type { Job, SidedColumn } from '../select/job.js';
import { STAGED_BYTES } from '../staging.js';
import { bytesInWorkgroup, floorPower, halveTile, MOST_IN_PACK, tilingConfig, type TilingConfig } from '../tiling.js';

/**
 * `lb` is the tiles that one round of the look-back polls, and `rpt` the runs for each thread that a reduce gathers at a time. With
 * `hold` 1 a reduce adds each item once, in more registers. With `stage` 1 a scan stores long packs through workgroup memory.
 */
export type ByKeyConfig = TilingConfig & { lb: number; rpt: number; hold: number; stage: number };

/** About what a thread's registers have room for. */
const BYTES_OF_THREAD = 128;
/** Keys only pass through them. */
const MOST_KEY_BYTES = 512;

export function byKeyConfig(traits: Traits, job: Job, carrier: ElementType, given?: Config): ByKeyConfig {
  const { input, side } = job.columns.at(-1) as SidedColumn;
  const [reduces, isCounting] = [side === 'runs', side === 'runs' && input.kind === 'constant'];
  const [keyBytes, valueBytes] = [job.decider.type.size, isCounting ? 0 : input.type.size];
  const totalBytes = bytesInWorkgroup(carrier);
  const isCostly = isEmulated(carrier);
  const heldBytes = Math.max(keyBytes + valueBytes, isCounting ? 0 : 2 * totalBytes);
  const items = floorPower(Math.min(MOST_IN_PACK, BYTES_OF_THREAD / heldBytes));
  // The lanes meet after each pack, so packs are long, unless they are stored.
  const isLong = reduces || traits.grouping.kind === 'portable' || isCostly;
  const ipp = isLong ? items : Math.min(items, Math.max(2, floorPower(16 / valueBytes)));
  const usual = {
    bs: 256,
    ppt: items / ipp,
    ipp,
    lb: reduces ? 64 : 8,
    rpt: Math.min(Math.ceil(16 / totalBytes), traits.usualWords / 256),
    hold: Number(isCostly && reduces),
    stage: Number(isLong && !reduces && ipp * valueBytes >= 64 && traits.usualWords === Infinity),
    subgroups: Number(traits.hasSubgroups),
  };
  const small = { ppt: 1, ipp: Math.min(ipp, 4), stage: 0 };

  const name = isCounting ? 'lengths' : reduces ? 'reduce' : 'scan';
  const { large, medium } = entriesOf(
    hopperByKey,
    `${name} ${isCostly ? 'f64' : valueBytes + (reduces ? keyBytes : 0)}`,
  );
  // A table's tiles fill the registers, so it is only for values that are no larger as totals, and for keys that fit.
  const fitting = (entry?: Config): Config | undefined =>
    traits.isHopper &&
    carrier.size <= Math.max(4, valueBytes) &&
    keyBytes * (entry?.ppt ?? 0) * (entry?.ipp ?? 0) <= MOST_KEY_BYTES
      ? entry
      : undefined;
  const isMedium = job.count * (valueBytes + (reduces ? keyBytes : 0)) <= MEDIUM_BYTES;
  // NVIDIA's GPUs have the registers for twice the tile, and a reduce waits for its look-back half as often.
  const isDoubled = traits.isNvidia && reduces && !isCostly && heldBytes <= 32 && (!isCounting || keyBytes <= 2);
  const doubled = isDoubled ? { ppt: 2, rpt: isCounting ? 8 : usual.rpt } : undefined;
  const entries = { large: fitting(large) ?? doubled, medium: fitting(medium), isMedium, halve: halveTile };
  const fitted = sized(traits, { usual, small, ...entries }, ({ bs, ppt, ipp }) => job.count / (bs * ppt * ipp));
  // Without subgroups, a thread's last key reaches its neighbour through workgroup memory.
  const moreBytes = ({ bs, rpt, stage }: ByKeyConfig): number =>
    reduces ? (bs * rpt + 2) * (isCounting ? 4 : 4 + totalBytes) : stage * bs * (STAGED_BYTES + keyBytes);
  return tilingConfig('by key', traits, runType(carrier), { ...fitted, moreBytes }, given);
}
