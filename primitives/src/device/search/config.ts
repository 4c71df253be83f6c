import type { ElementType } from '../../elements/element-type.js';
import { chooseConfig, type Config, plainLimits } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { bytesInWorkgroup } from '../tiling.js';

export type SearchConfig = {
  /** Threads in a workgroup, the needles that each has at a time, and the most workgroups. */
  bs: number;
  ipt: number;
  wgs: number;
  /** The halvings that workgroup memory serves, that a node of the index does, and that the last load of items does. */
  top: number;
  node: number;
  leaf: number;
  /** The index has at most one sample for so many needles. 0 builds none. */
  nps: number;
};

/** With fewer needles, an index does not repay its dispatch. */
const MANY_NEEDLES = 2 ** 18;

const log2 = (value: number): number => Math.max(0, Math.floor(Math.log2(value)));

export function searchConfig(traits: Traits, type: ElementType, needles: number, given?: Config): SearchConfig {
  const bytes = bytesInWorkgroup(type);
  const isMany = needles >= MANY_NEEDLES && !traits.anyLength && bytes <= 16;
  const usual = {
    bs: traits.usualThreads,
    ipt: isMany ? 2 : 1,
    wgs: 2048,
    top: Math.min(isMany ? 10 : 8, log2(Math.min(8192, 4 * traits.usualWords) / bytes)),
    node: bytes <= 4 ? 2 : 1,
    leaf: type.size <= 4 ? 2 : type.size <= 16 ? 1 : 0,
    nps: isMany ? 4 : 0,
  };
  const limits = plainLimits(traits, ['bs', 'ipt', 'wgs', 'node']);
  const flaw = (config: SearchConfig): string | undefined =>
    limits.flaw(config) ?? (Math.max(config.node, config.leaf) > 5 ? 'node and leaf are at most 5' : undefined);
  const excess = (config: SearchConfig): string | undefined =>
    bytes * 2 ** config.top > traits.mostWorkgroupBytes
      ? 'top needs more workgroup memory than it has'
      : limits.excess(config);
  return chooseConfig({ algorithm: 'search', usual, yields: 'bs', flaw, excess }, given);
}
