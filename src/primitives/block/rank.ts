import { type Part, part } from '../codegen/part.js';
import type { Groups } from '../tuning/traits.js';
import { laneSums } from './groups.js';
import portable from './marks-portable.wgsl';
import subgroup from './marks-subgroup.wgsl';
import source from './rank.wgsl';

/**
 * A bit for each of a tile's items, and the numbering of the marked ones, or with two `sides` of the others too.
 * `prefix` is a look-back, which is told the tile's count.
 */
export function ranking(groups: Groups, tile: number, sides: 1 | 2, prefix: Part): Part {
  const marking = part(groups.kind === 'portable' ? portable : subgroup);
  const constants = { TILE: tile, SIDES: sides, MARK_WORDS: Math.ceil(tile / groups.threads / 32) };
  return part(source, { constants, needs: [marking, prefix, laneSums(groups)] });
}
