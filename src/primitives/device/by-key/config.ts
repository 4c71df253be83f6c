import type { ElementType } from '../../../elements/element-type.js';
import { runType } from '../../block/values.js';
import { hopperByKey } from '../../tuning/by-key.js';
import { chooseConfig, type Config, sized } from '../../tuning/config.js';
import { groupsFor, type Traits, workgroupExcess } from '../../tuning/traits.js';
import { selectBytes, type SelectConfig, selectFlaw, usualSelect } from '../select/config.js';
import type { Job, SidedColumn } from '../select/job.js';
import { bytesInWorkgroup, isEmulated, MOST_IN_PACK } from '../tiling.js';

/** A select's parameters, the values in a pack, and the totals for each thread that a reduce gathers at a time. */
export type ByKeyConfig = SelectConfig & { ipp: number; tpt: number };

function flaw(config: ByKeyConfig): string | undefined {
  const { ipt, ipp, tpi, tpt } = config;
  if (MOST_IN_PACK % ipp !== 0 || ipt % ipp !== 0) return `ipp divides both ipt and ${MOST_IN_PACK}`;
  return tpi !== 1 || tpt < 1 ? 'tpi is 1, and tpt at least 1' : selectFlaw(config);
}

/** The key of the tuned table: the algorithm, and the bytes of a key and of a value. */
function tableKey({ decider }: Job, { input, side }: SidedColumn, carrier: ElementType): string {
  if (input.kind === 'constant' && side === 'runs') return `lengths ${decider.type.size}`;
  const isPlain = carrier.size <= Math.max(4, input.type.size);
  const value = isPlain ? `${input.type.size}${isEmulated(carrier) ? ' emulated' : ''}` : '';
  return `${side === 'runs' ? 'reduce' : 'scan'} ${decider.type.size} ${value}`;
}

export function byKeyConfig(traits: Traits, job: Job, carrier: ElementType, given: Config = {}): ByKeyConfig {
  const values = job.columns.at(-1) as SidedColumn;
  const totalBytes = bytesInWorkgroup(carrier);
  const select = usualSelect(traits, job);
  const ipt = Math.min(select.ipt, 2 ** Math.floor(Math.log2(Math.max(1, 128 / totalBytes))));
  // The lanes meet after each pack. Where that costs barriers or emulated arithmetic, or nothing is loaded, packs are long.
  const isLong = traits.grouping.kind === 'portable' || isEmulated(carrier) || values.input.kind === 'constant';
  const pack = isLong ? MOST_IN_PACK : 2 ** Math.max(1, Math.floor(Math.log2(16 / values.input.type.size)));
  const fitting = (items: number): Pick<ByKeyConfig, 'ipt' | 'ipp'> => ({
    ipt: items,
    ipp: Math.min(pack, items & -items),
  });
  const usual = { ...select, ...fitting(given.ipt ?? ipt), tpi: 1, tpt: Math.ceil(16 / totalBytes), lb: 32 };
  const tuned = traits.isHopper ? hopperByKey[tableKey(job, values, carrier)] : undefined;
  const excess = (config: ByKeyConfig): string | undefined => {
    const { kind, threads, lanes } = groupsFor(traits, config);
    const scanned = (1 + threads / lanes + (kind === 'portable' ? threads : 0)) * bytesInWorkgroup(runType(carrier));
    const gathered = values.side === 'runs' ? threads * config.tpt * totalBytes : 0;
    return workgroupExcess(traits, config, selectBytes(job, config) + scanned + gathered);
  };
  const small = fitting(given.ipt ?? Math.min(ipt, 4));
  const fitted = sized({ usual, tuned, small }, (config) => job.count / (config.bs * config.ipt));
  return chooseConfig({ algorithm: 'by key', ...fitted, yields: 'bs', flaw, excess }, given);
}
