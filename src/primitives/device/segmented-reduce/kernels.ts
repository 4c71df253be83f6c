import { itemCount, positionIn } from '../../block/count.js';
import { type TileInput, tileLoad } from '../../block/tile.js';
import { packStore } from '../../block/tile-scan.js';
import { lifted, monoidValues, valueAt } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import type { ConstantOperand, Limit, Operand } from '../../codegen/shape.js';
import { onCarrier } from '../../iterators/monoids.js';
import type { Generator } from '../../launch/kernels.js';
import long from './long.wgsl';
import source from './segments.wgsl';
import short from './short.wgsl';

export interface SegmentsShape extends TileInput {
  readonly commutes: boolean;
  readonly begins: Limit;
  readonly ends: Limit;
  /** What comes before a segment's items: the totals that earlier stretches left, or else any initial value. */
  readonly earlier: Operand | undefined;
  readonly initial: ConstantOperand | undefined;
  /** It is in the carrier if another stretch follows. */
  readonly output: Operand;
  readonly isContinued: boolean;
  readonly limit: Limit | undefined;
}

function segments(program: Program, shape: SegmentsShape): Part {
  const { tiling, monoid, earlier, initial } = shape;
  const values = monoidValues(program, monoid, tiling.groups);
  const start = earlier
    ? 'earlier_at(segment)'
    : initial && lifted(program, monoid, initial.type, program.constant(initial));
  const storing = verbatim(
    `fn store_total(segment: u32, total: Value) { store_one(store_one_Results(${start ? `combine(${start}, total)` : 'total'}), segment, 1u); }`,
    packStore(program, 'store_one', shape.isContinued ? onCarrier(monoid) : monoid, shape.output, 1),
    ...(earlier ? [valueAt(program, 'earlier_at', onCarrier(monoid), earlier)] : []),
  );
  const bounds = [positionIn(program, 'begin_at', shape.begins), positionIn(program, 'end_at', shape.ends)];
  return part(source, {
    constants: { ROUNDS: tiling.rounds, COMMUTES: shape.commutes },
    needs: [tileLoad(program, shape, values), storing, ...bounds, itemCount(program, shape.limit)],
  });
}

export const shortKernel: Generator<SegmentsShape & { readonly team: number }> = {
  name: 'segmented reduce: short',
  generate(program, shape) {
    const constants = { TEAM: shape.team, TEAM_STEPS: Math.log2(shape.team) };
    return part(short, { constants, needs: [segments(program, shape)] });
  },
};

const NO_BLOCKS = 'fn block_at(block: u32) -> Value { return identity(); }';

export const longKernel: Generator<SegmentsShape & { readonly blocks: Operand | undefined }> = {
  name: 'segmented reduce: long',
  generate(program, shape) {
    const { monoid, blocks } = shape;
    const totals = blocks ? valueAt(program, 'block_at', onCarrier(monoid), blocks) : verbatim(NO_BLOCKS);
    return part(long, { constants: { HAS_BLOCKS: blocks !== undefined }, needs: [segments(program, shape), totals] });
  },
};
