import { fromWords, toWords } from '../../elements/words.js';
import { type Part, part, verbatim } from '../codegen/part.js';
import { RECYCLED_TILES, type StatesShape } from '../launch/states.js';
import type { Groups } from '../tuning/traits.js';
import { threadGroups } from './groups.js';
import byDigit from './look-back-digits.wgsl';
import byWindow from './look-back.wgsl';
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

function tileStates(states: StatesShape, values: Values): Part {
  const layout = {
    STATE_WORDS: states.words,
    DIGITS: states.digits,
    STATE_STRIDE: states.stride,
    HEADER_WORDS: states.headerWords,
  };
  const memory = part(states.recycled ? recycled : cleared, { constants: { ...layout, RECYCLED_TILES } });
  const constants = { ...layout, SILENT: states.silent, PATIENCE: states.patience };
  return part(protocol, { constants, needs: [memory, codec(values), values.part] });
}

const ALONE = `fn open_states() {}
fn close_states(tile: u32) {}
fn post_total(tile: u32, total: Value) {}
fn look_back(tile: u32, total: Value) -> Value { return identity(); }`;

/** For a workgroup that has no work, but whose dispatch counts on it. */
const SKIP = `fn skip_tile(tile: u32) {
  open_states();
  workgroupBarrier();
  close_states(tile);
}`;

export interface LookBack {
  readonly groups: Groups;
  readonly values: Values;
  /** Absent if no tile needs another's total. */
  readonly states: StatesShape | undefined;
  /** The tiles that one round polls, where a tile has one value. */
  readonly window: number;
  /**
   * `recompute(tile) -> Value`, which all threads call for a late tile. It gives the thread's share of the tile's
   * total, in the threads' order, or with several digits the total of the thread's digit.
   */
  readonly recompute: Part;
}

/** `open_states`, `post_total` and `look_back`, to be called in that order, or else `skip_tile`. */
export function lookBack({ groups, values, states, window, recompute }: LookBack): Part {
  const needs = [verbatim(SKIP), values.part, threadGroups(groups)];
  if (!states) return verbatim(ALONE, ...needs);
  return part(states.digits > 1 ? byDigit : byWindow, {
    constants: { WINDOW: Math.min(window, groups.threads) },
    needs: [...needs, tileStates(states, values), recompute],
  });
}
