// Generates what decider.wgsl needs to know of the decider's type and iterator.
import { shuffle } from '../../block/groups.js';
import { guardedOperator } from '../../codegen/operators.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readItems } from '../../codegen/read.js';
import type { Operand, OperatorShape } from '../../codegen/shape.js';
import { Body, Fetch } from '../../codegen/site.js';
import type { ElementType } from '../../elements/element-type.js';
import type { Groups } from '../../tuning/traits.js';
import { carried } from './carry.js';
import source from './decider.wgsl';
import type { Frame } from './frame.js';
import itemwise from './itemwise.wgsl';
import shuffled from './neighbour.wgsl';
import { wordwise } from './wordwise.js';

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
    ? `!${guardedOperator(program, operator, { a: type, b: type }, 'bool')}(real, previous, item)`
    : `${guardedOperator(program, operator, { x: type }, 'bool')}(real, item)`;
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
    wordwise(program, frame, packs, items) ?? part(itemwise, { constants: { DECIDER_PACK: items } }),
  ];
  const constants = { DECIDER_PACK: items, COMPARES: compares, CONTINUES: continues };
  return { packs, complete: () => part(source, { constants, needs: [verbatim(`${packs}\n${single}`), ...needs] }) };
}
