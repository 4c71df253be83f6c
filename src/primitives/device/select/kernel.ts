// Puts the select kernel together from its parts, for one attempt at one partition.
import { u32 } from '../../../elements/integers.js';
import { itemCount } from '../../block/count.js';
import { lookBack } from '../../block/look-back.js';
import { batchOf, type Column, itemsInPack, mover, packOf } from '../../block/movers.js';
import { ranking } from '../../block/rank.js';
import { counts } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { type Limit, type Operand, type OperatorShape, vectorsOf } from '../../codegen/shape.js';
import { Fetch, singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import type { Generator } from '../../launch/kernels.js';
import type { StatesShape } from '../../launch/states.js';
import type { Groups } from '../../tuning/traits.js';
import { MOST_HELD_WORDS, type SelectConfig, tileOf } from './config.js';
import { carried, deciderItems, decision, leaveCarry, neighbour } from './decider.js';
import mark from './mark.wgsl';
import recount from './recount.wgsl';
import select from './select.wgsl';

export interface SelectShape {
  readonly config: SelectConfig;
  readonly groups: Groups;
  readonly decider: Operand;
  readonly operator: OperatorShape;
  readonly compares: boolean;
  /** A column without an input moves the decider. */
  readonly columns: readonly { readonly input: Operand | undefined; readonly output: Operand }[];
  /** Absent if another partition follows. */
  readonly keptCount: Operand | undefined;
  readonly continues: boolean;
  /** The first of two parameters that bound the carry, if the partition has several attempts. */
  readonly carryBounds: number | undefined;
  readonly states: StatesShape | undefined;
  readonly limit: Limit | undefined;
}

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
  const movers = shape.columns.map(({ input, output }, index) => {
    const column: Column<Operand> = { input: input ?? decider, output };
    const held = canHold && !input && itemsInPack(column, ipt) === items;
    if (held) batch = rounds;
    return mover(moving, `column${index}`, column, held ? packs : undefined);
  });
  const each = (call: string): string => movers.map((_, index) => `column${index}_${call};`).join(' ');
  const columns = `fn columns_begin(tile: u32) { ${each('begin(tile)')} }
fn columns_finish(tile: u32, position: u32, kept: u32) { ${each('finish(tile, position, kept)')} }`;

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

export const selectKernel: Generator<SelectShape> = {
  name: 'select',
  generate(program, shape) {
    const { config, groups, states, limit } = shape;
    const prefix = lookBack({ groups, values: counts, states, window: config.lb, recompute: part(recount) });
    const rank = ranking(groups, tileOf(config), prefix);
    return part(select, {
      constants: {
        KEEPS_FIRST: shape.compares && !shape.continues,
        TRIES_CHUNKS: shape.carryBounds !== undefined,
        LIMITED: limit !== undefined,
      },
      needs: [
        ...dataParts(program, shape, rank),
        rank,
        prefix,
        partitionEnds(program, shape),
        itemCount(program, limit),
      ],
    });
  },
};
