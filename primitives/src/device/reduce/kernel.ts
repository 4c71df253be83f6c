import { itemCount } from '../../block/count.js';
import { tileStates } from '../../block/states.js';
import { type TileInput, tileLoad } from '../../block/tile.js';
import { lifted, lowered, monoidValues } from '../../block/values.js';
import { part, verbatim } from '../../codegen/part.js';
import type { ConstantOperand, Limit, Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import { onCarrier } from '../../iterators/monoids.js';
import type { Generator } from '../../launch/kernels.js';
import type { StatesShape } from '../../launch/states.js';
import apart from './apart.wgsl';
import source from './reduce.wgsl';
import together from './together.wgsl';

export interface ReduceShape extends TileInput {
  readonly commutes: boolean;
  /** With states the workgroups make one total. Without, the output has an item for each. */
  readonly states: StatesShape | undefined;
  readonly output: Operand;
  /** Whether the input and the output are partial totals, which are in the carrier. */
  readonly fromPartials: boolean;
  readonly toPartials: boolean;
  readonly initial: ConstantOperand | undefined;
  readonly limit: Limit | undefined;
}

export const reduceKernel: Generator<ReduceShape> = {
  name: 'reduce',
  generate(program, { tiling, monoid, input, commutes, states, output, fromPartials, toPartials, initial, limit }) {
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
    const share = part(source, { constants: { ROUNDS: tiling.rounds }, needs: [tiles, values.part, ends] });
    const needs = [share, itemCount(program, limit)];
    return states ? part(together, { needs: [...needs, tileStates(states, values)] }) : part(apart, { needs });
  },
};
