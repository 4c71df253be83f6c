import { itemCount } from '../../block/count.js';
import { threadGroups } from '../../block/groups.js';
import { mergePath, slotTile } from '../../block/merge.js';
import { comparison, type OrderShape } from '../../block/order.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { readItems } from '../../codegen/read.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import type { Generator } from '../../launch/kernels.js';
import { type ColumnShape, type Inputs, keyReading, type Layout, slotReading, slotWriting } from './columns.js';
import runs from './runs.wgsl';
import splitting from './splits.wgsl';
import tiles from './tiles.wgsl';

export interface PassShape {
  readonly threads: number;
  readonly tile: number;
  /** The runs that merge into one. With 1, the kernel sorts each tile. */
  readonly ways: number;
  readonly order: OrderShape;
  readonly limit: Limit | undefined;
}

interface SplitsShape extends PassShape {
  readonly keys: Inputs<Operand>;
  readonly splits: Operand;
  readonly aligned: boolean;
}

interface TilesShape extends PassShape {
  readonly items: number;
  readonly slot: Layout;
  readonly columns: readonly ColumnShape[];
  readonly splits: Operand | undefined;
}

function shared(program: Program, { threads, tile, ways, order, limit }: PassShape, keys: Inputs<Operand>): Part {
  return part(runs, {
    constants: { TILE: tile, WAYS: ways, SORTS: keys.length === 1 },
    needs: [
      threadGroups({ kind: 'portable', lanes: 32, threads }),
      itemCount(program, limit),
      comparison(program, order),
    ],
  });
}

export const splitsKernel: Generator<SplitsShape> = {
  name: 'merge: splits',
  generate(program, shape) {
    const { keys, splits } = shape;
    const site = singleSite(program, 'index');
    writeItems(site, splits, { type: splits.type, items: () => () => 'entry' });
    const ends = verbatim(`${keyReading(program, keys)}\nfn store_split(index: u32, entry: vec4u) {\n${site.body}\n}`);
    return part(splitting, {
      constants: { ALIGNED: shape.aligned },
      needs: [shared(program, shape, keys), mergePath('keys'), ends],
    });
  },
};

export const tilesKernel: Generator<TilesShape> = {
  name: 'merge: tiles',
  generate(program, shape) {
    const { threads, items, slot: layout, columns, splits } = shape;
    const site = singleSite(program, 'index');
    const entry = splits ? readItems(site, splits)(0) : 'vec4u()';
    const needs = [
      shared(program, shape, (columns[0] as ColumnShape).inputs),
      slotTile({ threads, items, words: layout.words }, slotReading(program, columns, layout)),
      ...columns.map((column, at) => slotWriting(program, column, at, layout, items)),
      verbatim(`fn split_at(index: u32) -> vec4u {\n${site.body}\n  return ${entry};\n}`),
    ];
    return part(tiles, { constants: { ITEMS: items, HAS_VALUES: columns.length > 1 }, needs });
  },
};
