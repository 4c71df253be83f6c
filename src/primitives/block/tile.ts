import { type Part, part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import { everyItem, readItems } from '../codegen/read.js';
import type { MonoidShape, Operand } from '../codegen/shape.js';
import { Body, Fetch } from '../codegen/site.js';
import type { Groups } from '../tuning/traits.js';
import { threadGroups } from './groups.js';
import source from './tile.wgsl';
import { lifted, type Values } from './values.js';

/** How a workgroup's threads hold a tile. */
export interface Tiling {
  readonly groups: Groups;
  /** The packs of a thread, and the items of a pack. */
  readonly rounds: number;
  readonly items: number;
}

export const itemsInTile = ({ groups, rounds, items }: Tiling): number => groups.threads * rounds * items;

export interface TileInput {
  readonly tiling: Tiling;
  readonly monoid: MonoidShape;
  readonly input: Operand;
}

export function tileLoad(program: Program, { tiling, monoid, input }: TileInput, values: Values): Part {
  const fetch = new Fetch('input');
  const site = { program, body: new Body(), fetch, items: tiling.items, pack: 'pack', real: 'real' };
  const items = readItems(site, input);
  const list = everyItem(site, (item) => lifted(program, monoid, input.type, items(item)));
  const reading = verbatim(`${fetch}
fn input_values(loaded: input_Loaded, pack: u32, real: u32) -> array<Value, PACK> {
${site.body}
  return array<Value, PACK>(${list});
}`);
  const constants = { ROUNDS: tiling.rounds, PACK: tiling.items };
  return part(source, { constants, needs: [reading, values.part, threadGroups(tiling.groups)] });
}
