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
import collect from './collect.wgsl';
import { MERGED_BINS, MOST_COLLECTED, type Tallies } from './config.js';
import source from './count.wgsl';
import cached from './tallies-cached.wgsl';
import sliced from './tallies-sliced.wgsl';

/** How tallies reach the bins: from the only workgroup, through collect.wgsl, or by additions to cleared ones. */
export type Ending = 'alone' | 'collected' | 'added';

export interface CountShape<Binning> {
  readonly tiling: Tiling;
  readonly tallies: Tallies;
  readonly ending: Ending;
  readonly input: Operand;
  readonly bins: VectorOperand;
  readonly limit: Limit | undefined;
  readonly binning: Binning;
}

/** For a binning that needs no workgroup memory. */
export const UNPREPARED = 'fn prepare_bins() {}';

/** The kernel around a part that has `prepare_bins()` and `bin_of(item, which)`. Bits above a narrow item are arbitrary. */
export function counting(program: Program, shape: CountShape<unknown>, binning: Part, binsOfItem = 1): Part {
  const { tiling, tallies, input, ending } = shape;
  const { size } = input.type;
  const fetch = new Fetch('input');
  const site = { program, body: new Body(), fetch, items: tiling.items, pack: 'pack', real: 'real' };
  const [wordAt, words] = [readWords(site, input), wordsOf(input.type)];
  const items = everyItem(site, (item) => {
    const [first, skipped] = [(item * size) >> 2, (item * size) & 3];
    return `Item(${Array.from({ length: words }, (_, index) => `${wordAt(first + index)} >> ${8 * skipped}u`)})`;
  });
  const bins = program.span(shape.bins);
  const word = `${bins.base(4)} + bin`;
  const ends = verbatim(`fn input_items(loaded: input_Loaded, pack: u32, real: u32) -> array<Item, PACK> {
${site.body}
  return array<Item, PACK>(${items});
}
fn write_bin(bin: u32, amount: u32) { ${ending === 'added' ? bins.add(word, 'amount') : bins.store(4, word, 'amount')} }`);
  const adding =
    ending === 'collected'
      ? part(collect, { constants: { MOST_COLLECTED } })
      : verbatim('fn add_to_bin(bin: u32, amount: u32) { write_bin(bin, amount); }');
  const memory = part(tallies.kind === 'cached' ? cached : sliced, {
    constants: {
      SLOTS: tallies.slots,
      COPIES: tallies.copies,
      SLICED: tallies.kind === 'sliced',
      HAS_SPARE: !!tallies.hasSpare,
      BY_VALUE: size === 1 && tallies.kind === 'whole',
    },
  });
  const keying = part(size === 1 ? byValue : byBin, { constants: { MERGED_BINS, BINS_OF_ITEM: binsOfItem } });
  return part(source, {
    constants: { ROUNDS: tiling.rounds, PACK: tiling.items, ITEM_WORDS: words },
    needs: [packLoad(fetch, tiling), ends, adding, memory, keying, binning, itemCount(program, shape.limit)],
  });
}
