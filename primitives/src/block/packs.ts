import { type Part, part, verbatim } from '../codegen/part.js';
import type { Fetch } from '../codegen/site.js';
import type { Groups } from '../tuning/traits.js';
import { threadGroups } from './groups.js';
import source from './packs.wgsl';

/** How a workgroup's threads hold a tile. */
export interface Tiling {
  readonly groups: Groups;
  /** The packs of a thread, and the items of a pack. */
  readonly rounds: number;
  readonly items: number;
}

export const itemsInTile = ({ groups, rounds, items }: Tiling): number => groups.threads * rounds * items;

/** `load_tile` and what tells a tile's real items, once the fetch named `input` has gathered all its loads. */
export function packLoad(fetch: Fetch, tiling: Tiling): Part {
  const constants = { ROUNDS: tiling.rounds, PACK: tiling.items, TILE: itemsInTile(tiling) };
  return part(source, { constants, needs: [verbatim(`${fetch}`), threadGroups(tiling.groups)] });
}
