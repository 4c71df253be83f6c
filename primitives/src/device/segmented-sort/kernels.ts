import { itemCount, positionIn } from '../../block/count.js';
import { threadGroups } from '../../block/groups.js';
import { fourShares, mergePath, slotTile, type SlotTile } from '../../block/merge.js';
import { type Part, part } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import type { Generator } from '../../launch/kernels.js';
import { type Both, slotReading, type SlotShape, slotWriting } from './columns.js';
import counting from './counting.wgsl';
import moving from './items.wgsl';
import merging from './merge.wgsl';
import pieces from './pieces.wgsl';

export interface TileShape extends SlotShape {
  readonly tile: SlotTile;
  readonly outputs: Both<Operand> | undefined;
}

interface PiecesShape extends TileShape {
  readonly lists: boolean;
  /** Whether a piece that is alone in its batch gets a counting sort. */
  readonly counts: boolean;
  readonly spares: Both<Operand> | undefined;
  readonly offsets: Limit;
  readonly limit: Limit | undefined;
}

function shared(program: Program, shape: TileShape, merges: boolean): Part {
  const { tile, outputs } = shape;
  const groups = threadGroups({ kind: 'portable', lanes: 32, threads: tile.threads });
  return part(moving, {
    constants: { ITEMS: tile.items, MERGES: merges },
    needs: [
      slotTile(tile, groups, slotReading(program, shape)),
      slotWriting(program, 'output', shape, outputs, tile.items),
    ],
  });
}

const flipOf = ({ keyType: { layout }, descending }: TileShape): number =>
  ('signed' in layout && layout.signed ? 128 : 0) ^ (descending ? 255 : 0);

export const piecesKernel: Generator<PiecesShape> = {
  name: 'segmented sort: pieces',
  generate: (program, shape) =>
    part(pieces, {
      constants: {
        SEARCH_STEPS: Math.ceil(Math.log2(shape.tile.threads)),
        LISTS: shape.lists,
        COUNTS: shape.counts,
        HAS_OUTPUTS: shape.outputs !== undefined,
        HAS_SPARES: shape.spares !== undefined,
      },
      needs: [
        shared(program, shape, false),
        part(counting, { constants: { FLIP: flipOf(shape) } }),
        slotWriting(program, 'spare', shape, shape.spares, shape.tile.items),
        positionIn(program, 'offset_at', shape.offsets),
        itemCount(program, shape.limit),
      ],
    }),
};

export const mergeKernel: Generator<TileShape> = {
  name: 'segmented sort: merge',
  generate: (program, shape) =>
    part(merging, { needs: [shared(program, shape, true), mergePath('keys'), fourShares()] }),
};
