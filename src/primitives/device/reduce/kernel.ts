import { itemCount } from '../../block/count.js';
import { type TileInput, tileLoad } from '../../block/tile.js';
import { lifted, lowered, monoidValues } from '../../block/values.js';
import { part, verbatim } from '../../codegen/part.js';
import type { ConstantOperand, Limit, Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import { onCarrier } from '../../iterators/monoids.js';
import type { Generator } from '../../launch/kernels.js';
import source from './reduce.wgsl';

export interface ReduceShape extends TileInput {
  readonly commutes: boolean;
  /** It has an item for each workgroup. */
  readonly output: Operand;
  /** Whether the input and the output are partial totals, which are in the carrier. */
  readonly fromPartials: boolean;
  readonly toPartials: boolean;
  readonly initial: ConstantOperand | undefined;
  readonly limit: Limit | undefined;
}

export const reduceKernel: Generator<ReduceShape> = {
  name: 'reduce',
  generate(program, { tiling, monoid, input, commutes, output, fromPartials, toPartials, initial, limit }) {
    const values = monoidValues(program, monoid, tiling.groups);
    const site = singleSite(program, 'workgroup');
    const start = initial && lifted(program, monoid, initial.type, program.constant(initial));
    const result = start ? `combine(${start}, total)` : 'total';
    writeItems(
      site,
      output,
      lowered(site, toPartials ? onCarrier(monoid) : monoid, () => result),
    );
    const ends = verbatim(`fn store_total(workgroup: u32, total: Value) {\n${site.body}\n}
fn reduce_tiles(first: u32, last: u32, end: u32) -> Value { return ${commutes ? 'in_any_order' : 'in_order'}(first, last, end); }`);
    const tiles = tileLoad(program, { tiling, monoid: fromPartials ? onCarrier(monoid) : monoid, input }, values);
    const needs = [tiles, values.part, ends, itemCount(program, limit)];
    return part(source, { constants: { ROUNDS: tiling.rounds }, needs });
  },
};
