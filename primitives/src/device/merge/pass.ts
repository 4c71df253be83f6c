// The dispatches of one pass, which merges runs or sorts tiles.
import { type OrderOptions, orderShape } from '../../block/order.js';
import type { Operand } from '../../codegen/shape.js';
import { u32 } from '../../elements/integers.js';
import { deviceLeaves, writeAccesses } from '../../iterators/accesses.js';
import { FIRST_ONLY, splitAtChunks } from '../../iterators/ranges.js';
import type { DeviceLeaf, Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import { widestAccess } from '../../vectors/buffers.js';
import { type Inputs, layoutOf } from './columns.js';
import { type MergeConfig, tileOf } from './config.js';
import { type PassShape, SPLIT_THREADS, splitsKernel, tilesKernel } from './kernels.js';

/** Keys or values. One kernel must be able to reach all of an input. */
export interface MergedColumn {
  readonly inputs: Inputs<Sequence>;
  readonly output: Sequence;
}

interface MergePass {
  /** The keys, and any values. */
  readonly columns: readonly MergedColumn[];
  /** The items of each input. The call's `deviceCount` limits the first. */
  readonly counts: Inputs<number>;
  readonly config: MergeConfig;
  /** For a sort: the length of its sorted runs, or 1 before there are any. */
  readonly run?: number;
  /** For a block of a longer range: where it starts among the items that `deviceCount` limits. */
  readonly start?: number;
  /** Of the second input, only the first `sure` items count, and those after them that `deviceCount` has from `start` on. */
  readonly cut?: { readonly sure: number; readonly start: number };
}

const writtenBy = (columns: readonly MergedColumn[]): DeviceLeaf[] =>
  columns.flatMap(({ output }) => deviceLeaves(writeAccesses(output)));

export function mergePass(call: Call, { columns, counts, config, run = 0, start = 0, cut }: MergePass): void {
  const [count, second = 0] = counts;
  const total = count + second;
  const keys = columns[0] as MergedColumn;
  const slot = layoutOf(columns.map(({ inputs }) => inputs[0].type));
  const [ways, tile] = [run === 1 ? 1 : config.ways, tileOf(config)];
  const tiles = Math.ceil(total / tile);
  const entries = { start: 0, count: 8 * tiles + 4 };
  const splits = call.scratch.vector('merge splits', u32, entries.count);
  const { mostWorkgroups } = call.traits;

  const inputsOf = (args: Arguments, { inputs }: MergedColumn, singly: boolean): Inputs<Operand> =>
    inputs.map((input, at) =>
      args.operand(input as Sequence, { start: 0, count: counts[at] || 1, singly }),
    ) as unknown as Inputs<Operand>;
  function shapeOf(args: Arguments, firstTile: number): PassShape {
    args.parameter('second', second);
    args.parameter('run', run);
    args.parameter('first_tile', firstTile);
    const limit = args.count({ start, count }, call.limit);
    const order = orderShape(args, keys.inputs[0].type, call.options as OrderOptions);
    if (!cut || !call.limit) return { tile, ways, order, limit };
    args.parameter('sure', cut.sure);
    return { tile, ways, order, limit, cut: args.positions(call.limit, FIRST_ONLY, cut.start) };
  }

  // The one tile of a short merge takes all of both runs.
  const searched = ways > 1 && tiles > 1 ? tiles : 0;
  for (const range of splitAtChunks([], searched, (SPLIT_THREADS - 1) * mostWorkgroups)) {
    const args = new Arguments();
    const shape = {
      ...shapeOf(args, range.start),
      keys: inputsOf(args, keys, true),
      splits: args.output(splits, entries),
    };
    call.dispatch(splitsKernel, args, shape, Math.ceil(range.count / (SPLIT_THREADS - 1)));
  }

  // A thread moves whole words of each output at once. Packs of wider slots are slower than single ones.
  const toFill = writtenBy(columns.slice(0, slot.offsets.length)).map(({ type }) => 4 / widestAccess(type.size));
  const pack = Math.max(slot.words === 1 ? 4 : 1, ...toFill);
  for (const range of splitAtChunks(writtenBy(columns), total, Infinity)) {
    const args = new Arguments();
    const end = range.start + range.count;
    const [firstTile, endTile] = [Math.floor(range.start / tile), Math.ceil(end / tile)];
    // A workgroup that sorts gains nothing by loading ahead.
    const workgroups = Math.min(endTile - firstTile, ways > 1 ? config.wgs : Infinity, mostWorkgroups);
    args.parameter('end_tile', endTile);
    args.parameter('workgroups', workgroups);
    args.parameter('written_from', range.start);
    args.parameter('written_end', end);
    const operands = columns.map((column, at) => {
      const singly = pack === 1 || at >= slot.offsets.length;
      const output = args.output(column.output, { ...range, lead: singly ? 0 : range.start % pack, singly });
      return { inputs: inputsOf(args, column, singly), output };
    });
    const shape = {
      ...shapeOf(args, firstTile),
      threads: config.bs,
      items: config.ipt,
      pack,
      slot,
      columns: operands,
      splits: ways > 1 ? args.operand(splits, entries) : undefined,
    };
    call.dispatch(tilesKernel, args, shape, workgroups);
  }
}
