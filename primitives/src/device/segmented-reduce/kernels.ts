import { itemCount, positionIn } from '../../block/count.js';
import { uniformly } from '../../block/groups.js';
import { tileStates } from '../../block/states.js';
import { packStore } from '../../block/tile-scan.js';
import { summedIn, type TileInput, tileLoad } from '../../block/tile.js';
import { lifted, monoidValues, valueAt } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import type { ConstantOperand, Limit, Operand } from '../../codegen/shape.js';
import { onCarrier } from '../../iterators/monoids.js';
import type { Generator } from '../../launch/kernels.js';
import type { StatesShape } from '../../launch/states.js';
import blocks from './blocks.wgsl';
import listing from './listing.wgsl';
import long from './long.wgsl';
import mixed from './mixed.wgsl';
import queue from './queue.wgsl';
import source from './segments.wgsl';
import short from './short.wgsl';
import single from './single.wgsl';
import whole from './whole.wgsl';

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
    constants: { ROUNDS: tiling.rounds, PACK: tiling.items, COMMUTES: shape.commutes },
    needs: [tileLoad(program, shape, values), storing, ...bounds, itemCount(program, shape.limit)],
  });
}

/** Without `team`, a parameter has the lanes of a team. */
type WithTeams = SegmentsShape & { readonly team: number | undefined };
/** Without `states`, no segment is huge. */
type WithBlocks = SegmentsShape & { readonly states: StatesShape | undefined };

function byTeams({ team, tiling }: WithTeams, shared: Part): Part {
  const constants = { LEAST_TEAM: team ?? 1, TEAM_STEPS: Math.log2(team ?? Math.min(32, tiling.groups.lanes)) };
  const lanes = verbatim(`fn team_lanes() -> u32 { return ${team ? 'LEAST_TEAM' : 'parameters.team'}; }`);
  return part(short, { constants, needs: [shared, lanes] });
}

const NO_BLOCKS = `fn is_left_to_blocks(segment: u32, bounds: vec2u) -> bool { return false; }
fn work(workgroup: u32) { work_on_segments(workgroup); }`;

/** `work`, around `work_on_segments`. */
function byWorkgroups(program: Program, { monoid, tiling, states }: WithBlocks, shared: Part): Part {
  const { groups } = tiling;
  const agreeing = ['too_late', 'late_block'].map((name) => uniformly(name, groups));
  const sharing = states
    ? part(blocks, { needs: [tileStates(states, monoidValues(program, monoid, groups)), ...agreeing] })
    : verbatim(NO_BLOCKS);
  return part(whole, { constants: { SUMMED: summedIn(tiling) }, needs: [shared, sharing] });
}

export const shortKernel: Generator<WithTeams> = {
  name: 'segmented reduce: short',
  generate: (program, shape) => part(listing, { needs: [byTeams(shape, segments(program, shape)), part(queue)] }),
};

export const longKernel: Generator<WithBlocks> = {
  name: 'segmented reduce: long',
  generate: (program, shape) =>
    part(long, { needs: [byWorkgroups(program, shape, segments(program, shape)), part(queue)] }),
};

export const singleKernel: Generator<WithBlocks> = {
  name: 'segmented reduce: single',
  generate: (program, shape) => part(single, { needs: [byWorkgroups(program, shape, segments(program, shape))] }),
};

export const mixedKernel: Generator<WithTeams & WithBlocks> = {
  name: 'segmented reduce',
  generate(program, shape) {
    const shared = segments(program, shape);
    const agreeing = uniformly('long_count', shape.tiling.groups);
    return part(mixed, { needs: [byTeams(shape, shared), byWorkgroups(program, shape, shared), agreeing] });
  },
};
