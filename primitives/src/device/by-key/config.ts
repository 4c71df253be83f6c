import { runType } from '../../block/values.js';
import type { ElementType } from '../../elements/element-type.js';
import { hopperByKey } from '../../tuning/by-key.js';
import { type Config, sized } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import type { Job, SidedColumn } from '../select/job.js';
import { bytesInWorkgroup, floorPower, isEmulated, MOST_IN_PACK, tilingConfig, type TilingConfig } from '../tiling.js';

/** `lb` is the tiles that one round of the look-back polls, and `rpt` the runs for each thread that a reduce gathers at a time. */
export type ByKeyConfig = TilingConfig & { lb: number; rpt: number };

/** About what a thread's registers have room for. */
const BYTES_OF_THREAD = 128;
/** Keys only pass through them. */
const MOST_KEY_BYTES = 512;

export function byKeyConfig(traits: Traits, job: Job, carrier: ElementType, given?: Config): ByKeyConfig {
  const { input, side } = job.columns.at(-1) as SidedColumn;
  const [reduces, isCounting] = [side === 'runs', side === 'runs' && input.kind === 'constant'];
  const [keyBytes, valueBytes] = [job.decider.type.size, isCounting ? 0 : input.type.size];
  const totalBytes = bytesInWorkgroup(carrier);
  const items = floorPower(
    Math.min(MOST_IN_PACK, BYTES_OF_THREAD / Math.max(keyBytes + valueBytes, isCounting ? 0 : 2 * totalBytes)),
  );
  // The lanes meet after each pack, so packs are long, unless they are stored.
  const isLong = reduces || traits.grouping.kind === 'portable' || isEmulated(carrier);
  const ipp = isLong ? items : Math.min(items, Math.max(2, floorPower(16 / valueBytes)));
  const usual = {
    bs: 256,
    ppt: items / ipp,
    ipp,
    lb: reduces ? 64 : 8,
    rpt: Math.min(Math.ceil(16 / totalBytes), traits.usualWords / 256),
    subgroups: Number(traits.hasSubgroups),
  };
  const small = { ppt: 1, ipp: Math.min(ipp, 4) };

  const name = isCounting ? 'lengths' : reduces ? 'reduce' : 'scan';
  const entry = hopperByKey[`${name} ${isEmulated(carrier) ? 'f64' : valueBytes + (reduces ? keyBytes : 0)}`];
  // A table's tiles fill the registers, so it is only for values that are no larger as totals, and for keys that fit.
  const fits =
    carrier.size <= Math.max(4, valueBytes) && keyBytes * (entry?.ppt ?? 0) * (entry?.ipp ?? 0) <= MOST_KEY_BYTES;
  const large = traits.isHopper && fits ? entry : undefined;
  const fitted = sized(traits, { usual, large, small }, ({ bs, ppt, ipp }) => job.count / (bs * ppt * ipp));
  const gathered = ({ bs, rpt }: ByKeyConfig): number =>
    reduces ? (bs * rpt + 2) * (isCounting ? 4 : 4 + totalBytes) : 0;
  return tilingConfig('by key', traits, runType(carrier), { ...fitted, moreBytes: gathered }, given);
}
