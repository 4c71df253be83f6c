// What the kernels of selects and of the algorithms by key share, for one attempt at one partition.
import { u32 } from '../../../elements/integers.js';
import { itemCount } from '../../block/count.js';
import { batchOf, type Column, itemsInPack, mover, packOf } from '../../block/movers.js';
import { ranking } from '../../block/rank.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { type Limit, type Operand, type OperatorShape, vectorsOf } from '../../codegen/shape.js';
import { Fetch, singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import type { StatesShape } from '../../launch/states.js';
import type { Groups } from '../../tuning/traits.js';
import { MOST_HELD_WORDS, type SelectConfig, tileOf } from './config.js';
import { carried, deciderItems, decision, leaveCarry, neighbour } from './decider.js';
import frame from './frame.wgsl';
import { isMoved, isTwoWay, type Side } from './job.js';
import mark from './mark.wgsl';

export interface SelectShape {
  readonly config: SelectConfig;
  readonly groups: Groups;
  readonly decider: Operand;
  readonly operator: OperatorShape;
  readonly compares: boolean;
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

/** Where a tile's items go among the positions that the attempt writes, and how many they are. */
const KEPT = 'before - least_carry(), kept';
const REJECTED = 'tile * TILE + most_carry() - before, min(count - tile * TILE, TILE) - kept';

/** The parts that read the data: `mark`, and the movers behind `columns_begin` and `columns_finish`. */
function dataParts(program: Program, shape: SelectShape, rank: Part): Part[] {
  const { decider, compares, continues } = shape;
  const { ipt, wif, swt, hold } = shape.config;
  const leafSizes = vectorsOf(decider).map(({ type }) => type.size);
  const items = packOf(leafSizes.length > 0 ? Math.max(...leafSizes) : decider.type.size, ipt);
  const rounds = ipt / items;
  const [packs, single] = [new Fetch('decider'), new Fetch('single')];
  const reading = [deciderItems(program, packs, decider, items), deciderItems(program, single, decider, 1)];

  const canHold = hold !== 0 && rounds * packs.words <= MOST_HELD_WORDS;
  const moving = { program, rank, itemsPerThread: ipt, wordsInFlight: wif, stageWords: swt };
  let batch = batchOf(rounds, packs.words, wif);
  const moved = shape.columns.filter(isMoved);
  const movers = moved.map(({ input, output, side }, index) => {
    const column: Column<Operand> = { input: input ?? decider, output };
    const held = canHold && !input && itemsInPack(column, ipt) === items;
    if (held) batch = rounds;
    return mover(moving, `column${index}`, column, side === 'kept' ? 0 : 1, held ? packs : undefined);
  });
  const each = (call: (side: Side) => string): string =>
    moved.map(({ side }, index) => `column${index}_${call(side)};`).join(' ');
  const columns = `fn columns_begin(tile: u32) { ${each(() => 'begin(tile)')} }
fn columns_finish(tile: u32, count: u32, before: u32, kept: u32) { ${each((side) => `finish(tile, ${side === 'kept' ? KEPT : REJECTED})`)} }`;

  const marking = part(mark, {
    constants: {
      DECIDER_PACK: items,
      DECIDER_ROUNDS: rounds,
      DECIDER_BATCH: batch,
      COMPARES: compares,
      CONTINUES: continues,
    },
    needs: [
      // Only now are the fetches complete: a column may have joined one.
      verbatim(`${packs}\n${single}`, ...reading),
      decision(program, decider.type, shape.operator, compares),
      neighbour(decider.type, shape.groups),
      carried(decider.type, continues),
      rank,
    ],
  });
  return [marking, verbatim(columns, ...movers)];
}

function partitionEnds(program: Program, { keptCount, decider, carryBounds }: SelectShape): Part {
  const site = singleSite(program, '0u');
  program.use(u32);
  if (keptCount) writeItems(site, keptCount, { type: u32, items: () => () => 'kept' });
  else site.body.add(leaveCarry(decider.type));
  const bound = (index: number): string => (carryBounds === undefined ? '0u' : program.word(carryBounds + index));
  return verbatim(`fn least_carry() -> u32 { return ${bound(0)}; }
fn most_carry() -> u32 { return ${bound(1)}; }
fn finish_partition(kept: u32) {\n${site.body}\n}`);
}

/** `open_tile`, `mark`, `rank`, the columns and `finish_partition`. They need a look-back, and `post_count`. */
export function selectFrame(program: Program, shape: SelectShape): Part {
  const { config, groups, limit } = shape;
  const rank = ranking(groups, tileOf(config), isTwoWay(shape.columns) ? 2 : 1);
  return part(frame, {
    constants: {
      KEEPS_FIRST: shape.compares && !shape.continues,
      TRIES_CHUNKS: shape.triesChunks,
      LIMITED: limit !== undefined,
    },
    needs: [...dataParts(program, shape, rank), rank, partitionEnds(program, shape), itemCount(program, limit)],
  });
}
