import { itemCount } from '../../block/count.js';
import { threadGroups, uniformly } from '../../block/groups.js';
import { fourShares, slotTile } from '../../block/merge.js';
import { orderedForm } from '../../block/ordered.js';
import { part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readWords } from '../../codegen/read.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import type { Constants } from '../../codegen/trim.js';
import { writeItems } from '../../codegen/write.js';
import type { ElementType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { unpack, type Words, wordsOf } from '../../elements/words.js';
import { copiesBitwise } from '../../iterators/sequence.js';
import type { Generator } from '../../launch/kernels.js';
import entries from './entries.wgsl';
import filter from './filter.wgsl';
import maxima from './maxima.wgsl';
import merges from './merges.wgsl';
import results from './results.wgsl';
import rows from './rows.wgsl';
import select from './select.wgsl';
import tiles from './tiles.wgsl';

/** What sets a kernel apart from the others of its kind. */
export interface Variant {
  readonly threads: number;
  /** The entries of a thread. */
  readonly items?: number;
  /** The keys that it loads at once. */
  readonly pack?: number;
  readonly constants?: Constants;
}

export interface TopKShape extends Variant {
  readonly type: ElementType;
  readonly input: Operand | undefined;
  readonly limit: Limit | undefined;
  /** The words of the entries that it reads. */
  readonly stored: Operand | undefined;
  /** The words of the entries that it writes, or the keys and the indices. */
  readonly outputs: readonly Operand[];
}

export const entryWords = (type: ElementType): number => wordsOf(type) + 1;

/** `keys_at(pack, real)`, as their words. */
function keyReading(program: Program, input: Operand, items: number): string {
  const site = { ...singleSite(program, 'pack'), items, real: 'real' };
  const { size } = input.type;
  const word = readWords(site, input);
  const keys = everyItem(site, (item) => {
    const at = (index: number): string => `${word(((item * size) >> 2) + index)} >> ${8 * ((item * size) & 3)}u`;
    return `Key(${Array.from({ length: wordsOf(input.type) }, (_, index) => at(index))})`;
  });
  return `fn keys_at(pack: u32, real: u32) -> array<Key, ${items}> {\n${site.body}\n  return array(${keys});\n}`;
}

/** `stored_at(index)`. */
function entryReading(program: Program, stored: Operand, items: number): string {
  const site = { ...singleSite(program, 'index'), items };
  const words = everyItem(site, readWords(site, stored));
  return `fn stored_at(index: u32) -> Slot {\n${site.body}\n  return Slot(${words});\n}`;
}

/** `put(position, entry)`. */
function writing(program: Program, type: ElementType, [first, indices]: readonly Operand[]): string {
  const site = singleSite(program, 'position');
  const key: Words = (word) => `key[${word}]`;
  if (first && indices) {
    program.use(type);
    site.body.add(
      'let key = key_of(entry);\n  let index = select(parameters.whole - entry[0] / 2u, ~0u, entry[0] == 0u);',
    );
    writeItems(site, first, {
      type,
      items: () => () => site.body.let(unpack(type, key)),
      bitwise: (target) => (copiesBitwise({ kind: 'device', type }, target) ? key : undefined),
    });
    program.use(u32);
    writeItems(site, indices, { type: u32, items: () => () => 'index' });
  } else if (first) {
    const items = entryWords(type);
    const source = { type: u32, items: () => (word: number) => `entry[${word}]` };
    writeItems({ ...site, items, real: `${2 ** items - 1}u` }, first, source);
  }
  return `fn put(position: u32, entry: Slot) {\n${site.body}\n}`;
}

/** The high word of an infinity, by the float's bytes. */
const INFINITIES: Readonly<Record<number, number>> = { 2: 0x7c00, 4: 0x7f80_0000, 8: 0x7ff0_0000 };

function kernel(name: string, source: string): Generator<TopKShape> {
  return {
    name: `topK: ${name}`,
    generate(program, { threads, items = 1, pack = 1, constants, type, input, limit, stored, outputs }) {
      const words = entryWords(type);
      const sizes = { WORDS: words, KEY_WORDS: words - 1, ITEMS: items, PACK: pack };
      const groups = { kind: 'portable', lanes: 32, threads } as const;
      const ends = [
        input ? keyReading(program, input, pack) : '',
        stored ? entryReading(program, stored, words) : '',
        writing(program, type, outputs),
      ];
      const needs = [
        slotTile({ threads, items, words }, threadGroups(groups)),
        fourShares(),
        uniformly('passed', groups),
        part(entries, { constants: { ...sizes, INFINITY: INFINITIES[type.size] ?? 0 }, needs: [orderedForm(type)] }),
        part(rows, {
          constants: { ...sizes, OF_INPUT: !!input, IN_BLOCKS: !!stored },
          needs: [itemCount(program, limit)],
        }),
        verbatim(ends.join('\n')),
      ];
      return part(source, { constants: { ...sizes, ...constants }, needs });
    },
  };
}

export const maximaKernel = /* @__PURE__ */ kernel('maxima', maxima);
export const filterKernel = /* @__PURE__ */ kernel('filter', filter);
export const tilesKernel = /* @__PURE__ */ kernel('tiles', tiles);
export const mergesKernel = /* @__PURE__ */ kernel('merges', merges);
export const selectKernel = /* @__PURE__ */ kernel('select', select);
export const resultsKernel = /* @__PURE__ */ kernel('results', results);
