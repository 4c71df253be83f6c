// A partition's header: the number kept before it, and then the decider's item before it.
import { type Part, verbatim } from '../../codegen/part.js';
import type { ElementType } from '../../elements/element-type.js';
import { fromWords, toWords } from '../../elements/words.js';

export function carried(type: ElementType, continues: boolean): Part {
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
