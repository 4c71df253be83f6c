import { type Part, part, verbatim } from '../codegen/part.js';
import { packSums, type TileInput } from './tile.js';
import { packsOf } from './values.js';

/** `Total`, which is the carrier, and if that has an f64, `running_totals`. `ROLLS` tells. */
export function runningTotals({ tiling: { items }, monoid }: Omit<TileInput, 'input'>): Part {
  const source = packsOf(monoid.carrier)?.running;
  const constants = {
    PACK: items,
    STRIDE: items % 4 ? 1 : items / 4,
    ROLLS: !!source,
    IS_SUM: packSums(monoid, items),
  };
  return part(source ?? '', { constants, needs: [verbatim(`alias Total = ${monoid.carrier.wgsl.type};`)] });
}
