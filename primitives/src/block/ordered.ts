import { type Part, part } from '../codegen/part.js';
import type { ElementType } from '../elements/element-type.js';
import { wordsOf } from '../elements/words.js';
import source from './ordered.wgsl';

/** `Key`, the words of a scalar, `ordered(key)`, and `is_below` for two such forms. */
export function orderedForm(type: ElementType): Part {
  const constants = {
    KEY_WORDS: wordsOf(type),
    KEY_BITS: 8 * type.size,
    SIGNED: type.layout.kind === 'integer' && type.layout.signed,
    FLOAT: type.layout.kind === 'float',
  };
  return part(source, { constants });
}
