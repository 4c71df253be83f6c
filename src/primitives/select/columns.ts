// Generates what stage.wgsl, scatter.wgsl and gather.wgsl need to know of a column's type and iterators.
import { widestAccess } from '../buffers.js';
import type { Program } from '../kernel/program.js';
import { assignedWords, sourceOf } from '../kernel/read.js';
import { Body, Fetch, loadWords, type Site } from '../kernel/site.js';
import { constants, instantiate } from '../kernel/template.js';
import { storeWords, writeItems } from '../kernel/write.js';
import type { Range } from '../ranges.js';
import type { DeviceLeaf } from '../sequence.js';
import type { SelectConfig } from './config.js';
import gatherPart from './gather.wgsl';
import { batchOf, type Column, moverOf, packOf } from './job.js';
import scatterPart from './scatter.wgsl';
import stagePart from './stage.wgsl';

export interface ColumnContext {
  readonly program: Program;
  readonly config: SelectConfig;
  readonly input: Range;
  readonly output: Range;
}

/** Where the column is read, and where it is written. */
interface Sites {
  readonly from: Site;
  readonly to: Site;
}

function stage({ from, to }: Sites, { input, output }: Column): string {
  const { size } = output.type;
  const count = (from.items * size) / 4;
  const words = assignedWords(from, sourceOf(from, input), output);
  const list = Array.from({ length: count }, (_, index) => words(index));
  const span = to.program.span(output as DeviceLeaf, to.coverage);
  return `${constants({ column_SIZE: size, column_PER_WORD: 4 / size, column_PACK: from.items, column_WORDS: count })}
fn column_words(loaded: column_Loaded, pack: u32) -> array<u32, column_WORDS> {
${from.body}
  return array<u32, column_WORDS>(${list});
}
fn column_address(position: u32) -> u32 { return ${span.base(1)} + position * column_SIZE; }
fn column_store(word: u32, bits: u32) { ${span.store(4, 'word', 'bits')} }
fn column_merge(word: u32, mask: u32, bits: u32) { ${span.merge('word', 'mask', 'bits')} }
${stagePart}`;
}

function scatter({ from, to }: Sites, { input, output }: Column): string {
  writeItems(to, output, sourceOf(from, input), '1u');
  return `fn column_store(loaded: column_Loaded, pack: u32, destination: u32) {\n${to.body}\n}\n${scatterPart}`;
}

function gather({ from, to }: Sites, { input, output }: Column): string {
  const width = widestAccess(output.type.size);
  const words = loadWords(from, from.program.span(input as DeviceLeaf, from.coverage), width);
  storeWords(to, { span: to.program.span(output as DeviceLeaf, to.coverage), itemSize: width, words, wanted: '1u' });
  return `${constants({ column_UNITS: output.type.size / width })}
fn column_store(loaded: column_Loaded, destination: u32) {\n${to.body}\n}\n${gatherPart}`;
}

/** The items that a column loads at once. A gathered one loads parts of items, so it has no such number. */
export function itemsInPack(column: Column, itemsPerThread: number): number | undefined {
  const packs = { stage: packOf(column.output.type.size, itemsPerThread), scatter: 1, gather: undefined };
  return packs[moverOf(column, itemsPerThread)];
}

/** Declares `NAME_begin` and `NAME_finish`. With `held`, the items come from the decider's registers. */
export function declareColumn(context: ColumnContext, name: string, column: Column, held?: Fetch): void {
  const { program, config } = context;
  const items = itemsInPack(column, config.ipt);
  const fetch = held ?? new Fetch('column');
  const from = { program, body: new Body(), fetch, coverage: context.input, items: items ?? 1, pack: 'pack' };
  const to = { ...from, fetch: undefined, coverage: context.output, pack: 'destination' };
  const functions = { stage, scatter, gather }[moverOf(column, config.ipt)]({ from, to }, column);
  const rounds = items ? config.ipt / items : Math.ceil(config.wif / fetch.words);
  const source = `${constants({ column_ROUNDS: rounds, column_BATCH: held ? rounds : batchOf(rounds, fetch.words, config.wif) })}
${held ? 'alias column_Loaded = decider_Loaded;' : fetch}
fn column_fetch(round: u32, pack: u32) -> column_Loaded { return ${held ? 'decider_batch[round]' : 'column_load(pack)'}; }
${functions}`;
  program.add(instantiate(source, name));
}
