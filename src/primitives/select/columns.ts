// Generates what scatter.wgsl and stage.wgsl need to know of a column's type and iterators.
import { widestAccess } from '../buffers.js';
import type { Program } from '../kernel/program.js';
import { assignedWords, sourceOf } from '../kernel/read.js';
import { Body, Fetch, loadWords, type Site } from '../kernel/site.js';
import { constants, instantiate } from '../kernel/template.js';
import { storeWords, writeItems } from '../kernel/write.js';
import type { Range } from '../ranges.js';
import { copiesBitwise, type DeviceLeaf } from '../sequence.js';
import type { SelectConfig } from './config.js';
import { batchOf, type Column, isStaged, packOf } from './job.js';
import scatter from './scatter.wgsl';
import stage from './stage.wgsl';

export interface ColumnContext {
  readonly program: Program;
  readonly config: SelectConfig;
  readonly input: Range;
  readonly output: Range;
}

/** How a column's threads load it: `items` at a time, or for a large item one of its `units`. */
export function loadShape(column: Column, itemsPerThread: number): { items: number; units: number } {
  const { size } = column.output.type;
  if (isStaged(column, itemsPerThread)) return { items: packOf(size, itemsPerThread), units: 1 };
  const divisible = size % 4 === 0 && column.output.kind === 'device' && copiesBitwise(column.input, column.output);
  return { items: 1, units: divisible ? size / widestAccess(size) : 1 };
}

function stagedFunctions(site: Site, context: ColumnContext, { input, output }: Column): string {
  const { size } = output.type;
  const count = (site.items * size) / 4;
  const words = assignedWords(site, sourceOf(site, input), output);
  const list = Array.from({ length: count }, (_, index) => words(index));
  const span = site.program.span(output as DeviceLeaf, context.output);
  return `${constants({ column_SIZE: size, column_PER_WORD: 4 / size, column_PACK: site.items, column_WORDS: count })}
fn column_words(loaded: column_Loaded, pack: u32) -> array<u32, column_WORDS> {
${site.body}
  return array<u32, column_WORDS>(${list});
}
fn column_address(position: u32) -> u32 { return ${span.base(1)} + position * column_SIZE; }
fn column_store(word: u32, bits: u32) { ${span.store(4, 'word', 'bits')} }
fn column_merge(word: u32, mask: u32, bits: u32) { ${span.merge('word', 'mask', 'bits')} }
${stage}`;
}

function scatteredFunctions(site: Site, context: ColumnContext, { input, output }: Column, units: number): string {
  const { program } = site;
  const target = { ...site, fetch: undefined, coverage: context.output, pack: 'destination' };
  if (units > 1) {
    const itemSize = output.type.size / units;
    const words = loadWords(site, program.span(input as DeviceLeaf, site.coverage), itemSize);
    storeWords(target, { span: program.span(output as DeviceLeaf, context.output), itemSize, words, wanted: '1u' });
  } else {
    writeItems(target, output, sourceOf(site, input), '1u');
  }
  return `${constants({ column_UNITS: units })}
fn column_store(loaded: column_Loaded, pack: u32, destination: u32) {
${site.body}
}
${scatter}`;
}

/** Declares `NAME_begin` and `NAME_finish`. With `held`, the items come from the decider's registers. */
export function declareColumn(context: ColumnContext, name: string, column: Column, held?: Fetch): void {
  const { program, config } = context;
  const { items, units } = loadShape(column, config.ipt);
  const fetch = held ?? new Fetch('column');
  const site = { program, body: new Body(), fetch, coverage: context.input, items, pack: 'pack' };
  const functions = isStaged(column, config.ipt)
    ? stagedFunctions(site, context, column)
    : scatteredFunctions(site, context, column, units);
  const rounds = Math.ceil((config.ipt * units) / items / config.tpi);
  const batch = held ? rounds : batchOf(rounds, fetch.words, config.wif);
  const source = `${constants({ column_ROUNDS: rounds, column_BATCH: batch })}
${held ? 'alias column_Loaded = decider_Loaded;' : fetch}
fn column_fetch(round: u32, pack: u32) -> column_Loaded { return ${held ? 'decider_batch[round]' : 'column_load(pack)'}; }
${functions}`;
  program.add(instantiate(source, name));
}
