import { type Part, part, verbatim } from '../codegen/part.js';
import { fromWords, toWords } from '../elements/words.js';
import type { StatesShape } from '../launch/states.js';
import cleared from './states-cleared.wgsl';
import recycled from './states-recycled.wgsl';
import protocol from './states.wgsl';
import type { Values } from './values.js';

/** The low 30 bits of each word of a value stay in place. The top two of up to 15 words gather in a further word. */
function codec({ type, narrow }: Values): Part {
  const words = toWords(type, 'value');
  const [lows, tops] = [words.map((word) => `${word} & VALUE_BITS`), [] as string[]];
  const place = (index: number): [word: number, shift: string] => [Math.floor(index / 15), `${2 * (index % 15)}u`];
  words.forEach((word, index) => {
    const [top, shift] = place(index);
    if (!narrow) tops[top] = `${tops[top] ?? '0u'} | ((${word} >> 30u) << ${shift})`;
  });
  const whole = (index: number): string => {
    const [top, shift] = place(index);
    const high = narrow ? '' : ` | ((words[${words.length + top}] >> ${shift}) << 30u)`;
    return `((words[${index}] & VALUE_BITS)${high})`;
  };
  const state = 'array<u32, STATE_WORDS>';
  return verbatim(`fn encode_state(value: Value) -> ${state} { return ${state}(${[...lows, ...tops]}); }
fn decode_state(words: ${state}) -> Value { return ${fromWords(type, whole)}; }`);
}

/** `post` and `poll`, between `request_states`, `open_states` and `close_states`. */
export function tileStates(states: StatesShape, values: Values): Part {
  const layout = {
    STATE_WORDS: states.words,
    DIGITS: states.digits,
    STATE_STRIDE: states.stride,
    HEADER_WORDS: states.headerWords,
  };
  const memory = part(states.recycled ? recycled : cleared, { constants: layout });
  const constants = { ...layout, SILENT: states.silent, PATIENCE: states.patience };
  return part(protocol, { constants, needs: [memory, codec(values), values.part] });
}
