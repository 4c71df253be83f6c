import { type Part, part } from '../codegen/part.js';
import type { Groups } from '../tuning/traits.js';
import { laneSums } from './groups.js';
import portable from './marks-portable.wgsl';
import subgroup from './marks-subgroup.wgsl';
import source from './rank.wgsl';

export interface Ranking {
  readonly groups: Groups;
  readonly tile: number;
  /** With two, the items that are not marked are numbered too. */
  readonly sides: 1 | 2;
  /** Whether some array has one item for each lane and round. */
  readonly hasSingleItems: boolean;
}

/** A bit for each of a tile's items, and the numbering of the marked ones. `prefix` is a look-back, which is told their count. */
export function ranking({ groups, tile, sides, hasSingleItems }: Ranking, prefix: Part): Part {
  const marking = part(groups.kind === 'portable' ? portable : subgroup);
  const rounds = Math.ceil(tile / groups.threads);
  const constants = {
    TILE: tile,
    SIDES: sides,
    ROW: hasSingleItems && groups.lanes === 32 ? rounds : 1,
    MARK_ROUNDS: Math.min(32, 2 ** Math.ceil(Math.log2(rounds))),
    MARK_WORDS: Math.ceil(rounds / 32),
  };
  return part(source, {
    constants,
    needs: [marking, prefix, laneSums(groups, { byShuffles: true, threads: tile / 32 })],
  });
}
