import { itemCount } from '../../block/count.js';
import { lookBack, walkOfValues } from '../../block/look-back.js';
import { runningTotals } from '../../block/running.js';
import { tileScan } from '../../block/tile-scan.js';
import type { TileInput } from '../../block/tile.js';
import { lifted, monoidValues, valueAt } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import type { ConstantOperand, Limit, Operand } from '../../codegen/shape.js';
import { fromWords, toWords } from '../../elements/words.js';
import { onCarrier } from '../../iterators/monoids.js';
import type { Generator } from '../../launch/kernels.js';
import type { StatesShape } from '../../launch/states.js';
import { roundStore, type Storing } from '../staging.js';
import recompute from './recompute.wgsl';
import source from './scan.wgsl';

export interface ScanShape extends TileInput, Storing {
  readonly output: Operand;
  readonly exclusive: boolean;
  readonly initial: ConstantOperand | undefined;
  /** What comes before each tile, if that is known beforehand. Otherwise the tiles look back. */
  readonly prefixes: Operand | undefined;
  readonly states: StatesShape | undefined;
  readonly window: number;
  readonly defers: boolean;
  /** Whether items wait in registers as values, or as the words that were loaded. */
  readonly holdsValues: boolean;
  /** Whether a dispatch has left its total for this one, and whether this one leaves its own. */
  readonly continues: boolean;
  readonly isContinued: boolean;
  readonly limit: Limit | undefined;
}

/** `before_tile(tile)`, `from_start(total)` and `leave_carry(total)`. */
function ends(program: Program, { monoid, initial, prefixes, continues, isContinued }: ScanShape): Part {
  const { carrier } = monoid;
  const within = prefixes ? 'prefix_at(tile)' : 'total_before(tile)';
  const start = continues
    ? fromWords(carrier, (word) => `header_word(${word}u)`)
    : initial && lifted(program, monoid, initial.type, program.constant(initial));
  const stores = isContinued
    ? toWords(carrier, 'total').map((bits, word) => `leave_header_word(${word}u, ${bits});`)
    : [];
  return verbatim(
    `fn before_tile(tile: u32) -> Value { return ${within}; }
fn from_start(total: Value) -> Value { return ${start ? `combine(${start}, total)` : 'total'}; }
fn leave_carry(total: Value) { ${stores.join(' ')} }`,
    ...(prefixes ? [valueAt(program, 'prefix_at', onCarrier(monoid), prefixes)] : []),
  );
}

export const scanKernel: Generator<ScanShape> = {
  name: 'scan',
  generate(program, shape) {
    const { tiling, monoid, input, states, window, defers, limit } = shape;
    const { groups } = tiling;
    const values = monoidValues(program, monoid, groups);
    const tiles = tileScan(program, shape, values);
    const helper = part(recompute, { needs: [tiles, valueAt(program, 'item_at', monoid, input)] });
    const prefix = lookBack(walkOfValues, { groups, values, states, window, defers, recompute: helper });
    const storing = roundStore(program, shape, shape.output);
    return part(source, {
      constants: {
        ROUNDS: tiling.rounds,
        PACK: tiling.items,
        EXCLUSIVE: shape.exclusive,
        HOLDS_VALUES: shape.holdsValues,
        LIMITED: limit !== undefined,
      },
      needs: [
        tiles,
        values.part,
        prefix,
        ends(program, shape),
        runningTotals(shape),
        storing,
        itemCount(program, limit),
      ],
    });
  },
};
