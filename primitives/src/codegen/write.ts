import { accessOf, fieldsOf } from '../elements/element-type.js';
import type { Words } from '../elements/words.js';
import { widestAccess } from '../vectors/buffers.js';
import { assignedWords, everyItem, type Source } from './read.js';
import type { Operand, VectorOperand } from './shape.js';
import { byteAddress, type Site, unitNumber } from './site.js';
import { type Span, unitOfWords } from './span.js';

export interface Store {
  readonly span: Span;
  readonly itemSize: number;
  readonly words: Words;
  /** A u32 with a bit for each item of the pack that is to be written. */
  readonly wanted: string;
  /** Whether another thread may be writing the bytes next to an item, in a range of its own. */
  readonly crowded?: boolean;
}

/** The items of a pack that have a byte among the `count` from `start`. */
function itemsIn(site: Site, itemSize: number, start: number, count: number): number[] {
  const first = Math.floor(start / itemSize);
  const end = Math.min(site.items, Math.ceil((start + count) / itemSize));
  return Array.from({ length: end - first }, (_, index) => first + index);
}

/** A mask of the bytes in a pack's word that belong to wanted items. */
function wantedBytes(site: Site, { itemSize, wanted }: Store, word: number): string {
  const masks = itemsIn(site, itemSize, word * 4, 4).map((item) => {
    const below = (byte: number): number => 256 ** Math.min(4, Math.max(0, byte - word * 4));
    const mask = below((item + 1) * itemSize) - below(item * itemSize);
    return `select(0u, ${mask}u, (${wanted} & ${2 ** item}u) != 0u)`;
  });
  return `(${masks.join(' | ')})`;
}

/** For packs that own whole units: a partly wanted unit is read, blended and written back, unless others may have a share. */
function storeUnits(site: Site, store: Store, width: number): void {
  const { span, itemSize, words, wanted } = store;
  const packBytes = site.items * itemSize;
  for (let index = 0; index < packBytes / width; index++) {
    const items = itemsIn(site, itemSize, index * width, width);
    const all = `${items.reduce((bits, item) => bits + 2 ** item, 0)}u`;
    const unit = unitNumber(site, span, packBytes, width, index);
    const ofUnit = (word: Words): string => unitOfWords(width, (i) => word((index * width) / 4 + i));
    if (items.length > 1 && span.edges !== 'own') {
      const mask = ofUnit((word) => wantedBytes(site, store, word));
      const value = site.body.let(ofUnit(words));
      site.body.add(`if ((${wanted} & ${all}) == ${all}) { ${span.store(width, unit, value)} }
  else if ((${wanted} & ${all}) != 0u) { ${span.storeMasked(width, unit, mask, value)} }`);
      continue;
    }
    const blend = (): string => `
    if ((${wanted} & ${all}) != ${all}) {
      let mask = ${ofUnit((word) => wantedBytes(site, store, word))};
      value = (value & mask) | (${span.load(width, unit)} & ~mask);
    }`;
    site.body.add(`if ((${wanted} & ${all}) != 0u) {
    var value = ${ofUnit(words)};${items.length > 1 ? blend() : ''}
    ${span.store(width, unit, 'value')}
  }`);
  }
}

/** For packs that share words with their neighbours: atomics change only the wanted bytes. */
function mergeWords(site: Site, store: Store, alignment: number): void {
  const { body } = site;
  const packBytes = site.items * store.itemSize;
  const address = body.let(byteAddress(site, store.span, packBytes));
  const shift = body.let(`${address} % 4u * 8u`);
  for (let word = 0; word * 4 < packBytes; word++) {
    const mask = body.let(wantedBytes(site, store, word));
    const bits = body.let(store.words(word));
    const at = (step: number): string => `(${address} + ${4 * (word + step)}u) / 4u`;
    body.add(store.span.merge(at(0), `${mask} << ${shift}`, `${bits} << ${shift}`));
    if (packBytes > alignment)
      body.add(store.span.merge(at(1), `pb_spill(${mask}, ${shift})`, `pb_spill(${bits}, ${shift})`));
  }
}

export function storeWords(site: Site, store: Store): void {
  const alignment = widestAccess(store.span.alignment, (store.crowded ? 1 : site.items) * store.itemSize);
  if (alignment >= 4) storeUnits(site, store, alignment);
  else mergeWords(site, store, site.items === 1 ? alignment : 0);
}

export function writtenVectors(output: Operand): VectorOperand[] {
  if (output.kind === 'zip') return output.inputs.flatMap(writtenVectors);
  if ('fusion' in output) return (output.fusion as Writing).stored?.(output) ?? [];
  return output.kind === 'device' ? [output] : [];
}

function fieldSources(site: Site, source: Source, output: Operand & { kind: 'zip' }): readonly Source[] {
  const fields = fieldsOf(source.type);
  if (!fields) return output.inputs.map(() => source);
  if (fields.length !== output.inputs.length) {
    throw new TypeError(`${source.type.name} does not convert to ${output.type.name}: their numbers of fields differ.`);
  }
  if (source.fields) return source.fields;
  const whole = everyItem(site, source.items());
  return fields.map((field) => ({ type: field.type, items: () => (item) => `${whole[item]}${accessOf(field)}` }));
}

/** How a sequence's `fusion` writes it. */
export interface Writing {
  /** The vectors that it stores to. */
  stored?(operand: Operand): VectorOperand[];
  write?(site: Site, operand: Operand, from: Source, wanted: string, crowded: boolean): void;
}

/** Writes the items that have a bit in `wanted`. */
export function write(site: Site, node: Operand, from: Source, wanted: string, crowded: boolean): void {
  if (node.kind === 'device') {
    const span = site.program.span(node);
    storeWords(site, { span, itemSize: node.type.size, words: assignedWords(site, from, node), wanted, crowded });
  } else if (node.kind === 'zip') {
    fieldSources(site, from, node).forEach((field, index) =>
      write(site, node.inputs[index] as Operand, field, wanted, crowded),
    );
  } else if ('fusion' in node) {
    (node.fusion as Writing).write?.(site, node, from, wanted, crowded);
  }
}

/** Fuses an output into the site, and assigns it the real items of `source`. */
export function writeItems(site: Site, output: Operand, source: Source): void {
  const written = writtenVectors(output).flatMap(({ bindings }) => bindings);
  write(site, output, source, site.real, new Set(written).size < written.length);
}
