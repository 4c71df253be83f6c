import { itemCount, positionIn } from '../../block/count.js';
import { threadGroups } from '../../block/groups.js';
import { fourRuns, slotTile } from '../../block/merge.js';
import { comparison, mayHang, type OrderShape } from '../../block/order.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readItems } from '../../codegen/read.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import { singleSite, type Site } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import type { Generator } from '../../launch/kernels.js';
import {
  type ColumnShape,
  type Inputs,
  keyReading,
  type Layout,
  packReading,
  slotOrder,
  slotWriting,
} from './columns.js';
import runs from './runs.wgsl';
import shares from './shares.wgsl';
import splitting from './splits.wgsl';
import tiles from './tiles.wgsl';

export interface PassShape {
  readonly tile: number;
  /** The runs that merge into one. With 1, the kernel sorts each tile. */
  readonly ways: number;
  readonly order: OrderShape;
  readonly limit: Limit | undefined;
  /** That of the second input. */
  readonly cut?: Limit;
}

interface SplitsShape extends PassShape {
  readonly keys: Inputs<Operand>;
  readonly splits: Operand;
}

interface TilesShape extends PassShape {
  readonly threads: number;
  readonly items: number;
  /** The items that a thread loads and stores at once. */
  readonly pack: number;
  readonly slot: Layout;
  readonly columns: readonly ColumnShape[];
  readonly splits: Operand | undefined;
}

/** Few, so that the searches spread over the whole GPU. */
export const SPLIT_THREADS = 64;

function shared(program: Program, shape: PassShape, keys: Inputs<Operand>, threads: number): Part {
  const groups = threadGroups({ kind: 'portable', lanes: 32, threads });
  const needs = [groups, itemCount(program, shape.limit), comparison(program, shape.order), fourRuns()];
  if (shape.cut) needs.push(positionIn(program, 'cut_at', shape.cut));
  const constants = { TILE: shape.tile, WAYS: shape.ways, TWO_INPUTS: keys.length > 1, CUTS: !!shape.cut };
  return part(runs, { constants, needs });
}

/** An entry of the splits has four words. */
const entrySite = (program: Program): Site => ({ ...singleSite(program, 'index'), items: 4, real: '15u' });

export const splitsKernel: Generator<SplitsShape> = {
  name: 'merge: splits',
  generate(program, shape) {
    const { keys, splits } = shape;
    const site = entrySite(program);
    writeItems(site, splits, { type: splits.type, items: () => (word) => `entry[${word}]` });
    const ends = verbatim(`${keyReading(program, keys)}
fn run_key(index: u32, real: bool) -> ${keys[0].type.wgsl.type} { return key_in(index, false, real); }
fn store_split(index: u32, entry: vec4u) {\n${site.body}\n}`);
    return part(splitting, { constants: { PROBES: 3 }, needs: [shared(program, shape, keys, SPLIT_THREADS), ends] });
  },
};

export const tilesKernel: Generator<TilesShape> = {
  name: 'merge: tiles',
  generate(program, shape) {
    const { threads, items, pack, slot, columns, splits } = shape;
    const { words, offsets } = slot;
    const keys = (columns[0] as ColumnShape).inputs;
    const site = entrySite(program);
    const entry = splits ? everyItem(site, readItems(site, splits)) : [];
    const guards = mayHang(shape.order.less) || offsets.length === 0;
    const needs = [
      shared(program, shape, keys, threads),
      part(shares),
      slotTile({ threads, items, words, checks: true, packed: false, guards }),
      ...slotWriting(program, columns, slot, pack, items),
      verbatim(`${slotOrder(program, keys, slot)}
${packReading(program, 'pack', columns, slot, pack)}
${packReading(program, 'item', columns, slot, 1)}
fn split_at(index: u32) -> vec4u {\n${site.body}\n  return vec4u(${entry});\n}`),
    ];
    const constants = {
      PACK: pack,
      PACK_BITS: Math.log2(pack),
      ITEMS: items,
      ROUNDS: Math.ceil(items / pack),
      TURN_LANES: 32 / pack / (words === 2 ? 2 : 1),
      HOLDS: offsets.length > 0,
      INDEXES: offsets.length < columns.length,
    };
    return part(tiles, { constants, needs });
  },
};
