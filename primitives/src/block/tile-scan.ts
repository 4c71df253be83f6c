import { type Part, part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import type { Operand } from '../codegen/shape.js';
import { Body } from '../codegen/site.js';
import { writeItems } from '../codegen/write.js';
import source from './tile-scan.wgsl';
import { type TileInput, tileLoad } from './tile.js';
import { lowered, type Values } from './values.js';

/** `load_tile` and `offer_tile`. */
export function tileScan(program: Program, tile: TileInput, values: Values): Part {
  return part(source, { constants: { ROUNDS: tile.tiling.rounds }, needs: [tileLoad(program, tile, values)] });
}

/** `NAME(results, pack, real)` assigns a pack of that many `items` from `NAME_Results`, which are totals in the carrier. */
export function packStore(
  program: Program,
  name: string,
  monoid: TileInput['monoid'],
  output: Operand,
  items: number,
): Part {
  const site = { program, body: new Body(), items, pack: 'pack', real: 'real' };
  const results = lowered(site, monoid, (item) => `results[${item}]`);
  writeItems(site, output, results);
  return verbatim(`alias ${name}_Results = array<${monoid.carrier.wgsl.type}, ${items}>;
fn ${name}(results: ${name}_Results, pack: u32, real: u32) {\n${site.body}\n}`);
}
