// Generates what mark.wgsl needs to know of the decider's type and iterator.
import type { ElementType } from '../../elements/element-type.js';
import { pack, scalarParts, unpack } from '../../elements/words.js';
import type { Program } from '../kernel/program.js';
import { everyItem, readItems } from '../kernel/read.js';
import { Body, Fetch } from '../kernel/site.js';
import type { Range } from '../ranges.js';
import type { Job } from './job.js';

/** Declares `NAME_items(loaded, pack)`. The caller adds the returned fetch, once nothing more joins it. */
export function declareItems(program: Program, name: string, job: Job, coverage: Range, items: number): Fetch {
  const site = { program, body: new Body(), fetch: new Fetch(name), coverage, items, pack: 'pack' };
  const values = everyItem(site, readItems(site, job.decider));
  const result = `array<Decider, ${items}>`;
  program.add(`fn ${name}_items(loaded: ${name}_Loaded, pack: u32) -> ${result} {
${site.body}
  return ${result}(${values});
}`);
  return site.fetch;
}

export function declareKeeps(program: Program, { decider: { type }, operator, compares }: Job): void {
  const keeps = compares
    ? `!${program.operator(operator, { a: type, b: type }, 'bool')}(previous, item)`
    : `${program.operator(operator, { x: type }, 'bool')}(item)`;
  program.add(
    `alias Decider = ${program.use(type)};`,
    `fn keeps(previous: Decider, item: Decider) -> bool { return ${keeps}; }`,
  );
}

export function shuffleFunction(type: ElementType): string {
  const moves = scalarParts(type).map(({ path }) => `moved${path} = subgroupShuffle(item${path}, source);`);
  return `fn decider_shuffle(item: Decider, source: u32) -> Decider {
  var moved: Decider;
  ${moves.join('\n  ')}
  return moved;
}`;
}

/** A partition's header is the number kept before it, and then the decider's item before it. */
export function carryFunctions(type: ElementType): string {
  const slots = new Set<number>();
  const carried = unpack(type, (word) => {
    slots.add(word);
    return `atomicLoad(&states[parameters.header + ${1 + word}u])`;
  });
  const words = pack(type, ['item']);
  const stores = [...slots].map((word) => `atomicStore(&states[header + ${1 + word}u], ${words(word)});`);
  return `fn carried_item() -> Decider { return ${carried}; }
fn leave_carry(kept: u32) {
  let header = state_index((parameters.count - 1u) / TILE + 1u);
  let item = item_at(parameters.count - 1u);
  atomicStore(&states[header], kept);
  ${stores.join('\n  ')}
}`;
}
