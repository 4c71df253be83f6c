// A deterministic call takes steps: its tiles note their totals, one workgroup scans those, and the tiles read them.
import { runValues, type Values } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { MonoidShape } from '../../codegen/shape.js';
import { fieldWords, fromWords, toWords } from '../../elements/words.js';
import type { Generator } from '../../launch/kernels.js';
import type { Groups } from '../../tuning/traits.js';
import source from './prefixes.wgsl';

/** `note_total(tile, total)` and `noted_total(tile)`, on the binding `tile_totals`. */
export function notedTotals({ type }: Values): Part {
  const at = (word: number): string =>
    `&tile_totals[(parameters.first_tile + tile) * ${fieldWords(type).length}u + ${word}u]`;
  const stores = toWords(type, 'total').map((bits, word) => `atomicStore(${at(word)}, ${bits});`);
  return verbatim(`fn note_total(tile: u32, total: Value) { ${stores.join(' ')} }
fn noted_total(tile: u32) -> Value { return ${fromWords(type, (word) => `atomicLoad(${at(word)})`)}; }`);
}

export const prefixKernel: Generator<{ readonly monoid: MonoidShape; readonly groups: Groups }> = {
  name: 'by key: prefixes',
  generate(program, { monoid, groups }) {
    const values = runValues(program, monoid, groups);
    return part(source, { needs: [values.part, notedTotals(values)] });
  },
};
