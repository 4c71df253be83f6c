// What the kernels of selects and of the algorithms by key share, for one attempt at one partition.
import { itemCount } from '../../block/count.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import type { Limit, Operand, OperatorShape } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import { u32 } from '../../elements/integers.js';
import type { KnownTest } from '../../iterators/operators.js';
import type { StatesShape } from '../../launch/states.js';
import type { Groups } from '../../tuning/traits.js';
import { leaveCarry } from './carry.js';
import source from './frame.wgsl';
import type { Side } from './job.js';

export interface Frame {
  readonly groups: Groups;
  readonly decider: Operand;
  readonly operator: OperatorShape;
  readonly compares: boolean;
  /** What the operator does, if that can be done to whole words of the decider. */
  readonly wordwise: KnownTest['kind'] | undefined;
  /** A column without an input moves the decider. */
  readonly columns: readonly { readonly input: Operand | undefined; readonly output: Operand; readonly side: Side }[];
  /** Absent if another partition follows. */
  readonly keptCount: Operand | undefined;
  readonly continues: boolean;
  /** The first of two parameters that bound the carry, unless it is 0. */
  readonly carryBounds: number | undefined;
  readonly triesChunks: boolean;
  readonly states: StatesShape | undefined;
  readonly limit: Limit | undefined;
}

function partitionEnds(program: Program, { keptCount, decider, carryBounds }: Frame): Part {
  const site = singleSite(program, '0u');
  program.use(u32);
  if (keptCount) writeItems(site, keptCount, { type: u32, items: () => () => 'kept' });
  else site.body.add(leaveCarry(decider.type));
  const bound = (index: number): string => (carryBounds === undefined ? '0u' : program.word(carryBounds + index));
  return verbatim(`fn least_carry() -> u32 { return ${bound(0)}; }
fn most_carry() -> u32 { return ${bound(1)}; }
fn finish_partition(kept: u32) {\n${site.body}\n}`);
}

/** `open_tile` and `finish_partition`. They need a look-back. */
export function framing(program: Program, frame: Frame): Part {
  const constants = {
    KEEPS_FIRST: frame.compares && !frame.continues,
    TRIES_CHUNKS: frame.triesChunks,
    LIMITED: frame.limit !== undefined,
  };
  return part(source, { constants, needs: [partitionEnds(program, frame), itemCount(program, frame.limit)] });
}
