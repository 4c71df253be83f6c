// Puts the select kernel together from its parts.
import { lookBack, walkOfCounts } from '../../block/look-back.js';
import { batchOf, type Column, itemsInPack, mover, packOf } from '../../block/movers.js';
import { ranking } from '../../block/rank.js';
import { counts } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { type Operand, vectorsOf } from '../../codegen/shape.js';
import type { Generator } from '../../launch/kernels.js';
import { MOST_HELD_WORDS, type SelectConfig, tileOf } from './config.js';
import { deciding } from './decider.js';
import { type Frame, framing } from './frame.js';
import { isTwoWay, type Side } from './job.js';
import mark from './mark.wgsl';
import recount from './recount.wgsl';
import select from './select.wgsl';

interface SelectShape {
  readonly frame: Frame;
  readonly config: SelectConfig;
}

/** Where a tile's items go among the positions that the attempt writes, and how many they are. */
const KEPT = 'before - least_carry(), kept';
const REJECTED = 'tile * TILE + most_carry() - before, min(count - tile * TILE, TILE) - kept';

/** The parts that read the data: `mark`, and the movers behind `columns_begin` and `columns_finish`. */
function dataParts(program: Program, { frame, config }: SelectShape, rank: Part): Part[] {
  const { decider } = frame;
  const { ipt, wif, swt, hold } = config;
  const leafSizes = vectorsOf(decider).map(({ type }) => type.size);
  const items = packOf(leafSizes.length > 0 ? Math.max(...leafSizes) : decider.type.size, ipt);
  const rounds = ipt / items;
  const { packs, complete } = deciding(program, frame, items);

  const canHold = hold !== 0 && rounds * packs.words <= MOST_HELD_WORDS;
  const moving = { program, rank, itemsPerThread: ipt, wordsInFlight: wif, stageWords: swt };
  let batch = batchOf(rounds, packs.words, wif);
  const movers = frame.columns.map(({ input, output, side }, index) => {
    const column: Column<Operand> = { input: input ?? decider, output };
    const held = canHold && !input && itemsInPack(column, ipt) === items;
    if (held) batch = rounds;
    return mover(moving, `column${index}`, column, side === 'kept' ? 0 : 1, held ? packs : undefined);
  });
  const each = (call: (side: Side) => string): string =>
    frame.columns.map(({ side }, index) => `column${index}_${call(side)};`).join(' ');
  const columns = `fn columns_begin(tile: u32) { ${each(() => 'begin(tile)')} }
fn columns_finish(tile: u32, count: u32, before: u32, kept: u32) { ${each((side) => `finish(tile, ${side === 'kept' ? KEPT : REJECTED})`)} }`;

  const constants = { DECIDER_ROUNDS: rounds, DECIDER_BATCH: batch };
  return [part(mark, { constants, needs: [complete(), rank] }), verbatim(columns, ...movers)];
}

export const selectKernel: Generator<SelectShape> = {
  name: 'select',
  generate(program, shape) {
    const { frame, config } = shape;
    const { groups, states } = frame;
    const prefix = lookBack(walkOfCounts, {
      groups,
      values: counts,
      states,
      window: config.lb,
      recompute: part(recount),
    });
    const hasSingleItems = [frame.decider, ...frame.columns.map(({ output }) => output)].some(
      ({ type }) => type.size > 2,
    );
    const sides = isTwoWay(frame.columns) ? 2 : 1;
    const rank = ranking({ groups, tile: tileOf(config), sides, hasSingleItems }, prefix);
    return part(select, { needs: [...dataParts(program, shape, rank), framing(program, frame)] });
  },
};
