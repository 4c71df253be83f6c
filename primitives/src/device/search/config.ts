import type { ElementType } from '../../elements/element-type.js';
import { chooseConfig, type Config, plainLimits } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { bytesInWorkgroup } from '../tiling.js';

export type SearchConfig = {
  /** Threads in a workgroup, the needles of a tile for each, and the most workgroups. */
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

/** The items between the ends of a tile of sorted needles, in bytes. With more, they leave the cache before their use. */
const TILE_BYTES = 24_000;
const ENOUGH_TILES = 1024;

export const floorLog = (value: number): number => Math.max(0, Math.floor(Math.log2(value)));

export function searchConfig(
  traits: Traits,
  type: ElementType,
  count: number,
  needles: number,
  given?: Config,
): SearchConfig {
  const [bs, held, bytes] = [traits.usualThreads, bytesInWorkgroup(type), count * type.size];
  // An index must repay its dispatch, which takes fewer needles where the items outgrow the cache.
  const isMany = needles >= (bytes > 2 ** 23 ? 2 ** 16 : 2 ** 18) && held <= 16 && !traits.anyLength;
  const ipt = 2 ** Math.min(3, floorLog(needles / bs / Math.max(ENOUGH_TILES, bytes / TILE_BYTES)));
  const usual = {
    bs,
    ipt,
    wgs: ipt > 2 ? traits.mostWorkgroups : 2 * ENOUGH_TILES,
    top: Math.min(!isMany ? 8 : held > 4 ? 9 : 10, floorLog(Math.min(8192, 4 * traits.usualWords) / held)),
    node: type.size === 4 ? 3 : 2,
    leaf: Math.min(isMany ? 4 : 2, floorLog(32 / type.size)),
    nps: Number(isMany),
  };
  const limits = plainLimits(traits, ['bs', 'ipt', 'wgs', 'node']);
  const flaw = (config: SearchConfig): string | undefined => {
    if (Math.max(config.node, config.leaf) > 5) return 'node and leaf are at most 5';
    return config.bs < 32 || config.ipt > 32 ? 'bs is at least 32, and ipt at most 32' : limits.flaw(config);
  };
  const excess = (config: SearchConfig): string | undefined =>
    held * 2 ** config.top + 32 > traits.mostWorkgroupBytes
      ? 'top needs more workgroup memory than the device has'
      : limits.excess(config);
  return chooseConfig({ algorithm: 'search', usual, yields: 'bs', flaw, excess }, given);
}
