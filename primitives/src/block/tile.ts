import { type Part, part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import { everyItem, readItems } from '../codegen/read.js';
import type { MonoidShape, Operand } from '../codegen/shape.js';
import { Body, Fetch } from '../codegen/site.js';
import { packLoad, type Tiling } from './packs.js';
import source from './tile.wgsl';
import { lifted, type Values } from './values.js';

export interface TileInput {
  readonly tiling: Tiling;
  readonly monoid: MonoidShape;
  readonly input: Operand;
}

/** Whether the operator is a sum that has a quicker way for so many items at once. */
export function packSums({ carrier: { wgsl }, combine }: MonoidShape, items: number): boolean {
  return wgsl.packs !== undefined && combine.wgsl === `${wgsl.add}(a, b)` && items >= 4 && items <= 16;
}

/** The items that such a sum takes. Short packs of a reduce are summed all at once. */
export const summedIn = ({ items, rounds }: Tiling): number => (items < 4 ? items * rounds : items);

export function tileLoad(program: Program, { tiling, monoid, input }: TileInput, values: Values): Part {
  const fetch = new Fetch('input');
  const site = { program, body: new Body(), fetch, items: tiling.items, pack: 'pack', real: 'real' };
  const items = readItems(site, input);
  const list = everyItem(site, (item) => lifted(program, monoid, input.type, items(item))).map(values.of ?? String);
  const reading = verbatim(`fn input_values(loaded: input_Loaded, pack: u32, real: u32) -> array<Value, PACK> {
${site.body}
  return array<Value, PACK>(${list});
}`);
  const summed = summedIn(tiling);
  const sum = packSums(monoid, summed) && monoid.carrier.wgsl.packs?.sum;
  const summing = sum ? [part(sum, { constants: { SUMMED: summed } })] : [];
  return part(source, {
    constants: {
      PACK: tiling.items,
      SUMS_PACKS: !!sum && tiling.items >= 4,
      SUMS_ROUNDS: !!sum && tiling.items < 4,
    },
    needs: [reading, values.part, packLoad(fetch, tiling), ...summing],
  });
}
