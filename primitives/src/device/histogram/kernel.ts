import { itemCount } from '../../block/count.js';
import { packLoad, type Tiling } from '../../block/packs.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readWords } from '../../codegen/read.js';
import type { Limit, Operand, VectorOperand } from '../../codegen/shape.js';
import { Body, Fetch } from '../../codegen/site.js';
import { wordsOf } from '../../elements/words.js';
import byBin from './by-bin.wgsl';
import byValue from './by-value.wgsl';
import { MERGED_BINS, type Tallies } from './config.js';
import source from './count.wgsl';
import cached from './tallies-cached.wgsl';
import sliced from './tallies-sliced.wgsl';

export interface CountShape<Binning> {
  readonly tiling: Tiling;
  readonly tallies: Tallies;
  /** Whether one workgroup does all, and so clears the bins itself. */
  readonly isAlone: boolean;
  readonly input: Operand;
  readonly bins: VectorOperand;
  readonly limit: Limit | undefined;
  readonly binning: Binning;
}

/** For a binning that needs no workgroup memory. */
export const UNPREPARED = 'fn prepare_bins() {}';

/** The kernel around a part that has `prepare_bins()` and `bin_of(item, which)`. Bits above a narrow item are arbitrary. */
export function counting(program: Program, shape: CountShape<unknown>, binning: Part, binsOfItem = 1): Part {
  const { tiling, tallies, input } = shape;
  const { size } = input.type;
  const fetch = new Fetch('input');
  const site = { program, body: new Body(), fetch, items: tiling.items, pack: 'pack', real: 'real' };
  const [word, words] = [readWords(site, input), wordsOf(input.type)];
  const items = everyItem(site, (item) => {
    const [first, skipped] = [(item * size) >> 2, (item * size) & 3];
    return `Item(${Array.from({ length: words }, (_, index) => `${word(first + index)} >> ${8 * skipped}u`)})`;
  });
  const bins = program.span(shape.bins);
  const ends = verbatim(`fn input_items(loaded: input_Loaded, pack: u32, real: u32) -> array<Item, PACK> {
${site.body}
  return array<Item, PACK>(${items});
}
fn clear_bin(bin: u32) { ${shape.isAlone ? bins.merge(`${bins.base(4)} + bin`, '~0u', '0u') : ''} }
fn add_to_bin(bin: u32, amount: u32) { ${bins.add(`${bins.base(4)} + bin`, 'amount')} }`);
  const memory = part(tallies.kind === 'cached' ? cached : sliced, {
    constants: {
      SLOTS: tallies.slots,
      COPIES: tallies.copies,
      SLICED: tallies.kind === 'sliced',
      HAS_SPARE: !!tallies.hasSpare,
    },
  });
  const keying = part(size === 1 ? byValue : byBin, { constants: { MERGED_BINS, BINS_OF_ITEM: binsOfItem } });
  return part(source, {
    constants: { ROUNDS: tiling.rounds, PACK: tiling.items, ITEM_WORDS: words, ALONE: shape.isAlone },
    needs: [packLoad(fetch, tiling), ends, memory, keying, binning, itemCount(program, shape.limit)],
  });
}
