// The dispatches of one pass, which merges runs or sorts tiles.
import { type OrderOptions, orderShape } from '../../block/order.js';
import type { Operand } from '../../codegen/shape.js';
import { u128 } from '../../elements/integers.js';
import { deviceLeaves, writeAccesses } from '../../iterators/accesses.js';
import { splitAtChunks } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import { widestAccess } from '../../vectors/buffers.js';
import { type Inputs, layoutOf } from './columns.js';
import { type MergeConfig, tileOf } from './config.js';
import { type PassShape, splitsKernel, tilesKernel } from './kernels.js';

/** Keys or values. One kernel must be able to reach all of an input. */
export interface MergedColumn {
  readonly inputs: Inputs<Sequence>;
  readonly output: Sequence;
}

export interface MergePass {
  /** The keys, and any values. */
  readonly columns: readonly MergedColumn[];
  /** The items of each input. The call's `deviceCount` limits the first. */
  readonly counts: Inputs<number>;
  readonly order: OrderOptions<never>;
  readonly config: MergeConfig;
  /** For a sort: the length of its sorted runs, or 1 before there are any. */
  readonly run?: number;
  /** Starts with the last tile. */
  readonly backwards?: boolean;
}

/** The items that fill whole words of an output. */
function packOf(output: Sequence): number {
  return Math.max(1, ...deviceLeaves(writeAccesses(output)).map(({ type }) => 4 / widestAccess(type.size)));
}

export function mergePass(call: Call, { columns, counts, order, config, run = 0, backwards }: MergePass): void {
  const [count, second = 0] = counts;
  const total = count + second;
  const keys = columns[0] as MergedColumn;
  const types = columns.map(({ inputs }) => inputs[0].type);
  const layout = layoutOf(types, config.cw);
  const [ways, times] = run === 1 ? [1, config.first] : [config.ways, 1];
  const tile = times * tileOf(config);
  const tiles = Math.ceil(total / tile);
  const entries = { start: 0, count: 2 * tiles + 1 };
  const splits = ways > 1 ? call.scratch.vector('merge splits', u128, entries.count) : undefined;
  const { mostWorkgroups } = call.traits;

  function begin(): { args: Arguments; operands: (column: MergedColumn) => Inputs<Operand> } {
    const args = new Arguments();
    args.parameter('second', second);
    args.parameter('run', run);
    const operands = ({ inputs }: MergedColumn): Inputs<Operand> =>
      inputs.map((input, at) =>
        args.operand(input as Sequence, { start: 0, count: counts[at] || 1, singly: true }),
      ) as unknown as Inputs<Operand>;
    return { args, operands };
  }
  const common = (args: Arguments): Omit<PassShape, 'threads'> => ({
    tile,
    ways,
    order: orderShape(args, keys.inputs[0].type, order),
    limit: args.count({ start: 0, count }, call.limit),
  });

  // The one tile of a short merge takes all of both runs.
  const searched = splits && (run > 0 || tiles > 1) ? Math.ceil(tiles / (config.sbs - 1)) : 0;
  for (const range of splitAtChunks([], searched, mostWorkgroups)) {
    const { args, operands } = begin();
    args.parameter('first_workgroup', range.start);
    const own = {
      aligned: config.al > 0,
      threads: config.sbs,
      keys: operands(keys),
      splits: args.output(splits as Sequence, entries),
    };
    call.dispatch(splitsKernel, args, { ...common(args), ...own }, range.count);
  }

  const written = columns.flatMap(({ output }) => deviceLeaves(writeAccesses(output)));
  for (const { start, count: length } of splitAtChunks(written, total, tile * (mostWorkgroups - 1))) {
    const { args, operands } = begin();
    const [first, last] = [Math.floor(start / tile), Math.floor((start + length - 1) / tile)];
    args.parameter('first_tile', backwards ? last : first);
    args.parameter('direction', backwards ? -1 : 1);
    args.parameter('written_from', start);
    args.parameter('written_end', start + length);
    const shapes = columns.map((column, at) => {
      const pack = at < layout.offsets.length ? packOf(column.output) : 1;
      const coverage = { start, count: length, lead: start % pack, singly: pack === 1 };
      return { inputs: operands(column), output: args.output(column.output, coverage), pack };
    });
    const own = { threads: times * config.bs, items: config.ipt, slot: layout, columns: shapes };
    const shape = { ...common(args), ...own, splits: splits && args.operand(splits, entries) };
    call.dispatch(tilesKernel, args, shape, last - first + 1);
  }
}
