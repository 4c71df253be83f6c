// The parts that move an array's marked items to its output, and what they need to know of its type and iterators.
import { type Part, part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import { assignedWords, sourceOf } from '../codegen/read.js';
import type { Operand, VectorOperand } from '../codegen/shape.js';
import { Body, Fetch, loadWords, type Site } from '../codegen/site.js';
import { storeWords, writeItems } from '../codegen/write.js';
import { copiesBitwise, type Sequence } from '../iterators/sequence.js';
import { widestAccess } from '../vectors/buffers.js';
import gatherSource from './gather.wgsl';
import scatterSource from './scatter.wgsl';
import stageSource from './stage.wgsl';

/** An array whose marked items are moved: as iterators, or as a kernel's operands. */
export interface Column<Side = Pick<Sequence, 'kind' | 'type'>> {
  readonly input: Side;
  readonly output: Side;
}

/** The items in a pack. Those of 1 or 2 bytes come up to a word of marks at a time, so that no atomics are needed. */
export function packOf(itemSize: number, itemsPerThread: number): number {
  return itemSize > 2 ? 1 : Math.min(32, itemsPerThread & -itemsPerThread);
}

/** Staging needs packs of whole words, and gathering a plain copy. */
export function moverOf({ input, output }: Column, itemsPerThread: number): 'stage' | 'scatter' | 'gather' {
  const { size } = output.type;
  if (output.kind !== 'device') return 'scatter';
  if (size <= 2) return packOf(size, itemsPerThread) * size >= 4 ? 'stage' : 'scatter';
  return size > 16 && size % 4 === 0 && copiesBitwise(input, output) ? 'gather' : 'scatter';
}

/** The items that a column loads at once. A gathered one loads parts of items, so it has no such number. */
export function itemsInPack(column: Column, itemsPerThread: number): number | undefined {
  const packs = { stage: packOf(column.output.type.size, itemsPerThread), scatter: 1, gather: undefined };
  return packs[moverOf(column, itemsPerThread)];
}

/** The most rounds that divide `rounds` and whose loads fit `budget` words. */
export function batchOf(rounds: number, wordsPerRound: number, budget: number): number {
  let batch = Math.max(1, Math.min(rounds, Math.floor(budget / Math.max(1, wordsPerRound))));
  while (rounds % batch !== 0) batch--;
  return batch;
}

export interface Moving {
  readonly program: Program;
  /** The part that has numbered the marked items. */
  readonly rank: Part;
  readonly itemsPerThread: number;
  readonly wordsInFlight: number;
  /** The words of workgroup memory, for each thread, through which items of 1 or 2 bytes leave. */
  readonly stageWords: number;
}

interface Mover {
  readonly source: string;
  readonly functions: string;
  readonly constants?: Readonly<Record<string, number>>;
  readonly needs?: readonly Part[];
}

// All staged columns share it. The margins take what a pack of 32 items writes outside the window.
// A gap after every 32 words keeps lanes off each other's banks where all of their items stay.
const STAGE = `const STAGE_WINDOW = THREADS * STAGE_WORDS;
const STAGE_MARGIN = 32u;
// The first byte from which a pack of 64 reaches the word before the window.
const STAGE_REACHED = 4u * (STAGE_MARGIN - 1u) - 64u;
var<workgroup> stage: array<atomic<u32>, (STAGE_MARGIN + STAGE_WINDOW) / 32u * 33u + 18u>;
fn staged_at(word: u32) -> u32 { return word + word / 32u; }`;

/** `NAME_address`, `NAME_store` and `NAME_merge`, through which items of 1 or 2 bytes leave as words. */
function wordWriters(program: Program, name: string, output: VectorOperand): string {
  const span = program.span(output);
  return `fn ${name}_address(position: u32) -> u32 { return ${span.base(1)} + position * ${output.type.size}u; }
fn ${name}_store(word: u32, bits: u32) { ${span.store(4, 'word', 'bits')} }
fn ${name}_merge(word: u32, mask: u32, bits: u32) { ${span.merge('word', 'mask', 'bits')} }`;
}

function stage(name: string, from: Site, { input, output }: Column<Operand>): Mover {
  const { size } = output.type;
  const count = (from.items * size) / 4;
  const marked = { ...from, real: 'marked' };
  const words = assignedWords(marked, sourceOf(marked, input), output);
  const list = Array.from({ length: count }, (_, index) => words(index));
  const functions = `fn ${name}_words(loaded: ${name}_Loaded, pack: u32, marked: u32) -> array<u32, ${count}> {
${from.body}
  return array<u32, ${count}>(${list});
}
${wordWriters(from.program, name, output as VectorOperand)}`;
  const constants = { column_SIZE: size, BYTES_IN_WORD: 4, column_PACK: from.items, column_WORDS: count };
  return { source: stageSource, functions, constants, needs: [verbatim(STAGE)] };
}

const destinationOf = (from: Site): Site => ({ ...from, fetch: undefined, pack: 'destination' });

function scatter(name: string, from: Site, { input, output }: Column<Operand>): Mover {
  writeItems(destinationOf(from), output, sourceOf(from, input));
  const functions = `fn ${name}_store(loaded: ${name}_Loaded, pack: u32, destination: u32) {\n${from.body}\n}`;
  return { source: scatterSource, functions };
}

function gather(name: string, from: Site, { input, output }: Column<Operand>): Mover {
  const { program } = from;
  const width = widestAccess(output.type.size);
  const words = loadWords(from, program.span(input as VectorOperand), width);
  storeWords(destinationOf(from), {
    span: program.span(output as VectorOperand),
    itemSize: width,
    words,
    wanted: '1u',
  });
  const functions = `fn ${name}_store(loaded: ${name}_Loaded, destination: u32) {\n${from.body}\n}`;
  return { source: gatherSource, functions, constants: { column_UNITS: output.type.size / width } };
}

/**
 * `NAME_begin(tile)` starts the loads, and `NAME_finish(tile, position, kept)` writes the items from `position` on.
 * Side 1 takes those that are not marked. With `held`, they come from the packs that the kernel has already loaded into that fetch's `_batch`.
 */
export function mover(moving: Moving, name: string, column: Column<Operand>, side: 0 | 1, held?: Fetch): Part {
  const { program, itemsPerThread, wordsInFlight } = moving;
  const items = itemsInPack(column, itemsPerThread);
  const fetch = held ?? new Fetch(name);
  const from = { program, body: new Body(), fetch, items: items ?? 1, pack: 'pack', real: '1u' };
  const made = { stage, scatter, gather }[moverOf(column, itemsPerThread)](name, from, column);
  const rounds = items ? itemsPerThread / items : Math.ceil(wordsInFlight / fetch.words);
  const loading = `${held ? `alias ${name}_Loaded = ${held.name}_Loaded;` : fetch}
fn ${name}_fetch(round: u32, pack: u32) -> ${name}_Loaded { return ${held ? `${held.name}_batch[round]` : `${name}_load(pack)`}; }`;
  const batch = held ? rounds : batchOf(rounds, fetch.words, wordsInFlight);
  return part(made.source, {
    column: name,
    constants: {
      ...made.constants,
      column_SIDE: side,
      column_ROUNDS: rounds,
      column_BATCH: batch,
      STAGE_WORDS: moving.stageWords,
    },
    needs: [verbatim(loading), verbatim(made.functions), moving.rank, ...(made.needs ?? [])],
  });
}
