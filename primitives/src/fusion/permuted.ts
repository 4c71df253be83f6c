// The sequence that reaches the items of a table by their indices.
import { everyItem, isReal, readItems, type Source, sourceOf } from '../codegen/read.js';
import type { Operand } from '../codegen/shape.js';
import type { Site } from '../codegen/site.js';
import { asIndex, found, joined, type Lookup, lookUp } from '../codegen/tables.js';
import { writtenVectors } from '../codegen/write.js';
import type { ElementType } from '../elements/element-type.js';
import type { Words } from '../elements/words.js';
import { readAccesses, writeAccesses } from '../iterators/accesses.js';
import { copiesBitwise, type Sequence, type Table } from '../iterators/sequence.js';
import { tableAccesses } from '../iterators/tables.js';
import type { Fusion, OperandOf, SequenceOf } from './fusion.js';
import { passTable } from './operators.js';
import { writePermuted } from './permuted-stores.js';

/** Where the index of each item leads. */
function lookUpItems(site: Site, { inputs: [indices], table }: OperandOf<'permutation'>): Lookup[][] {
  const items = readItems(site, indices);
  return everyItem(site, (item) => site.body.let(asIndex(indices.type, items(item)))).map((index, item) =>
    lookUp(site, table, index, isReal(site, item)),
  );
}

/** Items from anywhere. Their bytes and their fields stay apart, as those of the table's own iterator do. */
function foundSource(site: Site, type: ElementType, sample: Operand | undefined, lookups: () => Lookup[][]): Source {
  const { program, body } = site;
  const wordsFound = (places: readonly Lookup[], output: Operand): Words => {
    const loads = places.map(
      ({ site: at, values, hit }) => [sourceOf(at, values).bitwise?.(output) as Words, hit] as const,
    );
    const named: string[] = [];
    return (index) =>
      (named[index] ??= body.let(
        loads.reduce((other, [words, hit]) => `select(${other}, ${words(index)}, ${hit})`, '0u'),
      ));
  };
  const fieldOf = (field: Operand, index: number): Source =>
    foundSource(site, field.type, field, () =>
      lookups().map((places) =>
        places.map((place) => ({
          ...place,
          values: (place.values as OperandOf<'zip'>).inputs[index] as Operand,
        })),
      ),
    );
  return {
    type,
    items: () => (item) => body.let(found(program, type, lookups()[item] ?? [])),
    bitwise: (output) =>
      sample && copiesBitwise(sample, output)
        ? joined(
            lookups().map((places) => wordsFound(places, output)),
            type.size,
          )
        : undefined,
    fields: sample?.kind === 'zip' ? sample.inputs.map(fieldOf) : undefined,
  };
}

const fusion: Fusion = {
  reads: ({ table, inputs: [indices] }: SequenceOf<'permutation'>, accesses) =>
    readAccesses(indices, tableAccesses(table, readAccesses, accesses)),
  writes: ({ table, inputs: [indices] }: SequenceOf<'permutation'>, accesses) =>
    readAccesses(indices, tableAccesses(table, writeAccesses, accesses)),
  pass: (args, { table }: SequenceOf<'permutation'>, writes) => ({ table: passTable(args, table, table, writes) }),
  items(site, operand: OperandOf<'permutation'>) {
    const lookups = lookUpItems(site, operand);
    return (item) => found(site.program, operand.type, lookups[item] ?? []);
  },
  source(site, operand: OperandOf<'permutation'>) {
    let lookups: Lookup[][] | undefined;
    const sample = operand.table.stretches[0]?.values;
    return foundSource(site, operand.type, sample, () => (lookups ??= lookUpItems(site, operand)));
  },
  stored: ({ table }: OperandOf<'permutation'>) => table.stretches.flatMap(({ values }) => writtenVectors(values)),
  write(site, operand: OperandOf<'permutation'>, from, wanted, crowded) {
    writePermuted(site, operand, lookUpItems({ ...site, real: wanted }, operand), from, crowded);
  },
};

/** Reads and writes the table's item for each of `indices`. */
export function permuted(table: Table, indices: Sequence): Sequence {
  if (indices.type.layout.kind !== 'integer') {
    throw new TypeError(
      `Indices are integers, not ${indices.type.name}. Convert them, as in ` +
        "transformIterator(indices, { wgsl: 'u32(x)', result: u32 }).",
    );
  }
  return { kind: 'permutation', type: table.values.type, index: indices.index, inputs: [indices], table, fusion };
}
