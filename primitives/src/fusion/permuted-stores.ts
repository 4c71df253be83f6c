// Writes items to where their indices lead.
import { assignedWords, type Items, type Source } from '../codegen/read.js';
import type { VectorOperand } from '../codegen/shape.js';
import { byteAddress, type Site, unitNumber } from '../codegen/site.js';
import type { Span } from '../codegen/span.js';
import { type Lookup, wordsOfItem } from '../codegen/tables.js';
import { write } from '../codegen/write.js';
import type { OperandOf } from './fusion.js';

/** One item of a pack, as a pack of its own. */
function itemOf(source: Source, item: number): Source {
  return {
    type: source.type,
    items: (onlyStored) => () => source.items(onlyStored)(item),
    bitwise(output) {
      const words = source.bitwise?.(output);
      return words && wordsOfItem(words, source.type.size, item);
    },
    fields: source.fields?.map((field) => itemOf(field, item)),
  };
}

/** The same, whose reads are generated once however often it is asked. */
function remembered(source: Source): Source {
  const items: Items[] = [];
  return {
    ...source,
    items: (onlyStored = false) => (items[Number(onlyStored)] ??= source.items(onlyStored)),
    fields: source.fields?.map(remembered),
  };
}

/** Writes the masked bits of a word in one step, since other threads may write them too. */
function replaceBits(span: Span, word: string, mask: string, bits: string): string {
  const statement = (at: string): string => `if (mask == 0xffffffffu) { atomicStore(&${at}, bits); } else {
  var old = atomicLoad(&${at});
  loop {
    let tried = atomicCompareExchangeWeak(&${at}, old, (old & ~mask) | (bits & mask));
    if (tried.exchanged) { break; }
    old = tried.old_value;
  }
}`;
  return `${span.update('replace', ['mask', 'bits'], statement)}(${word}, ${mask}, ${bits});`;
}

/**
 * Writes items of 1 or 2 bytes anywhere, each as a whole, since two may have one index. Consecutive items that meet
 * in a word go together, and a full word needs no exchange.
 */
function replaceItems(places: readonly Lookup[], source: Source): void {
  let pending: { word: string; mask: string; bits: string } | undefined;
  places.forEach(({ site, values, hit }, item) => {
    const { body } = site;
    const span = site.program.span(values as VectorOperand);
    const address = body.let(byteAddress(site, span, values.type.size));
    const word = body.let(`${address} / 4u`);
    let mask = body.let(`select(0u, ${256 ** values.type.size - 1}u << (${address} % 4u * 8u), ${hit})`);
    let bits = body.let(
      `(${assignedWords(site, itemOf(source, item), values)(0)} << (${address} % 4u * 8u)) & ${mask}`,
    );
    if (pending) {
      const carried = body.let(`select(0u, ${pending.mask}, ${pending.word} == ${word})`);
      body.add(replaceBits(span, pending.word, `${pending.mask} ^ ${carried}`, pending.bits));
      bits = body.let(`${bits} | (${pending.bits} & ${carried} & ~${mask})`);
      mask = body.let(`${mask} | ${carried}`);
    }
    pending = { word, mask, bits };
    if (item === places.length - 1) body.add(replaceBits(span, word, mask, bits));
  });
}

export function writePermuted(
  site: Site,
  node: OperandOf<'permutation'>,
  lookups: readonly Lookup[][],
  given: Source,
  crowded: boolean,
): void {
  if (!node.table.writes) throw new Error('A sequence that is written must be passed by Arguments.output.');
  const source = remembered(given);
  node.table.stretches.forEach(({ values }, stretch) => {
    const places = lookups.map((ofItem) => ofItem[stretch] as Lookup);
    if (values.kind === 'device' && values.type.size <= 2) return replaceItems(places, source);
    places.forEach(({ site: at, hit }, item) => {
      if (!node.table.keepsGreatest) return write(at, values, itemOf(source, item), at.real, crowded);
      const span = site.program.span(values as VectorOperand);
      const raise = span.update('raise', ['least'], (word) => `atomicMax(&${word}, least);`);
      site.body.add(`${raise}(${unitNumber(at, span, 4, 4, 0)}, select(0u, ${source.items()(item)}, ${hit}));`);
    });
  });
}
