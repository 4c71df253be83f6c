// Generates what decider.wgsl needs to know of the decider's type and iterator.
import type { ElementType } from '../../../elements/element-type.js';
import { fromWords, toWords } from '../../../elements/words.js';
import { shuffle } from '../../block/groups.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readItems } from '../../codegen/read.js';
import type { Operand, OperatorShape } from '../../codegen/shape.js';
import { Body, Fetch } from '../../codegen/site.js';
import type { Groups } from '../../tuning/traits.js';
import source from './decider.wgsl';
import type { Frame } from './frame.js';
import shuffled from './neighbour.wgsl';

/** `NAME_items(loaded, pack, real)`, for the fetch of that name. */
function deciderItems(program: Program, fetch: Fetch, decider: Operand, items: number): Part {
  const site = { program, body: new Body(), fetch, items, pack: 'pack', real: 'real' };
  const values = everyItem(site, readItems(site, decider));
  const result = `array<Decider, ${items}>`;
  return verbatim(`fn ${fetch.name}_items(loaded: ${fetch.name}_Loaded, pack: u32, real: u32) -> ${result} {
${site.body}
  return ${result}(${values});
}`);
}

function decision(program: Program, type: ElementType, operator: OperatorShape, compares: boolean): Part {
  const keeps = compares
    ? `!${program.guardedOperator(operator, { a: type, b: type }, 'bool')}(real, previous, item)`
    : `${program.guardedOperator(operator, { x: type }, 'bool')}(real, item)`;
  return verbatim(`alias Decider = ${program.use(type)};
fn keeps(real: bool, previous: Decider, item: Decider) -> bool { return ${keeps}; }`);
}

const READ_AGAIN = `fn neighbour(item: u32, last: Decider, behind: ptr<function, Decider>) -> Decider {
  return item_before(item);
}`;

function neighbour(type: ElementType, groups: Groups): Part {
  if (groups.kind === 'portable') return verbatim(READ_AGAIN);
  return part(shuffled, { needs: [shuffle('shuffle_decider', type, groups)] });
}

/** A partition's header is the number kept before it, and then the decider's item before it. */
function carried(type: ElementType, continues: boolean): Part {
  const word = (index: number): string => (continues ? `header_word(${index}u)` : '0u');
  const item = continues ? fromWords(type, (index) => word(1 + index)) : 'Decider()';
  return verbatim(`fn carried_count() -> u32 { return ${word(0)}; }
fn carried_item() -> Decider { return ${item}; }`);
}

/** The statements that write the next partition's header, given `kept`. */
export function leaveCarry(type: ElementType): string {
  const stores = ['kept', ...toWords(type, 'item')].map((bits, word) => `leave_header_word(${word}u, ${bits});`);
  return `let item = item_at(item_count - 1u);\n  ${stores.join('\n  ')}`;
}

/** The functions of decider.wgsl, for packs of that many items. A column may add its loads to `packs` until `complete`. */
export function deciding(program: Program, frame: Frame, items: number): { packs: Fetch; complete(): Part } {
  const { decider, compares, continues } = frame;
  const [packs, single] = [new Fetch('decider'), new Fetch('single')];
  const needs = [
    deciderItems(program, packs, decider, items),
    deciderItems(program, single, decider, 1),
    decision(program, decider.type, frame.operator, compares),
    neighbour(decider.type, frame.groups),
    carried(decider.type, continues),
  ];
  const constants = { DECIDER_PACK: items, COMPARES: compares, CONTINUES: continues };
  return { packs, complete: () => part(source, { constants, needs: [verbatim(`${packs}\n${single}`), ...needs] }) };
}
